import { needsPerson } from '../../engine/rule-set.js';
import { formatBrief } from '../../verdict/output/brief.js';
import { makeVerdict, type VerdictParts } from '../../verdict/verdict.js';
import type { Violation } from '../../verdict/violation.js';

/** Within what every host passes on whole. */
const MOST_CHARACTERS = 6000;

function message(opening: string, parts: VerdictParts, ...closing: (string | false)[]): string {
  const gates = [...new Set(parts.violations?.map(({ gate }) => gate))].join(', ');
  const headline = opening + (gates && ` (${gates})`);
  return [formatBrief(makeVerdict(parts), MOST_CHARACTERS, headline), ...closing].filter(Boolean).join('\n');
}

function howToApprove(violations: readonly Violation[]): string | false {
  return (
    violations.some(needsPerson) &&
    'If this is what the user wants, tell them: only a person can approve it, with `prewrite approve ID --reason TEXT`.'
  );
}

export function denial(violations: readonly Violation[]): string {
  return message(
    'prewrite refused this write, and nothing was changed.',
    { violations },
    howToApprove(violations),
  );
}

export function question(violations: readonly Violation[]): string {
  return message('prewrite: this write needs your approval. A yes is recorded in the project.', {
    violations,
  });
}

export function caution(warnings: readonly Violation[]): string | undefined {
  if (warnings.length === 0) return undefined;
  const closing =
    'A step of a refactor may leave such things open. What is still broken will block the finish.';
  // The person may yet refuse the write, so this does not say that it is made.
  return message('prewrite has warnings about this change, which do not block it.', { warnings }, closing);
}

export function report(violations: readonly Violation[], warnings: readonly Violation[]): string {
  const opening = 'prewrite: what has changed in this run breaks the rules. See to it before you finish.';
  return message(opening, { violations, warnings }, howToApprove(violations));
}

export function sendingBack(violations: readonly Violation[], isLast: boolean): string {
  return message(
    'prewrite: the work is not finished. What has changed in this run breaks the rules.',
    { violations },
    howToApprove(violations),
    isLast && 'This is the last reminder. If you cannot repair it, say in your answer what is still wrong.',
  );
}

export function finalNotice(parts: VerdictParts, isObserved: boolean): string | undefined {
  const { violations = [], warnings = [], skipped = [] } = parts;
  if (violations.length + warnings.length + skipped.length === 0) return undefined;
  if (violations.length === 0)
    return message('prewrite: worth a look in what changed during this run.', parts);
  return isObserved
    ? message('prewrite is only observing. It would have blocked this finish.', parts)
    : message('prewrite: the agent has finished with these violations unrepaired.', parts);
}
