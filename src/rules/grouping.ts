import { policyFor } from '../policy/overrides.js';
import { groupBy } from '../support/collections.js';
import { digest } from '../support/text.js';
import { abridgedList } from '../support/words.js';
import { faultFormOf } from '../verdict/finding.js';
import { defineMessages, type Message } from '../verdict/message.js';
import { asCheck, type Check, type CheckFinding, type Rule } from './rule.js';

/** More warnings of one rule than this mostly have one cause, such as a new linter or a renamed fixture. */
const MOST_APART = 2;

const MESSAGES = defineMessages({
  andMore: ({ first, count, places }: { first: Message; count: number; places: readonly string[] }) => ({
    error: `${first.text().error} (${count} more like it: ${abridgedList(places, 5)})`,
    hint: first.text().hint,
  }),
});

function asOne(findings: readonly CheckFinding[]): readonly CheckFinding[] {
  const [first, ...others] = findings;
  if (!first || !('message' in first) || others.length === 0) return findings;
  const places = [...new Set(others.map(({ path, line = 1 }) => `${path}:${line}`))];
  const message = MESSAGES.andMore({ first: first.message, count: others.length, places });
  return [{ ...first, message, form: digest(...findings.map(faultFormOf)), legacyForm: undefined }];
}

/** Makes one warning of many. What rejects, and what the policy sets a severity for, is still reported one by one. */
export function withGroupedWarnings(source: Rule | Check): Check {
  const own = asCheck(source);
  return {
    ...own,
    *check(context) {
      const keyOf = ({ rule, path, severity, group = '' }: CheckFinding): string | false =>
        policyFor(context.policy, path).severity?.[rule] === undefined &&
        (severity ?? own.rules.find(({ name }) => name === rule)?.severity) === 'warn' &&
        `${rule} ${group}`;
      for (const [key, findings] of groupBy(own.check(context), keyOf))
        yield* key && (findings[0]?.group !== undefined || findings.length > MOST_APART)
          ? asOne(findings)
          : findings;
    },
  };
}
