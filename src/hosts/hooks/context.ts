import type { AgentRun, RunSources } from '../../engine/agent-runs/agent-run.js';
import type { Violation } from '../../verdict/violation.js';
import type { HookEvent } from './event.js';
import type { LogDetails } from './log.js';

/** What a handler knows of its event. */
export interface HookContext extends Pick<RunSources, 'locate'> {
  readonly event: HookEvent;
  readonly run: AgentRun;
  readonly root: string;
  readonly log: (details: LogDetails) => void;
}

/** The findings that have not been passed on yet. */
export function untold(told: ReadonlySet<string>, findings: readonly Violation[]): Violation[] {
  return findings.filter(({ id }) => !told.has(id));
}

export function markTold(told: Set<string>, findings: readonly Violation[]): void {
  for (const { id } of findings) told.add(id);
}
