import type { Repository } from './git.js';
import type { History } from './history.js';
import type { Tree } from './tree.js';

/** Where a piece of work stands in git's history. Plain data, so that it can be saved. */
export interface HeadMark {
  /** The newest entry of HEAD's reflog when the work began. Commits made here after it are the work's own. */
  readonly since: string;
  /** The latest commits below HEAD that are not the work's own. */
  readonly upstream: readonly string[];
}

/** Others' work that a pull, merge, rebase or switch brought in or took away. */
export interface UpstreamMove {
  readonly mark: HeadMark;
  readonly from: Tree;
  readonly to: Tree;
}

interface LogEntry {
  readonly line: string;
  readonly commit: string;
  readonly parents: string[];
  /** What a rebase keeps of a commit. */
  readonly authorship: string;
  readonly action: string;
}

const MOST_ENTRIES = 2000;
const REWRITES = /^(commit \(amend\)|[^:]*\((reword|fixup|squash)\)):/;
const CREATES = /^(commit|cherry-pick|revert|am)\b|^[^:]*: Merge made by/;
const COPIES = /^[^:]*\((pick|continue|edit)\):/;

/** The files whose change means that HEAD may have moved. */
export function headFiles(repository: Repository): string[] {
  return ['HEAD', 'logs/HEAD', 'MERGE_HEAD', 'reftable/tables.list'].map((name) => repository.ownFile(name));
}

/** The oldest first. */
function reflog(repository: Repository, count: number): LogEntry[] {
  const format = '--format=%H%n%gd%n%gs%n%P%n%at %ae %s';
  return repository
    .fields(['log', '--walk-reflogs', '-z', '--date=unix', `--max-count=${count}`, format, 'HEAD', '--'])
    .reverse()
    .map((field) => {
      const [commit = '', time, action = '', parents = '', authorship = ''] = field.split('\n');
      return {
        line: `${commit} ${time} ${action}`,
        commit,
        parents: parents.split(' ').filter(Boolean),
        authorship,
        action,
      };
    });
}

export function markHead(repository: Repository): HeadMark {
  const upstream = repository.heads();
  return { since: (upstream.length > 0 && reflog(repository, 1)[0]?.line) || '', upstream };
}

/** Each commit that the work made, with the commits that it was made from. */
function ownCommits(entries: readonly LogEntry[], since: string): Map<string, string[]> {
  const own = new Map<string, string[]>();
  const authorships = new Set<string>();
  const start = entries.findIndex(({ line }) => line === since) + 1;
  for (const [index, { commit, parents, authorship, action }] of entries.entries()) {
    if (index < start || own.has(commit)) continue;
    const previous = entries[index - 1]?.commit;
    if (REWRITES.test(action) && previous && previous !== commit) own.set(commit, [previous]);
    else if (CREATES.test(action) || (COPIES.test(action) && authorships.has(authorship)))
      own.set(commit, parents);
    else continue;
    authorships.add(authorship);
  }
  return own;
}

/** Undefined if HEAD has not moved since the mark, or only by the work's own commits, which hide nothing. */
export function upstreamMove(history: History, mark: HeadMark): UpstreamMove | undefined {
  const { repository } = history;
  const reached = new Set(repository.heads());
  const entries = reached.size > 0 ? reflog(repository, MOST_ENTRIES) : [];
  // With no reflog, a commit cannot be told from a pull.
  if (entries.length === 0) return undefined;
  const own = ownCommits(entries, mark.since);
  for (const commit of reached) for (const parent of own.get(commit) ?? []) reached.add(parent);
  const others = [...reached].filter((commit) => !own.has(commit));
  const upstream =
    others.length > 1
      ? repository
          .text(['merge-base', '--independent', ...others])
          .trim()
          .split('\n')
      : others;
  const isSame =
    upstream.length === mark.upstream.length && upstream.every((commit) => mark.upstream.includes(commit));
  if (isSame || upstream.length === 0) return undefined;
  return {
    mark: { ...mark, upstream },
    from: history.treeAt(...mark.upstream),
    to: history.treeAt(...upstream),
  };
}
