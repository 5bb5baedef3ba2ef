import { setImmediate as nextTurn } from 'node:timers/promises';
import { changeOf } from '../files/compare-trees.js';
import { withEdits } from '../files/overlay.js';
import { policyFor } from '../policy/overrides.js';
import {
  type ContextSettings,
  createContext,
  type OldTestsOutcome,
  type RuleContext,
} from '../rules/context.js';
import type { Check, CheckFinding, ProcessCheck, RuleInfo, RuleResources } from '../rules/rule.js';
import { groupBy } from '../support/collections.js';
import { messageOf } from '../support/errors.js';
import { once } from '../support/memo.js';
import {
  type AnyFinding,
  faultFormOf,
  legacyFormOf,
  type Severity,
  toViolation,
  violationId,
} from '../verdict/finding.js';
import { bumpOf, type Diff, NO_DIFF, type Skipped } from '../verdict/verdict.js';
import type { Violation } from '../verdict/violation.js';
import { MESSAGES } from './messages.js';
import type { CheckRequest } from './request.js';

/** A violation, with what its rule and the policy make of it. */
export interface ReportedFinding {
  readonly violation: Violation;
  readonly rule: RuleInfo;
  /** Its id in version 0.1.0, by which the approval records of that version name it. */
  readonly legacyId: string;
  /** Both ids, in a project where its file has this path. */
  readonly idsAt: (path: string) => string[];
  readonly rejects: boolean;
  /** Whether a later step of a refactor can mend it. */
  readonly unfinished: boolean;
  readonly ifOldTestsPass?: Severity;
  readonly isFallback?: boolean;
  readonly proof?: () => object;
}

/** Work that may have to wait for a process. Without one it never yields, so the pure functions share it. */
export type Steps<Result> = Generator<Promise<unknown>, Result, unknown>;

export interface RunSettings
  extends ContextSettings, Pick<CheckRequest, 'only' | 'onRule' | 'generatedAtBase'> {
  /** Undefined where there is neither disk nor process. */
  readonly resources?: RuleResources;
}

type AnyCheck = Pick<Check, 'rules' | 'plugin'>;

/** Counts each key, and gives how often it was seen before. */
function counter(): (...key: readonly string[]) => number {
  const counts = new Map<string, number>();
  return (...key) => {
    const count = counts.get(key.join('\0')) ?? 0;
    counts.set(key.join('\0'), count + 1);
    return count;
  };
}

/** Leaves out the fallbacks for which another finding of the same gravity stands at the same place. */
function withoutRepeats(findings: ReportedFinding[]): ReportedFinding[] {
  const placeOf = ({ violation }: ReportedFinding): string =>
    `${violation.path}:${violation.line}:${violation.column}`;
  const others = groupBy(
    findings.filter(({ isFallback }) => !isFallback),
    placeOf,
  );
  return findings.filter(
    (found) =>
      !found.isFallback || !others.get(placeOf(found))?.some(({ rejects }) => rejects || !found.rejects),
  );
}

/** Runs checks over one change under one policy, and collects what they find. No check's failure escapes it. */
export class RuleRun {
  readonly skipped: Skipped[] = [];
  readonly #findings = new Map<string, ReportedFinding>();
  readonly #failed = new Set<AnyCheck>();
  readonly #oldTests = new Map<string, OldTestsOutcome>();
  readonly #settings: RunSettings;
  readonly #context: RuleContext;

  constructor(settings: RunSettings) {
    this.#settings = settings;
    this.#context = this.#contextOf(settings);
  }

