import { z } from 'zod';
import type { Policy } from '../policy/schema.js';
import { BUILT_IN_CHECKS, INVARIANT_CHECKS, PROCESS_CHECKS } from '../rules/index.js';
import { asCheck, type Check, type Rule } from '../rules/rule.js';
import { ArgumentError, PolicyError } from '../support/errors.js';
import { sorted } from '../support/order.js';
import { validate } from '../support/validate.js';
import { wordingOf } from '../verdict/finding.js';
import { GATE_NAMES, type Violation } from '../verdict/violation.js';

const ALL_BUILT_IN = [...BUILT_IN_CHECKS, ...PROCESS_CHECKS, ...INVARIANT_CHECKS].flatMap(
  ({ rules }) => rules,
);
const BUILT_IN_BY_NAME = new Map(ALL_BUILT_IN.toReversed().map((rule) => [rule.name, rule]));

const ruleSchema = z.looseObject({
  name: z.string().min(1),
  gate: z.enum(GATE_NAMES),
  severity: z.enum(['reject', 'warn', 'off']).optional(),
});
const withCheck = { check: z.custom((value) => typeof value === 'function') };
const sourceSchema = z.union([
  ruleSchema.extend(withCheck),
  z.looseObject({ rules: z.array(ruleSchema).min(1), ...withCheck }),
]);

const findingSchema = z.looseObject({
  path: z.string(),
  line: z.int().min(1).optional(),
  column: z.int().min(1).optional(),
  error: z.string(),
  hint: z.string(),
  form: z.string().optional(),
  severity: z.enum(['reject', 'warn']).optional(),
});

/** A team's check, whose findings no compiler may have seen. */
function validated(source: Rule | Check, plugin: string | undefined): Check {
  const own = asCheck(source);
  return {
    rules: own.rules,
    plugin,
    *check(context) {
      for (const finding of own.check(context)) {
        const worded = 'error' in finding || 'message' in finding ? wordingOf(finding) : {};
        validate(
          findingSchema,
          { ...finding, ...worded },
          (mistakes) => new Error(`one of its findings is malformed: ${mistakes}.`),
        );
        yield finding;
      }
    },
  };
}

/** A team's own rules as checks. Throws an `ArgumentError` for one that is malformed, or whose name is taken. */
export function ownChecks(sources: unknown, earlier: readonly Check[], plugin?: string): Check[] {
  if (!Array.isArray(sources)) throw new ArgumentError('`rules` must be an array.');
  const names = new Set([
    ...BUILT_IN_BY_NAME.keys(),
    ...earlier.flatMap(({ rules }) => rules.map(({ name }) => name)),
  ]);
  return sources.map((source: unknown) => {
    if (!sourceSchema.safeParse(source).success)
      throw new ArgumentError(
        `A rule needs a name, a check function and one of these gates: ${GATE_NAMES.join(', ')}.`,
      );
    const check = validated(source as Rule | Check, plugin);
    for (const { name } of check.rules) {
      if (names.has(name)) throw new ArgumentError(`There is already a rule named '${name}'.`);
      names.add(name);
    }
    return check;
  });
}

/** The built-in synchronous checks, then the caller's own. */
export function checksWith(own: unknown = []): readonly Check[] {
  return [...BUILT_IN_CHECKS, ...ownChecks(own, [])];
}

/** Throws if the policy sets the severity of a rule that does not exist, which would silently do nothing. */
export function assertKnownRules(policy: Policy, checks: readonly Check[]): void {
  const named = [policy, ...(policy.overrides ?? [])].flatMap(({ severity }) => Object.keys(severity ?? {}));
  if (named.length === 0) return;
  const rules = [...checks, ...PROCESS_CHECKS].flatMap((check) => check.rules);
  const known = new Set(rules.filter(({ gate }) => gate !== 'GATE_ERROR').map(({ name }) => name));
  const unknown = named.find((name) => !known.has(name));
  if (unknown !== undefined) {
    throw new PolicyError(
      `The policy is invalid: severity: unknown rule '${unknown}'. Allowed keys: ${sorted(known).join(', ')}.`,
    );
  }
}

/** Whether a violation may be just what the person wants, so that it is theirs to decide. */
export function needsPerson({ gate, rule }: Violation): boolean {
  if (gate === 'GATE_ERROR') return false;
  return (
    gate === 'SIGNATURE_CHANGED' ||
    gate === 'PROTECTED_PATH' ||
    BUILT_IN_BY_NAME.get(rule)?.needsPerson === true
  );
}

/** Whether a finding could go once more is known about what the writer has read. */
export function dependsOnReading({ rule }: Violation): boolean {
  return BUILT_IN_BY_NAME.get(rule)?.dependsOn === 'consulted';
}
