import { messageOf, PolicyError } from '../support/errors.js';
import { WriteError } from '../files/transaction.js';
import { toViolation } from '../verdict/finding.js';
import { makeVerdict, type Verdict } from '../verdict/verdict.js';

/** The verdict for a failure of the gate's own. A broken policy is the caller's to mend, and is thrown on. */
export function failedVerdict(root: string, error: unknown): Verdict {
  if (error instanceof PolicyError) throw error;
  const cause = messageOf(error).replaceAll(`${root}/`, '').replaceAll(root, '.');
  const violation =
    error instanceof WriteError
      ? toViolation(
          { name: 'write', gate: 'GATE_ERROR' },
          {
            path: error.path,
            error: `${error.path} could not be written: ${cause}.`,
            hint: 'Nothing was written. Remove the cause, then send the same change again.',
          },
        )
      : toViolation(
          { name: 'gate', gate: 'GATE_ERROR' },
          {
            path: '.',
            error: `The gate could not decide: ${cause}`,
            hint: 'The change is refused because it was not checked. Remove the cause, then try again.',
          },
        );
  return makeVerdict({ violations: [violation] });
}
