import type { YAMLError } from 'yaml';
import { failedVerdict } from '../../engine/failure.js';
import { POLICY_PATHS } from '../../policy/load.js';
import { PolicyError } from '../../support/errors.js';
import { statOf } from '../../files/file-stats.js';
import { toViolation } from '../../verdict/finding.js';
import { makeVerdict, type Verdict } from '../../verdict/verdict.js';

/** The verdict for any failure. A server has no caller to throw a broken policy at, so it explains that too. */
export function explainedFailure(root: string, error: unknown): Verdict {
  if (!(error instanceof PolicyError)) return failedVerdict(root, error);
  const start = (error.cause as Partial<YAMLError> | undefined)?.linePos?.[0];
  const violation = toViolation(
    { name: 'invalid-policy', gate: 'GATE_ERROR' },
    {
      path: POLICY_PATHS.find((path) => statOf(`${root}/${path}`)) ?? '.',
      line: start?.line,
      column: start?.col,
      error: error.message,
      hint: 'Correct the policy first. While it is broken, only a change that repairs it can be judged.',
    },
  );
  return makeVerdict({ violations: [violation] });
}
