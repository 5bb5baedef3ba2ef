import type { Verdict, Violation } from 'prewrite';

const isOurs = ({ gate }: Violation) =>
  /^(UNSAFE_PATTERN|CHECKS_WEAKENED|GATE_ERROR|SYNTAX_INVALID)$/.test(gate);

/** A verdict less what the other families say, such as that a workflow is protected. */
export function ours(verdict: Verdict): Verdict {
  return {
    ...verdict,
    violations: verdict.violations.filter(isOurs),
    warnings: verdict.warnings.filter(isOurs),
  };
}
