import { filesOfCommit, filesOfIndex } from './git-objects.js';
import { GitError, type Repository } from './git.js';
import { carriedEdits } from './merge.js';
import { withEdits } from './overlay.js';
import type { Tree } from './tree.js';
import type { WorkingCopy } from './working-copy.js';

/** The states of a project that git holds, as trees among the external files of the last snapshot. */
export class History {
  readonly repository: Repository;
  readonly #copy: WorkingCopy;

  constructor(repository: Repository, copy: WorkingCopy) {
    this.repository = repository;
    this.#copy = copy;
  }

  /** The tree of one commit, the merge of several, or the empty tree for none. */
  treeAt(...commits: readonly string[]): Tree {
    const [last, ...earlier] = commits.toReversed();
    if (last === undefined) return this.#copy.treeOf(new Map());
    const tree = this.#copy.treeOf(filesOfCommit(this.repository, last));
    if (earlier.length === 0) return tree;
    const ours = this.treeAt(...earlier);
    const fork = this.repository.ask(['merge-base', last, ...earlier]);
    return withEdits(
      ours,
      carriedEdits(this.repository, ours, fork ? this.treeAt(fork) : this.treeAt(), tree),
    );
  }

  /** What `git commit` would record. */
  staged(): Tree {
    // `git commit -a` and `git commit PATH` give their hooks an index of their own.
    const env = { GIT_INDEX_FILE: process.env.GIT_INDEX_FILE };
    const files = filesOfIndex(this.repository, env);
    const [unmerged] = [...files].find(([, { tag }]) => tag.toUpperCase() === 'M') ?? [];
    if (unmerged)
      throw new GitError(`${unmerged} has a conflict that is not resolved. Resolve it, then stage it.`);
    const intendedToAdd = [
      'diff-files',
      '--ita-invisible-in-index',
      '--diff-filter=A',
      '--name-only',
      '--relative',
      '-z',
    ];
    for (const path of this.repository.fields(intendedToAdd, { env })) files.delete(path);
    return this.#copy.treeOf(files);
  }

  /** The first of these tags that is in the history of HEAD, with its commit. */
  firstTagged(tags: readonly string[]): { tag: string; commit: string } | undefined {
    const merged = this.repository
      .ask(['tag', '--no-column', '--merged', 'HEAD', '--list', '--', ...tags])
      ?.split('\n');
    const tag = tags.find((name) => merged?.includes(name));
    const commit = tag && this.repository.findCommit(`refs/tags/${tag}`);
    return tag && commit ? { tag, commit } : undefined;
  }

  /** The commit that raised a manifest to this version, unless a tag shows that something was released after it. */
  versionCommit(manifest: string, version: string): string | undefined {
    const { repository } = this;
    const line = `"version" *: *"${version.replaceAll('.', '[.]')}"`;
    const log = ['log', '--first-parent', '-n2', '--no-patch', '--format=%H', '--diff-filter=M', `-G${line}`];
    // The newer of two is the one that went on to the next version.
    const commit = repository
      .ask([...log, 'HEAD', '--', manifest])
      ?.split('\n')
      .find((found) => found !== '' && repository.ask(['show', `${found}:./${manifest}`])?.match(line));
    return commit && !repository.ask(['tag', '--merged', 'HEAD', '--contains', commit]) ? commit : undefined;
  }

  /** Where the work since a revision began. */
  mergeBase(revision: string, tip?: string): string {
    const heads = tip === undefined ? this.repository.heads() : [this.repository.commit(tip)];
    const commits = [this.repository.commit(revision), ...heads];
    const base = commits.length > 1 ? this.repository.ask(['merge-base', ...commits]) : undefined;
    if (base !== undefined) return base;
    throw new GitError(
      `HEAD and '${revision}' have no commit in common. In a shallow clone, fetch the history first: git fetch --unshallow.`,
    );
  }

  messagesSince(commit: string): string[] {
    return this.repository.fields(['log', '-z', '--format=%B', `${commit}..HEAD`, '--']);
  }
}
