import type { Checkout } from '../../engine/checkout.js';
import type { Violation } from '../../verdict/violation.js';
import type { Library } from './consulted.js';
import type { HookEvent } from './event.js';
import type { LogDetails } from './log.js';
import type { ChangeAttribution } from '../../engine/agent-runs/attribution.js';
import type { RunState } from '../../engine/agent-runs/state.js';

/** One event, with the checkout accounted for up to it. `base` and `policy` are the run's. */
export interface HookContext extends Library {
  readonly event: HookEvent;
  readonly checkout: Checkout;
  readonly attribution: ChangeAttribution;
  readonly run: RunState;
  /** In observe mode, only the person is answered. */
  readonly isObserved: boolean;
  readonly log: (details: LogDetails) => void;
}

/** The findings that have not been passed on yet. */
export function untold(told: ReadonlySet<string>, findings: readonly Violation[]): Violation[] {
  return findings.filter(({ id }) => !told.has(id));
}

export function markTold(told: Set<string>, findings: readonly Violation[]): void {
  for (const { id } of findings) told.add(id);
}
