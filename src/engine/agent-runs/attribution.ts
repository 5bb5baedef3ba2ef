import { lstatSync } from 'node:fs';
import { differingPaths } from '../../files/compare-trees.js';
import type { Repository } from '../../files/git.js';
import type { History } from '../../files/history.js';
import { isSameText } from '../../files/merge.js';
import { withEdits } from '../../files/overlay.js';
import { absolutePath } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import { upstreamMove } from '../../files/upstream.js';
import { isApprovalPath } from '../../policy/approval-record.js';
import { remember } from '../../support/memo.js';
import { withdrawReceipt } from '../approvals/record.js';
import { type ApprovalNote, ApprovalAuthors, type Author, recordDigest } from './approval-authors.js';
import { Background } from './background.js';
import { callBehind, type Ending, loadCalls, plainlyWrites, saveCalls } from './calls.js';
import { gitMoves } from './git-moves.js';
import {
  addChange,
  attributeToRun,
  changeSetsOf,
  mergeIntoBase,
  type RunStorage,
  unexplainedOf,
} from './run-files.js';
import { loadRun, originOf, saveRun } from './run-store.js';
import type { Snapshot, SnapshotStore } from './snapshot-store.js';
import type { ChangeSet, OpenCall, RunState, TextChange, TextId, Writer } from './state.js';
import { readable, type Store } from './store.js';
import { isHostsOwnChange } from './wiring.js';

/** Who changed what in a checkout. One is opened for each event, under the lock. */
export class ChangeAttribution implements RunStorage {
  readonly repository: Repository | undefined;
  /** Oldest first. */
  calls: OpenCall[];
  readonly authors: ApprovalAuthors;
  readonly background: Background;
  readonly #store: Store;
  readonly #snapshots: SnapshotStore;
  readonly #history: History | undefined;
  readonly #runs = new Map<string, RunState>();
  #view: Snapshot;

  constructor(store: Store, snapshots: SnapshotStore, history: History | undefined, view: Snapshot) {
    this.#store = store;
    this.#snapshots = snapshots;
    this.#history = history;
    this.repository = history?.repository;
    this.#view = view;
    this.calls = loadCalls(store);
    this.authors = new ApprovalAuthors(store);
    this.background = new Background(store);
  }

  /** The files as they are. */
  get now(): Tree {
    return this.#view.tree;
  }

  keep(path: string, text: string | null | undefined): TextId {
    return this.#snapshots.keep(this.#view, path, text);
  }

  text(id: TextId): string | null {
    return this.#store.text(id);
  }

  committedText(path: string): string | null {
    return this.#snapshots.committed(this.#view.head)?.read(path) ?? null;
  }

