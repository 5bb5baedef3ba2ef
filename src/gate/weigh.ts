import type { VerdictParts } from '../verdict/verdict.js';
import type { GateName, Violation } from '../verdict/violation.js';
import type { Charge } from './hearing.js';

export interface Leniency {
  /** One step of a longer refactor: what a later step can mend only warns. */
  readonly partial?: boolean;
  readonly approvedIds?: ReadonlySet<string>;
}

/** Under these gates nothing was judged, so there is nothing that a person could approve. */
const UNAPPROVABLE: ReadonlySet<GateName> = new Set(['MUTATION_INVALID', 'GATE_ERROR']);

export function isApprovable(violation: Violation): boolean {
  return !UNAPPROVABLE.has(violation.gate);
}

/** Sorts charges into those that reject, warn or were approved. */
export function weigh(
  charges: readonly Charge[],
  { partial = false, approvedIds }: Leniency = {},
): VerdictParts {
  const violations: Violation[] = [];
  const warnings: Violation[] = [];
  const approved: Violation[] = [];
  for (const { violation, rejects, unfinished } of charges) {
    if (approvedIds?.has(violation.id) && isApprovable(violation)) approved.push(violation);
    else if (rejects && !(partial && unfinished)) violations.push(violation);
    else warnings.push(violation);
  }
  return { violations, warnings, approved };
}
