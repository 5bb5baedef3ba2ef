import { policyFor } from '../../policy/overrides.js';
import { groupBy } from '../../support/collections.js';
import { digest } from '../../support/text.js';
import { faultFormOf } from '../../verdict/finding.js';
import { asCheck, type Check, type CheckFinding, type Rule } from '../rule.js';
import { MESSAGES } from './messages.js';

/** More warnings of one rule than this mostly have one cause, such as a new linter or a renamed fixture. */
const MOST_APART = 2;

function asOne(findings: readonly CheckFinding[]): readonly CheckFinding[] {
  const [first, ...others] = findings;
  if (!first || !('message' in first) || findings.length <= MOST_APART) return findings;
  const places = [...new Set(others.map(({ path, line = 1 }) => `${path}:${line}`))];
  const message = MESSAGES.andMore({ first: first.message, count: others.length, places });
  return [{ ...first, message, form: digest(...findings.map(faultFormOf)), legacyForm: undefined }];
}

/** Makes one warning of many. What rejects, and what the policy sets a severity for, is still reported one by one. */
export function withGroupedWarnings(source: Rule | Check): Check {
  const { rules, ...own } = asCheck(source);
  return {
    rules,
    *check(context) {
      const warns = ({ rule, path, severity }: CheckFinding): boolean =>
        policyFor(context.policy, path).severity?.[rule] === undefined &&
        (severity ?? rules.find(({ name }) => name === rule)?.severity) === 'warn';
      for (const [rule, findings] of groupBy(own.check(context), (found) => warns(found) && found.rule))
        yield* rule ? asOne(findings) : findings;
    },
  };
}
