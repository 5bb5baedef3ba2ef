import type { YAMLError } from 'yaml';
import { statOf } from '../files/file-stats.js';
import { WriteError } from '../files/transaction.js';
import { ToolError } from '../project/tools/runner.js';
import { messageOf, PolicyError } from '../support/errors.js';
import { POLICY_PATHS } from '../support/find-root.js';
import { toViolation } from '../verdict/finding.js';
import { makeVerdict, type Verdict } from '../verdict/verdict.js';
import { MESSAGES } from './messages.js';

/** The verdict for a failure of the gate's own. A broken policy is the caller's to mend, and is thrown on. */
export function failedVerdict(root: string, error: unknown): Verdict {
  if (error instanceof PolicyError) throw error;
  const cause = messageOf(error).replaceAll(`${root}/`, '').replaceAll(root, '.');
  if (error instanceof ToolError) {
    const finding = { path: '.', message: MESSAGES.prepareFailed({ cause }) };
    return makeVerdict({ violations: [toViolation({ name: 'prepare', gate: 'GATE_ERROR' }, finding)] });
  }
  const violation =
    error instanceof WriteError
      ? toViolation(
          { name: 'write', gate: 'GATE_ERROR' },
          { path: error.path, message: MESSAGES.writeFailed({ path: error.path, cause }) },
        )
      : toViolation(
          { name: 'gate', gate: 'GATE_ERROR' },
          { path: '.', message: MESSAGES.gateFailed({ cause }) },
        );
  return makeVerdict({ violations: [violation] });
}

/** The verdict for any failure. A server has no caller to throw a broken policy at, so it explains that too. */
export function explainedFailure(root: string, error: unknown): Verdict {
  if (!(error instanceof PolicyError)) return failedVerdict(root, error);
  const start = (error.cause as Partial<YAMLError> | undefined)?.linePos?.[0];
  const finding = {
    path: POLICY_PATHS.find((path) => statOf(`${root}/${path}`)) ?? '.',
    line: start?.line,
    column: start?.col,
    message: MESSAGES.brokenPolicy({ cause: error.message }),
  };
  return makeVerdict({ violations: [toViolation({ name: 'invalid-policy', gate: 'GATE_ERROR' }, finding)] });
}
