import { join } from 'node:path';
import { differingPaths } from './compare-trees.js';
import { whileUnchanged } from './file-stats.js';
import type { Repository } from './git.js';
import type { History } from './history.js';
import type { TextEdit } from './merge.js';

/** The commits of the stash, newest first. Git is asked again only once the stash has changed. */
export function stashList(repository: Repository): () => string[] {
  const files = ['logs/refs/stash', 'reftable/tables.list'].map((name) =>
    join(repository.commonDirectory, name),
  );
  return whileUnchanged(files, () => repository.fields(['stash', 'list', '-z', '--format=%H']));
}

/** What one entry of the stash holds, untracked files included. Nothing if git has lost it. */
export function stashedEdits(history: History, commit: string): Map<string, TextEdit> {
  const [head, untracked] = ['^1', '^3'].map((parent) => history.repository.findCommit(commit + parent));
  if (head === undefined) return new Map();
  const [before, after] = [history.treeAt(head), history.treeAt(commit)];
  const edits = new Map<string, TextEdit>();
  for (const path of differingPaths(before, after))
    edits.set(path, { from: before.read(path) ?? null, to: after.read(path) ?? null });
  const added = untracked === undefined ? undefined : history.treeAt(untracked);
  for (const path of added?.paths() ?? []) edits.set(path, { from: null, to: added?.read(path) ?? null });
  return edits;
}
