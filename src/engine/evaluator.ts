import type { Change } from '../files/change.js';
import { changeOf } from '../files/compare-trees.js';
import type { History } from '../files/history.js';
import { withEdits } from '../files/overlay.js';
import type { Policy } from '../policy/schema.js';
import { INVARIANT_CHECKS, PROCESS_CHECKS } from '../rules/index.js';
import type { Check, RuleResources } from '../rules/rule.js';
import { groupBy } from '../support/collections.js';
import { withoutSecrets } from '../support/secrets/mask.js';
import { forgetOldProposals } from '../syntax/parse.js';
import { makeVerdict, type Verdict } from '../verdict/verdict.js';
import type { Violation } from '../verdict/violation.js';
import { Approvals, isApprovable, type Rerun } from './approvals/approvals.js';
import { type Governance, governanceOf, pluginsNamedBy } from './governance.js';
import { maskedOutcome } from './masking.js';
import { type Plugin, type PluginLoader, unavailablePlugin } from './plugins.js';
import { Preexisting } from './preexisting.js';
import type { CheckRequest, Outcome } from './request.js';
import { type ReportedFinding, RuleRun, type Steps } from './rule-run.js';

export interface EvaluatorSettings {
  /** The caller's policy, which takes the place of the project's. */
  readonly policy: Policy | undefined;
  /** The built-in checks and the caller's own. */
  readonly checks: readonly Check[];
  /** Undefined where there is neither disk nor process. */
  readonly resources?: RuleResources;
  /** Undefined where no plugin can be run. */
  readonly plugins?: PluginLoader;
  /** Undefined where git does not keep the project. */
  readonly history?: History;
}

/** A model reads no more proofs than this, and each one costs a compile. */
const FEW_PROOFS = 3;

/** The one way from a request to a verdict. It throws only a `PolicyError`, and its calls must not overlap. */
export class Evaluator {
  readonly #settings: EvaluatorSettings;
  readonly #preexisting: Preexisting;

  constructor(settings: EvaluatorSettings) {
    this.#settings = settings;
    this.#preexisting = new Preexisting(settings.resources);
  }

  evaluate(request: CheckRequest): Promise<Outcome> {
    return complete(this.#evaluate(request));
  }

  /** For an evaluator with neither resources nor plugins, which has nothing to wait for. */
  evaluateNow(request: CheckRequest): Outcome {
    const step = this.#evaluate(request).next();
    if (!step.done) throw new TypeError('This evaluation has to wait for a process.');
    return step.value;
  }

  /** What a verdict on the request would go by. */
  governance(request: CheckRequest): Promise<Governance> {
    const change = changeOf(request.base, request.proposed);
    return complete(this.#govern(change, request, new Approvals(change, request, this.#settings.history)));
  }

  *#govern(change: Change, request: CheckRequest, approvals: Approvals): Steps<Governance> {
    const { policy: given, checks, plugins: loader } = this.#settings;
    const names = pluginsNamedBy(given, change.before);
    const plugins = (
      loader && names.length > 0 ? yield loader.load(names, change) : names.map(unavailablePlugin)
    ) as Plugin[];
    const governance = governanceOf(change, {
      given,
      checks,
      plugins,
      isApproved: (file) => approvals.coversFile(file),
      isCommit: request.isCommit,
    });
    return { ...governance, policy: request.amendPolicy?.(governance.policy) ?? governance.policy };
  }

  *#evaluate(request: CheckRequest): Steps<Outcome> {
    forgetOldProposals();
    const { base, proposed, current = base, intent, only, onRule, packageName } = request;
    const change = request.change ?? changeOf(base, proposed);
    const approvals = new Approvals(change, request, this.#settings.history);
    const governance = yield* this.#govern(change, request, approvals);
    const { policy, policyEvent, checks } = governance;
    const { resources } = this.#settings;
    const run = new RuleRun({
      change,
      previous: request.current,
      generatedAtBase: request.generatedAtBase,
      policy,
      policyEvent,
      intent,
      packageName,
      history: this.#settings.history,
      only,
      onRule,
      resources,
      tools: resources ? request.tools : 'skip',
      partial: request.partial,
    });
    yield* run.runAll(checks, PROCESS_CHECKS);
    const diff = request.withoutDiff ? undefined : run.diff(checks);

    const { approved, unapproved } = yield* approvals.sort(run.findings, this.#rerun(request, governance));
    const groups = groupBy(unapproved, (found) => effectOf(found, request));
    const rejecting = groups.get('reject') ?? [];
    const old = yield* this.#preexisting.among(rejecting, request, governance);
    const unreadable = [...old].filter(
      ({ rule, violation: { path } }) => rule.meansUnreadable && base.read(path) !== current.read(path),
    );
    if (unreadable.length > 0)
      return yield* this.#evaluateBeside(
        unreadable.map(({ violation }) => withoutSecrets(violation, [current.read(violation.path)])),
        request,
      );

    const fresh = rejecting.filter((found) => !old.has(found));
    const proofs = new Map(
      provable([...approved, ...unapproved], fresh, request, policy).map((found) => [
        found,
        run.proved(found),
      ]),
    );
    const invariants = runInvariants(change, request, policy);
    const breakage = breakageIn(governance, request);
    const verdictWith = (withProofs: boolean): Verdict => {
      const listed = (findings: readonly ReportedFinding[] = []): Violation[] =>
        findings.map((found) => (withProofs && proofs.get(found)) || found.violation);
      // A proof can fail too.
      const failures = run.findings.filter(
        (found) => found.rule.gate === 'GATE_ERROR' && !rejecting.includes(found),
      );
      return makeVerdict({
        violations: [
          ...breakage.violations,
          ...listed([...fresh, ...failures, ...(invariants?.findings ?? [])]),
        ],
        warnings: [...breakage.warnings, ...listed([...(groups.get('warn') ?? []), ...old])],
        approved: listed(approved),
        skipped: [...run.skipped, ...(invariants?.skipped ?? [])],
        diff,
      });
    };
    const provesAll = wantsAllProofs(request, policy);
    const verdict = verdictWith(provesAll);
    const outcome = {
      verdict,
      explained: provesAll || proofs.size === 0 ? verdict : verdictWith(true),
      proposed,
      approvable: run.findings.filter(isApprovable).map(({ violation }) => violation),
    };
    return maskedOutcome(outcome, change);
  }

  #rerun({ intent }: CheckRequest, { policy, checks }: Governance): Rerun {
    const { resources } = this.#settings;
    return function* (rule, before, after) {
      const change = changeOf(before, after);
      const run = new RuleRun({ change, policy, intent, resources, only: ({ name }) => name === rule });
      yield* run.runAll(checks, PROCESS_CHECKS);
      return run.findings;
    };
  }

