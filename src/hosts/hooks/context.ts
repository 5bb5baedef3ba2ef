import type { AgentRun, RunSources } from '../../engine/agent-runs/agent-run.js';
import type { Violation } from '../../verdict/violation.js';
import type { HookEvent } from './event.js';
import type { LogDetails } from './log.js';
import { MOST_FINDINGS } from './wording.js';

/** What a handler knows of its event. */
export interface HookContext extends Pick<RunSources, 'locate'> {
  readonly event: HookEvent;
  readonly run: AgentRun;
  readonly root: string;
  /** Collects the answer's `judged`. */
  readonly judged: string[];
  readonly log: (details: LogDetails) => void;
}

/** Within a run, each agent has a context of its own. */
function keyOf({ agentId = '' }: HookEvent, { id }: Violation): string {
  return `${agentId} ${id}`;
}

export function isTold({ run, event }: HookContext, finding: Violation): boolean {
  return run.state.toldModel.has(keyOf(event, finding));
}

/** The findings that the agent has not heard yet. Those that fit into the `room` of a message now count as heard. */
export function takeUntold(
  context: HookContext,
  findings: readonly Violation[],
  room: number = MOST_FINDINGS,
): Violation[] {
  const untold = findings.filter((finding) => !isTold(context, finding));
  for (const finding of untold.slice(0, Math.max(0, room)))
    context.run.state.toldModel.add(keyOf(context.event, finding));
  return untold;
}

/** Forgets the findings that are gone, so that the agent hears of one that comes back. */
export function forgetMended({ run, event }: HookContext, standing: readonly Violation[]): void {
  const keys = new Set(standing.map((finding) => keyOf(event, finding)));
  for (const key of run.state.toldModel)
    if (!keys.has(key) && key.startsWith(`${event.agentId ?? ''} `)) run.state.toldModel.delete(key);
}
