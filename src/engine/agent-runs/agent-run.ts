import { setImmediate as nextTurn } from 'node:timers/promises';
import { whyCallIsDenied, whyToolIsDenied } from '../../agents/subagents.js';
import { recordsShownIn } from '../../decisions/consulted.js';
import { decisionsIn } from '../../decisions/store.js';
import { changeOf } from '../../files/compare-trees.js';
import { withEdits } from '../../files/overlay.js';
import type { Tree } from '../../files/tree.js';
import type { Locate } from '../../mutation/draft.js';
import { predict } from '../../mutation/host-edits/predict.js';
import type { Write } from '../../mutation/host-edits/steps.js';
import type { Policy } from '../../policy/schema.js';
import { BUILT_IN_CHECKS } from '../../rules/index.js';
import type { RuleInfo } from '../../rules/rule.js';
import { combinedVerdict, makeVerdict, type Verdict, type VerdictParts } from '../../verdict/verdict.js';
import type { Violation } from '../../verdict/violation.js';
import { recordApprovals } from '../approvals/record.js';
import type { Approvable } from '../approvals/rejections.js';
import type { Checkout } from '../checkout.js';
import { lenientPolicyIn } from '../governance.js';
import type { CheckRequest } from '../request.js';
import { RuleRun } from '../rule-run.js';
import { Session, type SessionOptions } from '../session.js';
import type { ChangeAttribution } from './attribution.js';
import { describeCall, replaces } from './calls.js';
import { DAMAGE_NOTICE, distrustedRecords, mayBeTheUsers, unexplained, withDoubts } from './doubts.js';
import { judgeEarlierTests, markPrompt } from './earlier-tests.js';
import type { AgentEvent, ToolCall } from './events.js';
import { isGuarded, lostValues, valueMarksOf } from './lost-values.js';
import { RunBaseline } from './run-baseline.js';
import { isSameWriter } from './run-files.js';
import type { ChangeSet, OpenCall, RunState, Writer } from './state.js';
import { isMasked } from './store.js';
import { rewirings, unlistedWiring } from './wiring.js';

/** What only the host knows. */
export interface RunSources {
  /** Places one of the host's paths in the tree. */
  readonly locate: Locate;
  /** Notes the decision records that the host's transcript shows were read, and says whether there were new ones. */
  readonly searchTranscript: (run: AgentRun) => boolean;
}

interface RunParts extends RunSources {
  readonly checkout: Checkout;
  readonly attribution: ChangeAttribution;
  readonly event: AgentEvent;
  readonly base: Tree;
  readonly ended: OpenCall | undefined;
}

type JudgedTrees = Pick<CheckRequest, 'base' | 'current' | 'proposed'>;

/** The verdict on a write that is about to be made. */
export interface ForeseenWrite {
  readonly verdict: Verdict;
  /** What to expect of the call. Undefined if its result cannot be known. */
  readonly writes?: OpenCall['writes'];
}

/** One agent run at one event, with the checkout accounted for up to that event. */
export class AgentRun {
  readonly state: RunState;
  /** The base's. A broken one is an error only where there is something to judge. */
  readonly policy: Policy;
  /** The call whose end the event reports, as it was let through. */
  readonly ended: OpenCall | undefined;
  /** The event, less a name that does not bind its agent. */
  readonly event: AgentEvent;
  readonly #parts: RunParts;
  readonly #options: SessionOptions;

  constructor(parts: RunParts) {
    const { attribution, event, base } = parts;
    this.#parts = parts;
    this.event = event;
    this.ended = parts.ended;
    this.state = attribution.run(event.session);
    this.policy = lenientPolicyIn(base);
    this.#options = { withoutDiff: true, explain: !this.isObserved && 'few' };
  }

  /** In observe mode, nothing is blocked. */
  get isObserved(): boolean {
    return this.policy.hooks?.mode === 'observe';
  }