  /** A newly unreadable file stops the type check. As part of the base it hides nothing else. */
  *#evaluateBeside(unreadable: readonly Violation[], request: CheckRequest): Steps<Outcome> {
    const edits = new Map(unreadable.map(({ path }) => [path, request.current?.read(path) ?? null]));
    const outcome = yield* this.#evaluate({ ...request, base: withEdits(request.base, edits) });
    const noted = (verdict: Verdict): Verdict =>
      makeVerdict({ ...verdict, warnings: [...verdict.warnings, ...unreadable] });
    return { ...outcome, verdict: noted(outcome.verdict), explained: noted(outcome.explained) };
  }
}

async function complete<Result>(steps: Steps<Result>): Promise<Result> {
  let step = steps.next();
  while (!step.done) step = steps.next(await step.value);
  return step.value;
}

function effectOf(found: ReportedFinding, { partial }: CheckRequest): 'reject' | 'warn' {
  return found.rejects && !(partial && found.unfinished) ? 'reject' : 'warn';
}

function wantsAllProofs({ explain }: CheckRequest, policy: Policy): boolean {
  return explain === true || policy.api?.witnesses === true;
}

function provable(
  all: readonly ReportedFinding[],
  rejecting: readonly ReportedFinding[],
  request: CheckRequest,
  policy: Policy,
): ReportedFinding[] {
  if (wantsAllProofs(request, policy)) return all.filter(({ proof }) => proof);
  const breaks = rejecting.filter(({ proof }) => proof);
  return request.explain === 'few' && breaks.length <= FEW_PROOFS ? breaks : [];
}

/** A policy that was broken before this step, and that the step leaves alone, is not the step's fault. */
function breakageIn(
  { breakage }: Governance,
  { current, proposed, only }: CheckRequest,
): Record<'violations' | 'warnings', Violation[]> {
  const all = breakage && !only ? [breakage] : [];
  const isOld = breakage && current && current.read(breakage.path) === proposed.read(breakage.path);
  return isOld ? { violations: [], warnings: all } : { violations: all, warnings: [] };
}

/** Holds a step to its own promises, under a policy that has lost all that could soften them. */
function runInvariants(
  whole: Change,
  { base, current = base, proposed, intent }: CheckRequest,
  policy: Policy,
): RuleRun | undefined {
  if (!intent?.invariants?.length) return undefined;
  const change = current === base ? whole : changeOf(current, proposed);
  const run = new RuleRun({
    change,
    policy: { ...policy, severity: {}, overrides: [], generated: [] },
    intent,
  });
  run.run(INVARIANT_CHECKS);
  return run;
}
