import type { Write } from '../../mutation/host-edits/steps.js';
import type { Writer } from './state.js';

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
  /** After a command: whether it goes on in the background. */
  readonly continues?: boolean;
}

/** `idle` is a point at which none of the agent's calls is under way; `other` is an event of no interest. */
export type Moment = 'start' | 'prompt' | 'before' | 'after' | 'idle' | 'finish' | 'other';

/** What an agent's host reports, as far as it tells who changed what. */
export interface AgentEvent extends Writer {
  readonly moment: Moment;
  readonly call?: ToolCall;
  /** For a prompt: the host wrote it, and not the person. */
  readonly isAutomatic?: boolean;
}
