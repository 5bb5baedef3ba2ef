import { whileUnchanged } from '../../files/file-stats.js';
import type { History } from '../../files/history.js';
import type { Tree } from '../../files/tree.js';
import { headFiles } from '../../files/upstream.js';
import { identityOf, parseApproval } from '../../policy/approval-record.js';
import { perObject, remember } from '../../support/memo.js';
import type { FiledRecord } from './trust.js';

/** What git's history says about approval records. It lasts until HEAD moves. */
export class Timeline {
  readonly #history: History;
  readonly #trees = new Map<string, Tree>();
  readonly #answers = new Map<string, string[]>();

  constructor(history: History) {
    this.#history = history;
  }

  treeAt(commit: string): Tree {
    return remember(this.#trees, commit, () => this.#history.treeAt(commit));
  }

  /** The commits among some revisions that touch one of the paths, oldest first. */
  commits(revisions: readonly string[], paths: readonly string[] = []): string[] {
    const literal = paths.map((path) => `:(literal)${path}`);
    return this.#ask(
      'rev-list',
      '--topo-order',
      '--reverse',
      '--ignore-missing',
      ...revisions,
      '--',
      ...literal,
    );
  }

  /** Undefined for the first commit, and where a shallow clone ends. */
  parentOf(commit: string): string | undefined {
    return this.commits(['--max-count=1', `${commit}^`])[0];
  }

  /** Whether the commits before this one were left out of the clone. */
  isCutOffAt(commit: string): boolean {
    return !this.parentOf(commit) && this.#ask('rev-parse', '--is-shallow-repository')[0] === 'true';
  }

  /** The commit that first held a record. Deleting the record and putting it back does not make it new. */
  commitOf({ path, record }: FiledRecord, tip: string): string | undefined {
    return this.commits([tip], [path]).find((commit) => {
      const held = parseApproval(path, this.treeAt(commit).read(path) ?? '');
      return held !== undefined && identityOf(held) === identityOf(record);
    });
  }

  /** A commit, then those up to `tip` that touch one of the paths, then `tip`. */
  since(commit: string, tip: string, paths: readonly string[]): string[] {
    const later = this.commits(['--ancestry-path', `${commit}..${tip}`], paths);
    return [...new Set([commit, ...later, ...this.commits(['--max-count=1', tip])])];
  }

  #ask(...args: readonly string[]): string[] {
    return remember(this.#answers, args.join('\0'), () =>
      this.#history.repository.text(args).split('\n').slice(0, -1),
    );
  }
}

const timelines = perObject((history: History) =>
  whileUnchanged(headFiles(history.repository), () => new Timeline(history)),
);

export function timelineOf(history: History): Timeline {
  return timelines(history)();
}