  /** The decision records among some of the host's paths that fit in the first `lines` lines. */
  recordsAt(paths: readonly string[], lines: number = Infinity): string[] {
    return paths
      .flatMap((path) => decisionsIn(this.#parts.base, this.policy).at(this.#parts.locate(path) ?? '') ?? [])
      .filter((record) => record.text.trimEnd().split('\n').length <= lines)
      .map((record) => record.path);
  }

  /** The decision records that a text shows. */
  recordsIn(text: string | undefined): string[] {
    return text ? recordsShownIn(this.#parts.base, this.policy, text).map((record) => record.path) : [];
  }

  /** Why the agent registry does not grant a call, if it does not. */
  whyNotGranted({ tool, action }: ToolCall): string | undefined {
    const { base } = this.#parts;
    const { agentName } = this.event;
    if (agentName === undefined) return undefined;
    const command = action.kind === 'command' ? action.command : undefined;
    return (
      whyToolIsDenied(base, agentName, { tool, command }, this.policy.agents?.tools) ??
      (action.kind === 'delegate' ? whyCallIsDenied(base, agentName, action.callee) : undefined)
    );
  }

  /** Forgets an open call that this one takes the place of. */
  dropEarlier(call: ToolCall): void {
    const { attribution } = this.#parts;
    const opening = describeCall(this.event, call);
    attribution.calls = attribution.calls.filter((open) => !replaces(opening, open));
  }

  /** Notes a call that is let through, so that what it changes is put down to this run. */
  open(
    call: ToolCall,
    expected: Pick<OpenCall, 'writes' | 'asked' | 'warnings' | 'approval' | 'isStacked'> = {},
  ): void {
    const { attribution } = this.#parts;
    const watched = call.action.kind === 'command' && {
      approvalsMeanwhile: [],
      wiring: unlistedWiring(attribution.now),
      values: valueMarksOf(attribution.now),
    };
    attribution.calls.push({ ...describeCall(this.event, call), ...expected, ...watched });
  }

  /** Whether a git-ignored file holds values that the run did not put there. */
  guardsValuesIn(path: string | undefined): boolean {
    const now = valueMarksOf(this.#parts.attribution.now);
    return now.some(
      (mark) =>
        mark.path === path &&
        isGuarded(
          this.state,
          mark,
          now.filter((other) => other.path !== path),
        ),
    );
  }

  /** The run's calls that have been let through and have not ended, oldest first. */
  get openCalls(): OpenCall[] {
    return this.#parts.attribution.calls.filter(({ session }) => session === this.event.session);
  }

  /** Judges a write as if the `earlier` calls had been made. Undefined for one that changes nothing here. */
  async judgeWrite(write: Write, earlier: readonly OpenCall[] = []): Promise<ForeseenWrite | undefined> {
    const { attribution, base, locate } = this.#parts;
    let current = attribution.now;
    for (const [path, { from, to, landed }] of earlier.flatMap(({ writes = [] }) => [...writes])) {
      const isNext = !landed && from === attribution.keep(path, current.read(path));
      if (isNext && !isMasked(attribution.text(to))) current = attribution.withTexts(current, [[path, to]]);
    }
    const prediction = predict(current, write, locate);
    if ('violation' in prediction) return { verdict: makeVerdict({ violations: [prediction.violation] }) };
    const proposed = withEdits(current, prediction.edits);
    if (proposed === current) return undefined;
    const [verdict, writes] = await Promise.all([
      this.#judge({ base, current, proposed }, true),
      // Stored while the compiler works.
      nextTurn().then(
        () =>
          new Map(
            [...prediction.edits].map(([path, text]) => [
              path,
              { from: attribution.keep(path, current.read(path)), to: attribution.keep(path, text) },
            ]),
          ),
      ),
    ]);
    return { verdict: combinedVerdict(verdict, this.#judgeScope(this.event, current, proposed)), writes };
  }

  /** Judges what stands on disk. A subagent answers for its own part, and the main agent for the whole run. */
  async judgeWork(partial: boolean): Promise<Verdict> {
    const { attribution, base, checkout } = this.#parts;
    const { state, event } = this;
    const { now } = attribution;
    const marks = [...state.files].flatMap(([path, { writers }]) =>
      writers.map((mark) => ({ path, ...mark })),
    );
    const without = (writer: Writer): Tree =>
      attribution.withTexts(
        now,
        marks.filter((mark) => isSameWriter(mark.writer, writer)).map(({ path, found }) => [path, found]),
      );

    const current = event.agentId === undefined ? undefined : without(event);
    const parts: VerdictParts[] = [
      { violations: rewirings(state, checkout.root), warnings: lostValues(state, now, this.policy) },
    ];
    if (current === now) return combinedVerdict(...parts);
    if (state.files.size > 0 || state.sincePrompt?.files.size)
      parts.push(await this.#judge({ base, current, proposed: now }, partial));
    const writers = current ? [event] : new Map(marks.map(({ writer }) => [writer.agentId, writer])).values();
    for (const writer of writers) parts.push(this.#judgeScope(writer, without(writer), now));
    const verdict = combinedVerdict(...parts);
    const own = withDoubts(verdict, state);
    return partial || current ? own : combinedVerdict(own, await this.#forThePerson(verdict));
  }

  /** Whether a finding may come from an edit that the user made during one of the run's commands. */
  mayBeTheUsers(finding: Violation): boolean {
    return mayBeTheUsers(finding, this.state);
  }

  /** At a person's prompt, the tests that the run has written become as binding as those of the base. */
  beginTurn(): void {
    markPrompt(this.state, this.policy);
    if (this.state.withUnexplained?.isJudged) this.state.withUnexplained = undefined;
  }

  /** Records the yes that a person gave at the host's prompt. */
  async approve(
    violations: readonly Approvable[],
    reason: string,
    askedAt: number = Infinity,
  ): Promise<void> {
    const { checkout, attribution } = this.#parts;
    const records = recordApprovals(checkout.root, violations, reason);
    await attribution.adopt(records);
    for (const path of records) this.state.distrusted.delete(path);
    for (const { session, agentId, startedAt, approvalsMeanwhile } of attribution.calls) {
      // One subagent can be asked while another runs a command. Otherwise that command may have sent these events.
      if (startedAt <= askedAt && (session !== this.event.session || agentId === this.event.agentId))
        approvalsMeanwhile?.push(...records);
    }
  }

  async #judge(trees: JudgedTrees, partial: boolean): Promise<Verdict> {
    const { attribution } = this.#parts;
    const { state, policy } = this;
    const judge = async (changes: ChangeSet, base: Tree, only?: SessionOptions['only']): Promise<Verdict> => {
      const options = { ...this.#options, partial, only, tools: partial ? undefined : ('run' as const) };
      return (await this.#sessionFor(changes, base).judge({ ...trees, base }, options)).explained;
    };
    const verdict = await judge(state, trees.base);
    const earlier = await judgeEarlierTests({ attribution, state, policy, ...trees, verdict }, judge);
    return earlier ? combinedVerdict(verdict, earlier) : verdict;
  }

  #sessionFor(changes: ChangeSet, base: Tree): Session {
    const { checkout, attribution, searchTranscript } = this.#parts;
    return new Session(
      checkout,
      new RunBaseline(attribution, changes, base, {
        consulted: this.state.consulted,
        distrusted: () => distrustedRecords(attribution, this.state, this.event),
        findsMoreRead: () => searchTranscript(this),
      }),
    );
  }

  /** What the run cannot be held to, and must not pass in silence either. */
  async #forThePerson({ violations }: Verdict): Promise<VerdictParts> {
    const { attribution } = this.#parts;
    const { withUnexplained: changes, wasDamaged } = this.state;
    const skipped = wasDamaged ? [DAMAGE_NOTICE] : [];
    if (!changes) return { skipped };
    const trees = { base: attribution.baseOf(changes), proposed: attribution.now };
    const { verdict } = await this.#sessionFor(changes, trees.base).judge(trees, { withoutDiff: true });
    // A run that is sent back is judged again, and the person hears nothing until then.
    changes.isJudged = violations.length === 0;
    return { skipped, warnings: unexplained(verdict.violations, violations) };
  }

  /** Holds one agent's own step to its write scope. The rest of the run's change is other agents' work. */
  #judgeScope({ agentName: agent }: Writer, base: Tree, proposed: Tree): VerdictParts {
    if (agent === undefined) return {};
    const only = ({ dependsOn }: RuleInfo): boolean => dependsOn === 'agent';
    const { policy } = this;
    const run = new RuleRun({ change: changeOf(base, proposed), policy, intent: { agent }, only });
    run.run(BUILT_IN_CHECKS);
    const listed = (rejects: boolean): Violation[] =>
      run.findings.filter((found) => found.rejects === rejects).map(({ violation }) => violation);
    return { violations: listed(true), warnings: listed(false), skipped: run.skipped };
  }
}
