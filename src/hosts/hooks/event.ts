import type { AgentEvent } from '../../engine/agent-runs/events.js';

export type HostName = 'claude' | 'codex' | 'gemini' | 'cursor' | 'copilot' | 'opencode';

/** Any host's event, in one form. */
export interface HookEvent extends AgentEvent {
  readonly host: HostName;
  /** The host's own name for the event. */
  readonly name: string;

  readonly cwd: string;
  /** Where the session was started, if `cwd` follows the agent about. */
  readonly projectFolder?: string;
  /** Other folders that the agent works in. */
  readonly workspaces?: readonly string[];
  readonly transcript?: string;

  readonly prompt?: string;
  /** Whether the host would put a question to a person. */
  readonly canAsk?: boolean;
  /** Whether it may, although it runs unattended, and would record if it did. */
  readonly mayBeAttended?: boolean;
  /** Whether the host may show the person nothing that a hook says, so that the agent has to pass it on. */
  readonly hidesNotices?: boolean;
  /** The agent that started this subagent, where the host gives each subagent a session of its own. */
  readonly parent?: string;
  /** Settings files that the host is about to load, and that would stop the hooks. */
  readonly disabledBy?: readonly { readonly path: string; readonly changedAt: number }[];
  /** At a finish: whether a hook has already sent the agent back in this turn. */
  readonly sentBack?: boolean;
  /** The `judged` of the answers from the projects around this one. */
  readonly judged?: readonly string[];
  /** When the hook stops waiting for the answer, in milliseconds since 1970. */
  readonly expiresAt?: number;
}

/** An answer to any host. The empty answer lets the agent go on, and grants nothing. */
export interface Answer {
  /** Denies a call, reports on one that has run, or sends the agent back from its finish. */
  readonly objection?: string;
  /** Puts a call to the person. */
  readonly question?: string;
  readonly toModel?: string;
  readonly toPerson?: string;
  /** The faults that it deals with, which a project within this one need not report again. */
  readonly judged?: readonly string[];
}

export const STILL_CHECKING =
  'The check goes on, and its work is kept. Try again as you are, with no change.';
