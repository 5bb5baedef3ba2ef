import { differingPaths, withExternalFilesOf } from '../files/compare-trees.js';
import { whileUnchanged } from '../files/file-stats.js';
import type { History } from '../files/history.js';
import { carriedEdits, isSameText } from '../files/merge.js';
import { type Edits, withEdits } from '../files/overlay.js';
import { isSourcePath } from '../files/paths.js';
import type { Tree } from '../files/tree.js';
import { headFiles, markHead, type UpstreamMove, upstreamMove } from '../files/upstream.js';
import type { Checkout } from './checkout.js';
import type { CheckRequest, Outcome } from './request.js';

export interface Trees {
  readonly base: Tree;
  readonly current: Tree;
}

/** A session's strategy: where its base comes from, and what is known about the writer. */
export interface Baseline {
  /** The base and the tree as it stands, among the same installed and git-ignored files. */
  trees(thorough?: boolean): Promise<Trees>;
  /** The decision records that the writer has read. Undefined where that cannot be known. */
  readonly consulted?: Set<string>;
  /** What every request of the session carries. Ask after `trees`. */
  facts(): Pick<CheckRequest, 'trust' | 'isCommit' | 'intent'>;
  /** Leaves only the writer's own findings in an outcome, where others write to the same files. */
  attribute?(evaluate: (changes?: Partial<CheckRequest>) => Promise<Outcome>): Promise<Outcome>;
}

/** What a pull, merge, rebase or switch brought. A file that stayed as it was, as in a soft reset, got nothing. */
export function broughtBy(
  { repository }: History,
  { from, to }: UpstreamMove,
  earlier: Tree,
  now: Tree,
): Edits {
  return new Map(
    [...carriedEdits(repository, earlier, from, to)]
      .filter(([path]) => earlier.read(path) !== now.read(path))
      // A merge drops the line endings that git has converted.
      .map(([path, text]) => [path, isSameText(text, now.read(path)) ? (now.read(path) ?? null) : text]),
  );
}

/** For a writer whose steps go through the session. The base stays where it is. */
function fixedBaseline(checkout: Checkout, start: Tree, baseCommit?: string): Baseline {
  let base = start;
  return {
    consulted: new Set(),
    facts: () => ({ trust: { receipts: checkout, baseCommit } }),
    async trees(thorough) {
      const current = await checkout.snapshot({ thorough });
      base = withExternalFilesOf(current, base);
      return { base, current };
    },
  };
}

/** The tree as it stands now, which moves along with others' work. */
export async function currentBaseline(checkout: Checkout, thorough: boolean = false): Promise<Baseline> {
  const { history } = checkout;
  let base = await checkout.snapshot({ thorough });
  if (!history) return fixedBaseline(checkout, base);
  let mark = markHead(history.repository);
  const nextMove = whileUnchanged(headFiles(history.repository), () => upstreamMove(history, mark));
  nextMove();
  return {
    ...fixedBaseline(checkout, base),
    async trees(isThorough) {
      // Git moves HEAD after the files, so the snapshot holds all of a move that is seen first.
      const move = nextMove();
      const current = await checkout.snapshot({ thorough: isThorough });
      base = withExternalFilesOf(current, base);
      if (move && move.mark !== mark)
        [base, mark] = [withEdits(base, broughtBy(history, move, base, current)), move.mark];
      return { base, current };
    },
  };
}

export function revisionBaseline(checkout: Checkout, revision: string): Baseline {
  const history = checkout.requireHistory();
  const commit = history.repository.commit(revision);
  return fixedBaseline(checkout, history.treeAt(commit), commit);
}

/**
 * For a command that keeps nothing between steps: committed code as it was committed, so that an earlier step can be
 * undone. Settings and new files count as they stand, so an uncommitted policy or package is upheld.
 */
export async function committedCodeBaseline(checkout: Checkout): Promise<Baseline> {
  const { history } = checkout;
  const current = await checkout.snapshot();
  const head = history ? history.treeAt(...history.repository.heads()) : current;
  const edited = differingPaths(head, current).filter((path) => isSourcePath(path) && head.isFile(path));
  return fixedBaseline(
    checkout,
    withEdits(current, new Map(edited.map((path) => [path, head.read(path) ?? null]))),
  );
}

export interface GitComparison {
  /** Judge the index, and not the working tree. */
  readonly staged?: boolean;
  /** Judge everything since the merge base with this revision, and not only what is uncommitted. */
  readonly base?: string;
  /** Judge this commit, and not the working tree. */
  readonly tip?: string;
  /** Judge all files as new. */
  readonly fromNothing?: boolean;
  /** A person has reviewed the approval records that the change adds. */
  readonly approvalsReviewed?: boolean;
  /** For an editor: records that were made in this clone count under `base` too. */
  readonly isLocal?: boolean;
  /** The base where there is no repository, or no commit yet. */
  readonly fallback?: Tree;
}

/** For work that will be a commit: the base is HEAD, or the merge base with a revision. */
export function gitBaseline(checkout: Checkout, comparison: GitComparison): Baseline {
  const { staged, base: revision, tip, fromNothing, approvalsReviewed, isLocal, fallback } = comparison;
  const history = fallback && revision === undefined ? checkout.history : checkout.requireHistory();
  const start = whileUnchanged(history ? headFiles(history.repository) : [], () => {
    const fork = revision === undefined ? undefined : history?.mergeBase(revision, tip);
    const commits = fork === undefined ? (history?.repository.heads() ?? []) : [fork];
    const base = (
      commits.length > 0 || !fallback ? history?.treeAt(...(fromNothing ? [] : commits)) : fallback
    ) as Tree;
    return { base, fork, commitMessages: fork === undefined ? undefined : history?.messagesSince(fork) };
  });
  const receipts = revision === undefined || isLocal ? checkout : undefined;
  return {
    facts: () => ({
      trust: { isReviewed: approvalsReviewed, receipts, baseCommit: start().fork },
      isCommit: true,
      intent: { commitMessages: start().commitMessages },
    }),
    async trees(thorough) {
      const committed = tip === undefined ? undefined : history?.treeAt(history.repository.commit(tip));
      const current =
        (staged ? history?.staged() : committed) ??
        (await checkout.snapshot({ thorough: thorough && checkout.isLasting }));
      const started = start();
      started.base = withExternalFilesOf(current, started.base);
      return { base: started.base, current };
    },
  };
}
