import type { AnyFinding } from '../../verdict/finding.js';
import type { RuleContext } from '../context.js';
import type { Check, RuleInfo } from '../rule.js';

/** One rule of another family, which a record's check sets to work. */
export function ruleNamed(
  checks: readonly Check[],
  name: string,
): { rule: RuleInfo; run: (context: RuleContext) => AnyFinding[] } {
  for (const check of checks) {
    const rule = check.rules.find((candidate) => candidate.name === name);
    if (rule)
      return { rule, run: (context) => [...check.check(context)].filter((found) => found.rule === name) };
  }
  throw new Error(`There is no rule '${name}'.`);
}
