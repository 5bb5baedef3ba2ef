export type HostName = 'claude' | 'codex' | 'gemini' | 'cursor' | 'copilot';

/** How a host finds `oldText` when the file does not hold it exactly. */
export type Tolerance = 'none' | 'quotes' | 'indentation';

export interface Replacement {
  readonly operation: 'replace';
  readonly path: string;
  readonly oldText: string;
  readonly newText: string;
  /** Which occurrences change. `only` fails when there are several. */
  readonly occurrences: 'only' | 'first' | 'all';
  readonly tolerance: Tolerance;
}

export interface CellEdit {
  readonly operation: 'cell';
  readonly path: string;
  readonly mode: string;
  readonly source: string;
  readonly cellId?: string;
  readonly cellType?: string;
}

/** One step of a tool call that writes. Paths are absolute. */
export type WriteStep =
  | Replacement
  | CellEdit
  | { readonly operation: 'write'; readonly path: string; readonly content: string }
  | { readonly operation: 'insert'; readonly path: string; readonly afterLine: number; readonly text: string }
  | { readonly operation: 'delete'; readonly path: string }
  | { readonly operation: 'patch'; readonly patch: string };

export interface Write {
  readonly kind: 'write';
  /** Every file that the call names. Empty when the input is too broken to tell. */
  readonly paths: readonly string[];
  readonly steps: readonly WriteStep[];
  /** Why the result cannot be known before the write. */
  readonly unpredictable?: string;
}

/** What a tool call does. A `command` may write anything, so only the disk can tell what it did. */
export type Action =
  | Write
  | { readonly kind: 'command'; readonly command?: string }
  /** `lines` is how many lines from the top it reads, where that may not be all. */
  | { readonly kind: 'read'; readonly paths: readonly string[]; readonly lines?: number }
  | { readonly kind: 'delegate'; readonly callee: string }
  | { readonly kind: 'other' };

export interface ToolCall {
  /** The host's id for the call, where it gives one. */
  readonly id?: string;
  readonly tool: string;
  readonly action: Action;
  /** After the call: whether it failed, what it showed the model, and when it began to run. */
  readonly failed?: boolean;
  readonly output?: string;
  readonly ranFrom?: number;
}

/** `idle` is a point at which none of the agent's calls is under way; `other` is an event of no interest. */
export type Moment = 'start' | 'prompt' | 'before' | 'after' | 'idle' | 'finish' | 'other';

/** Any host's event, in one form. */
export interface HookEvent {
  readonly host: HostName;
  /** The host's own name for the event. */
  readonly name: string;
  readonly moment: Moment;
  readonly session: string;
  readonly cwd: string;
  /** Other folders that the agent works in. */
  readonly workspaces?: readonly string[];
  readonly transcript?: string;
  /** Set in a subagent. */
  readonly agentId?: string;
  readonly agentName?: string;
  readonly call?: ToolCall;
  readonly prompt?: string;
  /** Whether the host would put a question to a person. */
  readonly canAsk?: boolean;
  /** Whether the host drops what a hook tells the model before a call, so that it must be said after. */
  readonly deafBeforeCalls?: boolean;
  /** At a finish: whether a hook has already sent the agent back in this turn. */
  readonly sentBack?: boolean;
}

/** An answer to any host. The empty answer lets the agent go on, and grants nothing. */
export interface Answer {
  /** Denies a call, reports on one that has run, or sends the agent back from its finish. */
  readonly objection?: string;
  /** Puts a call to the person. */
  readonly question?: string;
  readonly toModel?: string;
  readonly toPerson?: string;
}
