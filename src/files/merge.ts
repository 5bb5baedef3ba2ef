import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { plainText } from '../support/text.js';
import { differingPaths } from './compare-trees.js';
import type { Repository } from './git.js';
import type { Tree } from './tree.js';

type Version = string | undefined;

export interface Merged {
  /** Where the two conflict, it follows `to`. Undefined is no such file. */
  readonly text: Version;
  readonly conflicts: boolean;
}

function isSame(left: Version, right: Version): boolean {
  return left === undefined || right === undefined ? left === right : plainText(left) === plainText(right);
}

/** Makes in `original` the change that leads from `from` to `to`. */
export function mergeText(repository: Repository, original: Version, from: Version, to: Version): Merged {
  if (isSame(original, from) || isSame(original, to)) return { text: to, conflicts: false };
  if (isSame(from, to)) return { text: original, conflicts: false };
  const texts = [original, from ?? '', to];
  if (!texts.every((text): text is string => text !== undefined && !text.includes('\0')))
    return { text: to, conflicts: true };
  const folder = mkdtempSync(join(tmpdir(), 'prewrite-merge-'));
  try {
    const files = texts.map((text, index) => {
      writeFileSync(join(folder, String(index)), plainText(text));
      return join(folder, String(index));
    });
    const [ours, text] = ['--ours', '--theirs'].map((side) =>
      repository.text(['merge-file', '-p', side, ...files]),
    );
    return { text, conflicts: ours !== text };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The edits that make in `original` the change from one tree to another. */
export function carriedEdits(
  repository: Repository,
  original: Tree,
  from: Tree,
  to: Tree,
): Map<string, string | null> {
  return new Map(
    differingPaths(from, to).map((path) => [
      path,
      mergeText(repository, original.read(path), from.read(path), to.read(path)).text ?? null,
    ]),
  );
}
