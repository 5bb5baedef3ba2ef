import type { Change } from '../files/change.js';
import { withoutSecrets } from '../support/secrets/mask.js';
import { makeVerdict, type Verdict } from '../verdict/verdict.js';
import type { Outcome } from './request.js';

/** The files whose text a verdict may quote. A finding in one file may quote any that changed. */
function quotedPaths(
  { violations, warnings, approved = [], skipped, diff }: Verdict,
  change: Change,
): string[] {
  const findings = [...violations, ...warnings, ...approved];
  const quoting = [...findings, ...skipped, ...diff.exports, ...diff.imports];
  return [...quoting, ...(findings.length > 0 ? change.files : [])].flatMap(({ path }) => path ?? []);
}

/** Masks credentials in whatever any rule quotes, also where the rule that looks for them is off. */
export function maskedOutcome(outcome: Outcome, change: Change): Outcome {
  const { verdict, explained, approvable } = outcome;
  const paths = [...new Set(quotedPaths(verdict, change))];
  const sources = new Set(paths.flatMap((path) => [change.before.read(path), change.after.read(path)]));
  const plain = { verdict, explained, approvable };
  const masked = withoutSecrets(plain, sources);
  if (masked === plain) return outcome;
  return {
    ...outcome,
    ...masked,
    verdict: makeVerdict(masked.verdict),
    explained: makeVerdict(masked.explained),
  };
}
