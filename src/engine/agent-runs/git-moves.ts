import type { History } from '../../files/history.js';
import { isBlendOf, isSameText, makesPartOf, mergeText } from '../../files/merge.js';
import { type Edits, withEdits } from '../../files/overlay.js';
import { stashedEdits } from '../../files/stash.js';
import type { Tree } from '../../files/tree.js';
import { upstreamMove } from '../../files/upstream.js';
import { broughtBy } from '../baselines.js';
import { isSameHead, type Snapshot } from './snapshot-store.js';
import type { RunState } from './state.js';

/** What git has done to the files between two events. */
export interface GitMoves {
  /** Edits that were made and then stashed, so that no event saw them. They are not git's. */
  readonly unseen: Edits;
  /** What the stash took away, a pull, merge or switch of branch brought, and the stash gave back, in that order. */
  readonly steps: readonly Edits[];
}

/** `run` is the one whose command ran meanwhile, and `appliesStash` says that it may have used an entry and kept it. */
export function gitMoves(
  history: History,
  last: Snapshot,
  now: Snapshot,
  run: RunState | undefined,
  appliesStash: boolean,
): GitMoves {
  const [earlier, later] = [last.stashes ?? now.stashes ?? [], now.stashes ?? []];
  const unseen = new Map<string, string | null>();
  const taken = new Map<string, string | null>();
  for (const commit of later.filter((entry) => !earlier.includes(entry)))
    for (const [path, stashed] of stashedEdits(history, commit)) {
      const text = now.tree.read(path) ?? null;
      // It may have been applied again, or come from another worktree.
      const isTouched = isSameText(text, stashed.from) || !isSameText(text, last.tree.read(path));
      if (!isTouched || makesPartOf({ from: stashed.from, to: text }, stashed)) continue;
      if (!isSameText(stashed.to, last.tree.read(path))) unseen.set(path, stashed.to);
      taken.set(path, stashed.from);
    }

  const afterStash = withEdits(last.tree, taken);
  const steps = [taken, pulled(history, { ...last, tree: afterStash }, now, run)];
  for (const commit of earlier.filter((entry) => appliesStash || !later.includes(entry)))
    steps.push(popped(history, commit, steps.reduce(withEdits, last.tree), now.tree));
  return { unseen, steps };
}

function pulled(
  history: History,
  last: Snapshot,
  { head, tree }: Snapshot,
  run: RunState | undefined,
): Edits {
  if (!head || !last.head || isSameHead(last.head, head)) return new Map();
  const mark = run?.commits && isSameHead(run.commits.head, last.head) ? run.commits.mark : last.head;
  const move = upstreamMove(history, mark);
  if (run) run.commits = { mark: move?.mark ?? mark, head };
  if (!move) return new Map();
  return new Map(
    [...broughtBy(history, move, last.tree, tree)].map(([path, text]) => [
      path,
      asResolved(text, last.tree.read(path), tree.read(path)),
    ]),
  );
}

/** A merge driver may settle a conflict by keeping both sides, where the foreseen text has only the incoming one. */
function asResolved(
  foreseen: string | null,
  earlier: string | undefined,
  now: string | undefined,
): string | null {
  if (foreseen === null || earlier === undefined || now === undefined) return foreseen;
  return isBlendOf(now, foreseen, earlier) ? now : foreseen;
}

/** An entry that was only dropped has brought nothing. */
function popped(history: History, commit: string, before: Tree, now: Tree): Edits {
  const edits = new Map<string, string | null>();
  for (const [path, stashed] of stashedEdits(history, commit)) {
    const [from, to] = [before.read(path), now.read(path)];
    const isBack =
      !isSameText(from, to) &&
      (isSameText(to, stashed.to) || makesPartOf({ from: from ?? null, to: to ?? null }, stashed));
    if (!isBack) continue;
    const { text } = mergeText(history.repository, from, stashed.from ?? undefined, stashed.to ?? undefined);
    edits.set(path, text ?? null);
  }
  return edits;
}
