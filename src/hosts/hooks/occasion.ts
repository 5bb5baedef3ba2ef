import type { Checkout } from '../../gate/checkout.js';
import type { Violation } from '../../verdict/violation.js';
import type { Library } from './consulted.js';
import type { HookEvent } from './event.js';
import type { Happening } from './log.js';
import type { Ledger } from './runs/ledger.js';
import type { Run } from './runs/state.js';

/** One event, with the checkout accounted for up to it. `base` and `policy` are the run's. */
export interface Occasion extends Library {
  readonly event: HookEvent;
  readonly checkout: Checkout;
  readonly ledger: Ledger;
  readonly run: Run;
  /** In observe mode, only the person is answered. */
  readonly isObserved: boolean;
  readonly log: (happening: Happening) => void;
}

/** The findings that have not been passed on yet. */
export function untold(told: ReadonlySet<string>, findings: readonly Violation[]): Violation[] {
  return findings.filter(({ id }) => !told.has(id));
}

export function markTold(told: Set<string>, findings: readonly Violation[]): void {
  for (const { id } of findings) told.add(id);
}
