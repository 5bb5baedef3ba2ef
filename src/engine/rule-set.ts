import type { Policy } from '../policy/schema.js';
import { BUILT_IN_RULES, PROCESS_RULES } from '../rules/index.js';
import type { Rule } from '../rules/rule.js';
import { ArgumentError, PolicyError } from '../support/errors.js';
import { sorted } from '../support/order.js';
import { type Details, GATE_NAMES } from '../verdict/violation.js';

const BUILT_IN_NAMES = [...BUILT_IN_RULES, ...PROCESS_RULES].map((rule) => rule.name);

/** The built-in synchronous rules, then the caller's own. */
export function ruleSet(own: readonly Rule[] = []): readonly Rule<Details>[] {
  if (!Array.isArray(own)) throw new ArgumentError('`rules` must be an array.');
  const names = new Set(BUILT_IN_NAMES);
  for (const rule of own as readonly (Partial<Rule> | undefined)[]) {
    if (
      typeof rule?.name !== 'string' ||
      typeof rule.check !== 'function' ||
      !GATE_NAMES.some((gate) => gate === rule.gate)
    ) {
      throw new ArgumentError(
        `A rule needs a name, a check function and one of these gates: ${GATE_NAMES.join(', ')}.`,
      );
    }
    if (names.has(rule.name)) throw new ArgumentError(`There is already a rule named '${rule.name}'.`);
    names.add(rule.name);
  }
  return [...BUILT_IN_RULES, ...(own as readonly Rule[])];
}

/** Throws if the policy sets the severity of a rule that does not exist, which would silently do nothing. */
export function assertKnownRules(policy: Policy, rules: readonly Rule<Details>[]): void {
  const known = new Set(
    [...rules, ...PROCESS_RULES].filter(({ gate }) => gate !== 'GATE_ERROR').map(({ name }) => name),
  );
  const named = [policy, ...(policy.overrides ?? [])].flatMap(({ severity }) => Object.keys(severity ?? {}));
  const unknown = named.find((name) => !known.has(name));
  if (unknown !== undefined) {
    throw new PolicyError(
      `The policy is invalid: severity: unknown rule '${unknown}'. Allowed keys: ${sorted(known).join(', ')}.`,
    );
  }
}