  run(session: string): RunState {
    return remember(this.#runs, session, () => loadRun(this.#store, session));
  }

  /** Who made the approval record that a tree holds at a path, if that is known. */
  authorOf(path: string, tree: Tree = this.now): Author | undefined {
    const text = isApprovalPath(path) ? tree.read(path) : undefined;
    return text === undefined ? undefined : this.authors.authorOf(path, recordDigest(text));
  }

  /** Settles who ran each `prewrite approve` since the last event. Call it before any call is closed. */
  hearApprovals(): void {
    for (const note of this.authors.takeNotes()) this.#weigh(note, this.#snapshots.lastView()?.tree);
  }

  /** Puts each change since the last event down to the call that made it. The rest is nobody's. */
  account(ending?: Ending): void {
    const hasCalls = ending !== undefined || this.calls.length > 0;
    // With no earlier event to go by, all that is uncommitted may be the work of the call that has just ended.
    const last = this.#snapshots.lastView() ?? (ending && this.#committedView(this.#view));
    if (last !== undefined && (hasCalls || this.background.leftovers.length > 0)) {
      const before = this.#afterGit(last, ending);
      for (const path of differingPaths(before, this.now)) this.#attribute(path, before, this.now, ending);
    }
    this.save();
    this.#snapshots.record(this.#view);
  }

  /** Makes up for what a run has lost of its record: any change since it began may be its own. */
  recover(session: string): void {
    const run = this.run(session);
    if (run.loss === undefined) return;
    const began = originOf(this.#store, session)?.head;
    const head = began && this.#history && (upstreamMove(this.#history, began)?.mark ?? began);
    const start = this.#committedView({ ...this.#view, head: head ?? this.#view.head })?.tree ?? this.now;
    for (const path of differingPaths(start, this.now)) {
      if (run.files.has(path) || !this.#isEdit(path, start, this.now)) continue;
      const change = this.#changeAt(path, start, this.now);
      if (run.loss === 'all') attributeToRun(this, run, path, change, { isUnsure: true });
      else this.#noteUnexplained(run, path, change);
    }
    Object.assign(run, { loss: undefined, completeAt: Date.now(), wasDamaged: true });
  }

  /** Takes in the approval records that the hook itself has just written. */
  async adopt(paths: readonly string[]): Promise<void> {
    const { tree } = await this.#snapshots.look(false);
    const texts = new Map(paths.map((path) => [path, tree.read(path) ?? null]));
    for (const [path, text] of texts) this.authors.credit(path, recordDigest(text ?? ''), 'prompt');
    this.#view = { ...this.#view, tree: withEdits(this.now, texts) };
    this.#snapshots.record(this.#view);
  }

  /** Puts an approval record down to the command that ran `prewrite approve`. It then counts for no run. */
  blameApproval(call: Writer & { readonly mayApprove?: boolean }, path: string, record: string): void {
    this.authors.credit(path, record, 'agent');
    if (this.authorOf(path) !== 'agent') return;
    withdrawReceipt({ root: this.now.root, repository: this.repository }, path, this.now.read(path) ?? '');
    const run = this.run(call.session);
    const change = { from: null, to: this.keep(path, this.now.read(path)) };
    attributeToRun(this, run, path, change, { by: call, isUnsure: !call.mayApprove });
    run.hasNews = true;
  }

  /** The checkout without some changes of a run. Others' edits are in it, so they are never the run's. */
  baseOf(changes: ChangeSet): Tree {
    for (const [path, { latest }] of [...(changes.withdrawn ?? []), ...changes.files]) {
      const text = this.now.read(path) ?? null;
      if (text !== this.text(latest)) mergeIntoBase(this, changes, path, this.keep(path, text));
      if (this.#isPersons(path, this.now)) changes.files.delete(path);
    }
    return this.withTexts(
      this.now,
      [...changes.files].map(([path, { original }]) => [path, original]),
    );
  }

  withTexts(tree: Tree, ids: readonly (readonly [string, TextId])[]): Tree {
    const texts = new Map(ids.map(([path, id]) => [path, readable(this.text(id), tree.read(path))]));
    // Git converts line endings, and a merge drops them.
    return withEdits(tree, new Map([...texts].filter(([path, text]) => !isSameText(text, tree.read(path)))));
  }

  /** Runs come first: after a kill in between, the same changes are found again, and attributed only once. */
  save(): void {
    for (const [session, run] of this.#runs) saveRun(this.#store, session, run, this.#view.head);
    saveCalls(this.#store, this.calls);
    this.background.save();
    this.authors.save();
  }

  /** A `prewrite approve` is the person's, unless a command that could have run it turns out to have been running. */
  #weigh({ at, records, isTyped }: ApprovalNote, last: Tree | undefined): void {
    const commands = this.calls.filter(({ writes, startedAt }) => !writes && startedAt <= at);
    const suspects = commands.filter(({ mayApprove }) => mayApprove || !isTyped);
    // Such a command may never report its end. It is blamed only once, so that a person can approve after it.
    const culprit = isTyped
      ? undefined
      : (commands.find((call) => call.mayApprove && !call.approvals) ?? this.background.takeApprover());
    for (const [path, record] of records) {
      const author = this.authors.authorOf(path, record);
      const wasThere = author !== undefined || recordDigest(last?.read(path) ?? '') === record;
      // Making it again spoils no approval that counts.
      if (wasThere && author !== 'agent' && (culprit || suspects.length > 0)) continue;
      this.authors.credit(path, record, 'person');
      for (const call of this.calls) call.approvals?.delete(path);
      for (const call of suspects) (call.approvals ??= new Map()).set(path, { record, at });
      if (culprit) this.blameApproval(culprit, path, record);
    }
  }

  #attribute(path: string, before: Tree, after: Tree, ending: Ending | undefined): void {
    if (!this.#isEdit(path, before, after)) return;
    const change = this.#changeAt(path, before, after);
    if (change.from === change.to) return;
    const seen = { path, text: change.to, changedAt: () => this.#changeTimeOf(path) };
    const call = callBehind(seen, { open: this.calls, ending });
    if (call) this.#creditCall(call, path, change, call === ending?.call ? ending : undefined);
    else this.#creditBackground(path, change);

    const text = after.read(path);
    // One that is merely put back, as after a stash, is not the run's.
    const isPlanted =
      call && isApprovalPath(path) && this.run(call.session).files.get(path)?.original === null;
    if (isPlanted && text !== undefined) this.authors.credit(path, recordDigest(text), 'agent');
  }

  #creditCall(call: OpenCall, path: string, change: TextChange, ending: Ending | undefined): void {
    const run = this.run(call.session);
    const expected = call.writes?.get(path);
    if (expected === undefined || ending || expected.to === change.to) {
      const isSure = expected !== undefined || (ending !== undefined && plainlyWrites(ending, path));
      attributeToRun(this, run, path, change, { by: call, isUnsure: !isSure });
      // A write that the person refused may have been made by a command instead.
      run.hasNews ||= expected?.to !== change.to || (call.asked !== undefined && !ending);
      if (!call.writes && !ending)
        (call.credited ??= new Map()).set(path, { ...change, ...call.credited.get(path), to: change.to });
    } else if (!run.hearsEnds) {
      // The write may have been made and then edited: the run answers for what it meant to write.
      attributeToRun(this, run, path, { from: change.from, to: expected.to }, { by: call });
    } else return;
    if (expected) expected.landed = true;
  }

  #creditBackground(path: string, change: TextChange): void {
    const { suspect, leftovers } = this.background;
    if (!suspect) {
      for (const { session } of leftovers) this.#noteUnexplained(this.run(session), path, change);
      return;
    }
    const run = this.run(suspect.session);
    attributeToRun(this, run, path, change, { by: suspect, isUnsure: true });
    run.hasNews = true;
  }

  #noteUnexplained(run: RunState, path: string, change: TextChange): void {
    addChange(this, unexplainedOf(run), path, change, { isUnsure: true });
  }

  /** The last view with what git has done since, which is no run's work. */
  #afterGit(last: Snapshot, ending: Ending | undefined): Tree {
    if (!this.#history) return last.tree;
    const command = ending && !ending.paths ? ending.call : this.calls.findLast(({ writes }) => !writes);
    if (!command && this.background.leftovers.length === 0) return last.tree;
    const run = command && this.run(command.session);
    // A pop that fails halfway keeps its entry too.
    const appliesStash = !command || /\bstash\s+(apply|pop)\b/.test(ending?.command ?? '');
    const { unseen, steps } = gitMoves(this.#history, last, this.#view, run, appliesStash);

    const stashed = withEdits(last.tree, unseen);
    for (const path of unseen.keys()) this.#attribute(path, last.tree, stashed, ending);
    for (const changes of run ? changeSetsOf(run) : [])
      for (const [path, text] of steps.flatMap((edits) => [...edits]))
        if (changes.files.has(path) || changes.withdrawn?.has(path))
          mergeIntoBase(this, changes, path, this.keep(path, text));
    return steps.reduce(withEdits, last.tree);
  }

  #isEdit(path: string, before: Tree, after: Tree): boolean {
    return (
      !isSameText(before.read(path), after.read(path)) &&
      !isHostsOwnChange(path, before, after) &&
      !this.#isPersons(path, after)
    );
  }

  #isPersons(path: string, tree: Tree): boolean {
    return (this.authorOf(path, tree) ?? 'agent') !== 'agent';
  }

  #changeAt(path: string, before: Tree, after: Tree): TextChange {
    return { from: this.keep(path, before.read(path)), to: this.keep(path, after.read(path)) };
  }

  #committedView(view: Snapshot): Snapshot | undefined {
    const tree = view.head?.upstream.length ? this.#snapshots.committed(view.head) : undefined;
    return tree && { ...view, tree };
  }

  #changeTimeOf(path: string): number | undefined {
    return this.now.isFile(path)
      ? lstatSync(absolutePath(this.now.root, path), { throwIfNoEntry: false })?.ctimeMs
      : undefined;
  }
}
