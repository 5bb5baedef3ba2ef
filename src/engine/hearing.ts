import { policyFor } from '../policy/overrides.js';
import type { Policy } from '../policy/schema.js';
import { createContext, type RuleContext } from '../rules/context.js';
import { diffOf } from '../rules/diff.js';
import type { Intent } from '../mutation/intent.js';
import type { ProcessRule, Rule, RuleIdentity, Workshop } from '../rules/rule.js';
import { messageOf } from '../support/errors.js';
import type { Change } from '../files/change.js';
import { type Finding, type Severity, toViolation } from '../verdict/finding.js';
import { type Diff, NO_DIFF, type Skipped } from '../verdict/verdict.js';
import type { Details, Violation } from '../verdict/violation.js';

/** A violation, with what the policy makes of it. */
export interface Charge {
  readonly violation: Violation;
  readonly rejects: boolean;
  /** Whether a later step of a refactor can mend it. */
  readonly unfinished: boolean;
}

/** Runs rules over one change under one policy, and collects what they find. No rule's failure escapes it. */
export class Hearing {
  readonly skipped: Skipped[] = [];
  readonly #charges = new Map<string, Charge>();
  readonly #context: RuleContext;
  readonly #onRule: ((name: string) => void) | undefined;

  constructor(change: Change, policy: Policy, intent: Intent = {}, onRule?: (name: string) => void) {
    this.#onRule = onRule;
    this.#context = createContext(change, policy, intent, (skipped) => this.skipped.push(skipped));
  }

  get charges(): Charge[] {
    return [...this.#charges.values()];
  }

  run(rules: readonly Rule<Details>[]): void {
    for (const rule of rules.filter((candidate) => this.#isOn(candidate))) {
      this.#onRule?.(rule.name);
      this.#guarded(rule.name, () => this.#record(rule, rule.check(this.#context)));
    }
  }

  async runWithProcesses(rules: readonly ProcessRule<Details>[], workshop: Workshop): Promise<void> {
    const runs = this.#applicable(rules).map((rule) => ({
      name: rule.name,
      done: this.#runOne(rule, workshop),
    }));
    // The caller runs the synchronous rules meanwhile.
    await Promise.resolve();
    for (const { name, done } of runs) {
      this.#onRule?.(name);
      await done;
    }
  }

  /** Lists the rules that apply and cannot run here. */
  passOver(rules: readonly ProcessRule<Details>[]): void {
    for (const { name, needs } of this.#applicable(rules)) {
      this.skipped.push({ rule: name, reason: `It needs ${needs}. Use openGate or prewrite check.` });
    }
  }

  diff(): Diff {
    return this.#guarded('diff', () => diffOf(this.#context)) ?? NO_DIFF;
  }

  async #runOne(rule: ProcessRule<Details>, workshop: Workshop): Promise<void> {
    try {
      this.#record(rule, await rule.check(this.#context, workshop));
    } catch (error) {
      this.#fail(rule.name, error);
    }
  }

  #applicable(rules: readonly ProcessRule<Details>[]): ProcessRule<Details>[] {
    return rules.filter(
      (rule) => this.#isOn(rule) && this.#guarded(rule.name, () => rule.appliesTo(this.#context)),
    );
  }

  #isOn(rule: RuleIdentity): boolean {
    const { severity, overrides = [] } = this.#context.policy;
    return (
      rule.gate === 'GATE_ERROR' ||
      (severity?.[rule.name] ?? rule.severity) !== 'off' ||
      overrides.some((override) => (override.severity?.[rule.name] ?? 'off') !== 'off')
    );
  }

  #severityOf(rule: RuleIdentity, finding: Finding): Severity {
    if (rule.gate === 'GATE_ERROR') return 'reject';
    const chosen = policyFor(this.#context.policy, finding.path).severity?.[rule.name];
    return chosen ?? finding.severity ?? rule.severity ?? 'reject';
  }

  #record(rule: RuleIdentity, findings: Iterable<Finding>): void {
    const seen = new Map<string, number>();
    for (const finding of findings) {
      const severity = this.#severityOf(rule, finding);
      if (severity === 'off') continue;
      const key = `${finding.path}\0${finding.form ?? finding.error}`;
      const occurrence = seen.get(key) ?? 0;
      seen.set(key, occurrence + 1);
      const violation = toViolation(rule, finding, occurrence);
      const unfinished = finding.unfinished ?? rule.unfinished ?? false;
      this.#charges.set(violation.id, { violation, rejects: severity === 'reject', unfinished });
    }
  }

  #guarded<Result>(name: string, action: () => Result): Result | undefined {
    try {
      return action();
    } catch (error) {
      this.#fail(name, error);
      return undefined;
    }
  }

  #fail(name: string, error: unknown): void {
    const { change } = this.#context;
    const cause = messageOf(error).replaceAll(`${change.after.root}/`, '');
    this.#record({ name, gate: 'GATE_ERROR' }, [
      {
        path: change.files[0]?.path ?? '.',
        error: `The '${name}' check could not decide: ${cause}`,
        hint: 'The change is refused because it was not checked. Remove the cause, then try again.',
      },
    ]);
  }
}
