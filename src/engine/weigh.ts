import { BUILT_IN_RULES, INVARIANT_RULES } from '../rules/index.js';
import type { GateName, Violation } from '../verdict/violation.js';
import type { Charge } from './hearing.js';

export interface Leniency {
  /** One step of a longer refactor: what a later step can mend only warns. */
  readonly partial?: boolean;
  readonly isApproved?: (id: string) => boolean;
}

/** Under these gates nothing was judged, so there is nothing that a person could approve. */
const UNAPPROVABLE: ReadonlySet<GateName> = new Set(['MUTATION_INVALID', 'GATE_ERROR']);
/** A mutation's own promises, and what would leave the gate unable to work. */
const UNAPPROVABLE_RULES: ReadonlySet<string> = new Set([
  ...INVARIANT_RULES.map(({ name }) => name).filter(
    (name) => !BUILT_IN_RULES.some((rule) => rule.name === name),
  ),
  'invalid-policy',
  'outside-root',
]);

export function isApprovable(violation: Violation): boolean {
  return !UNAPPROVABLE.has(violation.gate) && !UNAPPROVABLE_RULES.has(violation.rule);
}

/** Sorts charges into those that reject, warn or were approved. */
export function weigh(
  charges: readonly Charge[],
  { partial = false, isApproved }: Leniency = {},
): Record<'violations' | 'warnings' | 'approved', Violation[]> {
  const violations: Violation[] = [];
  const warnings: Violation[] = [];
  const approved: Violation[] = [];
  for (const { violation, rejects, unfinished } of charges) {
    if (isApprovable(violation) && isApproved?.(violation.id)) approved.push(violation);
    else if (rejects && !(partial && unfinished)) violations.push(violation);
    else warnings.push(violation);
  }
  return { violations, warnings, approved };
}