  get findings(): ReportedFinding[] {
    return withoutRepeats([...this.#findings.values()].flatMap((found) => this.#settled(found) ?? []));
  }

  run(checks: readonly Check[]): void {
    for (const check of checks.filter((candidate) => this.#rulesOn(candidate).length > 0)) {
      this.#settings.onRule?.(check.rules[0].name);
      this.#guarded(check, () => this.#record(check, check.check(this.#context)));
    }
  }

  /** Runs the checks while the processes work. Without resources, it lists what needs a process in `skipped`. */
  *runAll(checks: readonly Check[], processChecks: readonly ProcessCheck[]): Steps<void> {
    const pending = new Map<ProcessCheck, Promise<unknown>>();
    for (const check of processChecks.filter((candidate) => this.#canStart(candidate)))
      pending.set(
        check,
        this.#runProcess(check).then(() => pending.delete(check)),
      );
    for (const check of checks) {
      // A process gets its next request only when the event loop turns.
      if (pending.size > 0) yield nextTurn();
      this.run([check]);
    }
    for (const [{ rules }, done] of pending) {
      this.#settings.onRule?.(rules[0].name);
      yield done;
    }
  }

  diff(checks: readonly Check[]): Diff {
    const context = this.#context;
    const selected = checks.filter(
      (check) => !this.#failed.has(check) && check.rules.some(this.#settings.only ?? Boolean),
    );
    const diff = selected.reduce<Diff>(
      (known, check) => ({ ...known, ...this.#guarded(check, () => check.diff?.(context)) }),
      NO_DIFF,
    );
    return {
      ...diff,
      bump: bumpOf(
        diff.exports,
        context.change.files.some(({ before, after }) => before !== after),
      ),
    };
  }

  /** A finding's violation, with the details that cost too much to work out unasked. */
  proved({ violation, rule, proof }: ReportedFinding): Violation {
    return { ...violation, ...this.#guarded({ rules: [rule] }, () => proof?.()) };
  }

  /** A guess gives way to what the old tests showed. Where they fail, their own finding says more than its warning. */
  #settled(found: ReportedFinding): ReportedFinding | undefined {
    const { path, line } = found.violation;
    const outcome = found.ifOldTestsPass && this.#oldTests.get(path)?.(line);
    if (outcome === undefined) return found;
    if (found.ifOldTestsPass === 'off') return outcome === 'failed' && found.rejects ? found : undefined;
    return found.ifOldTestsPass === 'warn' && outcome === 'passed' ? { ...found, rejects: false } : found;
  }

  #contextOf(settings: ContextSettings): RuleContext {
    const skip = (skipped: Skipped): void => {
      if (this.#isOn({ name: skipped.rule ?? '' })) this.skipped.push(skipped);
    };
    return createContext(settings, skip, (path, outcome) => this.#oldTests.set(path, outcome));
  }

  readonly #contextWithGenerated = once(() => {
    const { change, policy, generatedAtBase } = this.#settings;
    if (generatedAtBase === null) {
      const reason =
        '`run.prepare` fails on the base, so code that only the new generated types break was not found.';
      this.skipped.push({ rule: 'prepare', reason });
    }
    const old = new Map(
      [...(generatedAtBase ?? [])].filter(([path, text]) => change.after.read(path) !== text),
    );
    if (old.size === 0) return this.#context;
    const next = new Map([...old.keys()].map((path) => [path, change.after.read(path) ?? null]));
    return this.#contextOf({
      ...this.#settings,
      change: changeOf(withEdits(change.before, old), withEdits(change.after, next)),
      policy: { ...policy, generated: [...(policy.generated ?? []), ...old.keys()] },
    });
  });

  #contextFor({ seesGenerated }: ProcessCheck): RuleContext {
    return seesGenerated ? this.#contextWithGenerated() : this.#context;
  }

  #canStart(check: ProcessCheck): boolean {
    const rules = this.#rulesOn(check);
    if (rules.length === 0 || !this.#guarded(check, () => check.appliesTo(this.#contextFor(check))))
      return false;
    const { resources, tools } = this.#settings;
    if (resources && (!check.runsTool || tools === 'run')) return true;
    const reason = `It needs ${check.needs}. ${resources ? 'Check without --no-run.' : 'Use openGate or prewrite check.'}`;
    for (const { name } of rules) this.skipped.push({ rule: name, reason });
    return false;
  }

  async #runProcess(check: ProcessCheck): Promise<void> {
    try {
      this.#record(
        check,
        await check.check(this.#contextFor(check), this.#settings.resources as RuleResources),
      );
    } catch (error) {
      this.#fail(check, error);
    }
  }

  #rulesOn({ rules }: AnyCheck): RuleInfo[] {
    const { only, resources } = this.#settings;
    return rules.filter(
      (rule) => this.#isOn(rule) && (only?.(rule) ?? true) && (resources !== undefined || !rule.onDiskOnly),
    );
  }

  #isOn({ name, gate, severity }: Pick<RuleInfo, 'name'> & Partial<RuleInfo>): boolean {
    const { policy } = this.#settings;
    return (
      gate === 'GATE_ERROR' ||
      (policy.severity?.[name] ?? severity) !== 'off' ||
      (policy.overrides ?? []).some((override) => (override.severity?.[name] ?? 'off') !== 'off')
    );
  }

  #severityOf(rule: RuleInfo, finding: AnyFinding): Severity {
    if (rule.gate === 'GATE_ERROR') return 'reject';
    const chosen = policyFor(this.#context.policy, finding.path).severity?.[rule.name];
    return chosen ?? finding.severity ?? rule.severity ?? 'reject';
  }

  #record(check: AnyCheck, findings: Iterable<CheckFinding>): void {
    const rules = new Map(this.#rulesOn(check).map((rule) => [rule.name, rule]));
    const [occurrenceOf, legacyOccurrenceOf] = [counter(), counter()];
    for (const finding of findings) {
      const rule = rules.get(finding.rule);
      if (!rule && !check.rules.some(({ name }) => name === finding.rule))
        throw new Error(`it reports under '${finding.rule}', which is not one of its rules.`);
      const severity = rule && this.#severityOf(rule, finding);
      if (!rule || severity === 'off') continue;
      const { path, proof } = finding;
      const [form, legacyForm] = [faultFormOf(finding), legacyFormOf(finding)];
      const occurrence = occurrenceOf(rule.name, path, form);
      const legacyOccurrence = legacyOccurrenceOf(rule.name, path, legacyForm);
      const legacyIdAt = (at: string): string => violationId(rule.name, at, legacyForm, legacyOccurrence);
      const violation = toViolation(rule, finding, occurrence);
      const unfinished = finding.unfinished ?? rule.unfinished ?? false;
      this.#findings.set(violation.id, {
        violation,
        rule,
        legacyId: legacyIdAt(path),
        idsAt: (at) => [violationId(rule.name, at, form, occurrence), legacyIdAt(at)],
        rejects: severity === 'reject',
        unfinished,
        ifOldTestsPass: finding.ifOldTestsPass ?? rule.ifOldTestsPass,
        isFallback: finding.isFallback,
        proof,
      });
    }
  }

  #guarded<Result>(check: AnyCheck, action: () => Result): Result | undefined {
    try {
      return action();
    } catch (error) {
      this.#fail(check, error);
      return undefined;
    }
  }

  #fail(check: AnyCheck, error: unknown): void {
    const { change } = this.#context;
    const rule = { name: check.rules[0].name, gate: 'GATE_ERROR' } as const;
    const cause = messageOf(error).replaceAll(`${change.after.root}/`, '');
    const message = MESSAGES.checkFailed({ rule: rule.name, plugin: check.plugin, cause });
    const violation = toViolation(rule, { path: change.files[0]?.path ?? '.', message });
    this.#failed.add(check);
    this.#findings.set(violation.id, {
      violation,
      rule,
      legacyId: violation.id,
      idsAt: () => [],
      rejects: true,
      unfinished: false,
    });
  }
}
