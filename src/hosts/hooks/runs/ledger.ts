import { lstatSync } from 'node:fs';
import { isApprovalPath } from '../../../rules/protection/approval-record.js';
import { remember } from '../../../support/memo.js';
import { differingPaths, withEdits } from '../../../tree/lineage.js';
import type { Repository } from '../../../tree/git.js';
import type { History } from '../../../tree/history.js';
import { carriedEdits } from '../../../tree/merge.js';
import { upstreamMove } from '../../../tree/upstream.js';
import { absolutePath } from '../../../tree/paths.js';
import type { Tree } from '../../../tree/tree.js';
import { shortName } from '../../resident/home.js';
import { callBehind, type Ending } from './calls.js';
import { absorb, hold, type Means } from './holding.js';
import { isSameHead, type Lookout, type View } from './lookout.js';
import { newRun, type OpenCall, type Run, type TextId } from './state.js';
import type { Store } from './store.js';
import { isHostsOwnChange } from './wiring.js';

const CALLS = 'calls';
const PLANTED = 'planted';
/** Past these, an open call belongs to a host that has gone. */
const MOST_OPEN_CALLS = 200;
const LONGEST_CALL = 24 * 60 * 60 * 1000;

/** Who changed what in a checkout. One is opened for each event, under the lock. */
export class Ledger implements Means {
  readonly store: Store;
  readonly repository: Repository | undefined;
  /** Oldest first. */
  calls: OpenCall[];
  /** The approval records that agents wrote. They count for no run, a later one included. */
  readonly planted: Map<string, TextId>;
  readonly #lookout: Lookout;
  readonly #history: History | undefined;
  readonly #runs = new Map<string, Run>();
  #view: View;

  constructor(store: Store, lookout: Lookout, history: History | undefined, view: View) {
    this.store = store;
    this.#lookout = lookout;
    this.#history = history;
    this.repository = history?.repository;
    this.#view = view;
    const planted = store.load<Map<string, TextId>>(PLANTED) ?? [];
    this.planted = new Map([...planted].filter(([path]) => view.tree.isFile(path)));
    const calls = store.load<OpenCall[]>(CALLS) ?? [];
    this.calls = calls
      .filter(({ startedAt }) => Date.now() - startedAt < LONGEST_CALL)
      .slice(-MOST_OPEN_CALLS);
  }

  /** The files as they are. */
  get now(): Tree {
    return this.#view.tree;
  }

  run(session: string): Run {
    return remember(this.#runs, session, () => this.store.load<Run>(documentOf(session)) ?? newRun());
  }

  /** Puts each change since the last event down to the call that made it. The rest is nobody's. */
  account(ending?: Ending): void {
    const last = this.#lookout.lastView() ?? (ending && this.#committedView());
    if (last !== undefined && (ending !== undefined || this.calls.length > 0)) {
      const suspects = { open: this.calls, ending };
      const before = this.#afterPull(last, ending);
      for (const path of differingPaths(before, this.now)) {
        if (isHostsOwnChange(path, before, this.now)) continue;
        const text = this.store.put(this.now.read(path));
        const call = callBehind({ path, text, changedAt: () => this.#changeTimeOf(path) }, suspects);
        if (call) this.#charge(call, path, this.store.put(before.read(path)), text, call === ending?.call);
      }
    }
    this.save();
    this.#lookout.record(this.#view);
  }

  /** Takes in the files that the hook itself has just written. */
  async adopt(paths: readonly string[]): Promise<void> {
    const { tree } = await this.#lookout.look(false);
    const texts = new Map(paths.map((path) => [path, tree.read(path) ?? null]));
    this.#view = { ...this.#view, tree: withEdits(this.now, texts) };
    this.#lookout.record(this.#view);
  }

  /** The checkout without what the run has changed. Others' edits are in it, so they are never the run's. */
  baseOf(run: Run): Tree {
    for (const [path, { latest }] of run.files) {
      const text = this.now.read(path) ?? null;
      if (text !== this.store.text(latest)) absorb(this, run, path, this.store.put(text));
    }
    return this.withTexts(
      this.now,
      [...run.files].map(([path, { original }]) => [path, original]),
    );
  }

  withTexts(tree: Tree, texts: readonly (readonly [string, TextId])[]): Tree {
    return withEdits(tree, new Map(texts.map(([path, id]) => [path, this.store.text(id)])));
  }

  /** Runs come first: after a kill in between, the same changes are found again, and held only once. */
  save(): void {
    for (const [session, run] of this.#runs) this.store.save(documentOf(session), run);
    this.store.save(PLANTED, this.planted);
    this.store.save(CALLS, this.calls);
  }

  #charge(call: OpenCall, path: string, from: TextId, text: TextId, hasEnded: boolean): void {
    const run = this.run(call.session);
    const expected = call.writes?.get(path);
    if (expected === undefined || hasEnded || expected.to === text) {
      hold(this, run, path, { from, to: text }, call);
      // A write that the person refused may have been made by a command instead.
      run.hasNews ||= expected?.to !== text || (call.asked !== undefined && !hasEnded);
    } else if (!run.hearsEnds) {
      // The write may have been made and then edited: the run answers for what it meant to write.
      hold(this, run, path, { from, to: expected.to }, call);
    } else return;
    if (expected) expected.landed = true;
    // One that is merely put back, as after a stash, is no longer held.
    if (isApprovalPath(path) && run.files.get(path)?.original === null) this.planted.set(path, text);
  }

  /** The last view with what a pull, merge or switch of branch has brought since, which is no run's work. */
  #afterPull(last: View, ending: Ending | undefined): Tree {
    const command = ending && !ending.paths ? ending.call : this.calls.findLast(({ writes }) => !writes);
    const [history, head] = [this.#history, this.#view.head];
    if (!command || !history || !head || !last.head || isSameHead(last.head, head)) return last.tree;
    const run = this.run(command.session);
    const mark = run.commits && isSameHead(run.commits.head, last.head) ? run.commits.mark : last.head;
    const move = upstreamMove(history, mark);
    run.commits = { mark: move?.mark ?? mark, head };
    if (move === undefined) return last.tree;

    // A file that stayed as it was, as in a soft reset, has had nothing brought to it.
    const brought = [...carriedEdits(history.repository, last.tree, move.from, move.to)].filter(
      ([path]) => last.tree.read(path) !== this.now.read(path),
    );
    for (const [path, text] of brought)
      if (run.files.has(path)) absorb(this, run, path, this.store.put(text));
    return withEdits(last.tree, new Map(brought));
  }

  /** With no earlier event to go by, all that is uncommitted may be the work of the call that has just ended. */
  #committedView(): View | undefined {
    const { head } = this.#view;
    const tree = head?.upstream.length ? this.#lookout.committed(head) : undefined;
    return tree && { tree, head };
  }

  #changeTimeOf(path: string): number | undefined {
    return this.now.isFile(path)
      ? lstatSync(absolutePath(this.now.root, path), { throwIfNoEntry: false })?.ctimeMs
      : undefined;
  }
}

function documentOf(session: string): string {
  return `run-${shortName(session)}`;
}
