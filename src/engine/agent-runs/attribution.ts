import { lstatSync } from 'node:fs';
import { differingPaths } from '../../files/compare-trees.js';
import type { Repository } from '../../files/git.js';
import type { History } from '../../files/history.js';
import { withEdits } from '../../files/overlay.js';
import { absolutePath } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import { upstreamMove } from '../../files/upstream.js';
import { isApprovalPath } from '../../policy/approval-record.js';
import { remember } from '../../support/memo.js';
import { shortName } from '../../support/user-state.js';
import { broughtBy } from '../baselines.js';
import { callBehind, type Ending } from './calls.js';
import { attributeToRun, mergeIntoBase, type RunStorage } from './run-files.js';
import { isSameHead, type Snapshot, type SnapshotStore } from './snapshot-store.js';
import { newRun, type OpenCall, type RunState, type TextId } from './state.js';
import type { Store } from './store.js';
import { isHostsOwnChange } from './wiring.js';

const CALLS = 'calls';
const AGENT_APPROVALS = 'planted';
/** Past these, an open call belongs to a host that has gone. */
const MOST_OPEN_CALLS = 200;
const LONGEST_CALL = 24 * 60 * 60 * 1000;

/** Who changed what in a checkout. One is opened for each event, under the lock. */
export class ChangeAttribution implements RunStorage {
  readonly store: Store;
  readonly repository: Repository | undefined;
  /** Oldest first. */
  calls: OpenCall[];
  /** The approval records that agents wrote. They count for no run, a later one included. */
  readonly agentApprovals: Map<string, TextId>;
  readonly #snapshots: SnapshotStore;
  readonly #history: History | undefined;
  readonly #runs = new Map<string, RunState>();
  #view: Snapshot;

  constructor(store: Store, snapshots: SnapshotStore, history: History | undefined, view: Snapshot) {
    this.store = store;
    this.#snapshots = snapshots;
    this.#history = history;
    this.repository = history?.repository;
    this.#view = view;
    const agentApprovals = store.load<Map<string, TextId>>(AGENT_APPROVALS) ?? [];
    this.agentApprovals = new Map([...agentApprovals].filter(([path]) => view.tree.isFile(path)));
    const calls = store.load<OpenCall[]>(CALLS) ?? [];
    this.calls = calls
      .filter(({ startedAt }) => Date.now() - startedAt < LONGEST_CALL)
      .slice(-MOST_OPEN_CALLS);
  }

  /** The files as they are. */
  get now(): Tree {
    return this.#view.tree;
  }

  run(session: string): RunState {
    return remember(this.#runs, session, () => this.store.load<RunState>(documentOf(session)) ?? newRun());
  }

  /** Puts each change since the last event down to the call that made it. The rest is nobody's. */
  account(ending?: Ending): void {
    const last = this.#snapshots.lastView() ?? (ending && this.#committedView());
    if (last !== undefined && (ending !== undefined || this.calls.length > 0)) {
      const suspects = { open: this.calls, ending };
      const before = this.#afterPull(last, ending);
      for (const path of differingPaths(before, this.now)) {
        if (isHostsOwnChange(path, before, this.now)) continue;
        const text = this.store.put(this.now.read(path));
        const call = callBehind({ path, text, changedAt: () => this.#changeTimeOf(path) }, suspects);
        if (call) this.#attribute(call, path, this.store.put(before.read(path)), text, call === ending?.call);
      }
    }
    this.save();
    this.#snapshots.record(this.#view);
  }

  /** Takes in the files that the hook itself has just written. */
  async adopt(paths: readonly string[]): Promise<void> {
    const { tree } = await this.#snapshots.look(false);
    const texts = new Map(paths.map((path) => [path, tree.read(path) ?? null]));
    this.#view = { ...this.#view, tree: withEdits(this.now, texts) };
    this.#snapshots.record(this.#view);
  }

  /** The checkout without what the run has changed. Others' edits are in it, so they are never the run's. */
  baseOf(run: RunState): Tree {
    for (const [path, { latest }] of run.files) {
      const text = this.now.read(path) ?? null;
      if (text !== this.store.text(latest)) mergeIntoBase(this, run, path, this.store.put(text));
    }
    return this.withTexts(
      this.now,
      [...run.files].map(([path, { original }]) => [path, original]),
    );
  }

  withTexts(tree: Tree, texts: readonly (readonly [string, TextId])[]): Tree {
    return withEdits(tree, new Map(texts.map(([path, id]) => [path, this.store.text(id)])));
  }

  /** Runs come first: after a kill in between, the same changes are found again, and attributed only once. */
  save(): void {
    for (const [session, run] of this.#runs) this.store.save(documentOf(session), run);
    this.store.save(AGENT_APPROVALS, this.agentApprovals);
    this.store.save(CALLS, this.calls);
  }

  #attribute(call: OpenCall, path: string, from: TextId, text: TextId, hasEnded: boolean): void {
    const run = this.run(call.session);
    const expected = call.writes?.get(path);
    if (expected === undefined || hasEnded || expected.to === text) {
      attributeToRun(this, run, path, { from, to: text }, call);
      // A write that the person refused may have been made by a command instead.
      run.hasNews ||= expected?.to !== text || (call.asked !== undefined && !hasEnded);
    } else if (!run.hearsEnds) {
      // The write may have been made and then edited: the run answers for what it meant to write.
      attributeToRun(this, run, path, { from, to: expected.to }, call);
    } else return;
    if (expected) expected.landed = true;
    // One that is merely put back, as after a stash, is no longer the run's.
    if (isApprovalPath(path) && run.files.get(path)?.original === null) this.agentApprovals.set(path, text);
  }

  /** The last view with what a pull, merge or switch of branch has brought since, which is no run's work. */
  #afterPull(last: Snapshot, ending: Ending | undefined): Tree {
    const command = ending && !ending.paths ? ending.call : this.calls.findLast(({ writes }) => !writes);
    const [history, head] = [this.#history, this.#view.head];
    if (!command || !history || !head || !last.head || isSameHead(last.head, head)) return last.tree;
    const run = this.run(command.session);
    const mark = run.commits && isSameHead(run.commits.head, last.head) ? run.commits.mark : last.head;
    const move = upstreamMove(history, mark);
    run.commits = { mark: move?.mark ?? mark, head };
    if (move === undefined) return last.tree;

    const brought = broughtBy(history, move, last.tree, this.now);
    for (const [path, text] of brought)
      if (run.files.has(path)) mergeIntoBase(this, run, path, this.store.put(text));
    return withEdits(last.tree, brought);
  }

  /** With no earlier event to go by, all that is uncommitted may be the work of the call that has just ended. */
  #committedView(): Snapshot | undefined {
    const { head } = this.#view;
    const tree = head?.upstream.length ? this.#snapshots.committed(head) : undefined;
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
