import { digest } from '../../../support/text.js';
import type { HookEvent, ToolCall } from '../event.js';
import { isSameWriter } from './holding.js';
import type { OpenCall, TextId } from './state.js';

/** A file's time can trail the clock, and a hook starts some time after the call's end. */
const CLOCK_SLACK = 5000;

export function describeCall({ session, agentId, agentName }: HookEvent, { id, action }: ToolCall): OpenCall {
  const what =
    action.kind === 'write' ? action.paths : [action.kind === 'command' ? (action.command ?? '') : ''];
  const signature = digest(action.kind, ...what).slice(0, 16);
  return { session, agentId, agentName, id, signature, startedAt: Date.now() };
}

export function isSameCall(left: OpenCall, right: OpenCall): boolean {
  if (!isSameWriter(left, right)) return false;
  return left.id !== undefined && left.id === right.id
    ? left.signature === right.signature
    : isTwin(left, right);
}

function isTwin(left: OpenCall, right: OpenCall): boolean {
  return (left.id === undefined || right.id === undefined) && left.signature === right.signature;
}

/** The call whose end is being reported. */
export interface Ending {
  readonly call: OpenCall;
  /** For a write, the files that it names. A command may have written any. */
  readonly paths?: readonly string[];
  /** When it began to run. Until then it was waiting for the user's permission. */
  readonly ranFrom?: number;
}

export interface Suspects {
  /** Oldest first. */
  readonly open: readonly OpenCall[];
  readonly ending?: Ending;
}

export interface Evidence {
  readonly path: string;
  readonly text: TextId;
  changedAt(): number | undefined;
}

/** The call that changed a file since the last event, if any did. The surest sign decides. */
export function callBehind(change: Evidence, { open, ending }: Suspects): OpenCall | undefined {
  const expecting = open.filter(({ writes }) => writes?.has(change.path) && !writes.get(change.path)?.landed);
  const foreseen = expecting.findLast(({ writes }) => writes?.get(change.path)?.to === change.text);
  if (foreseen !== undefined) return foreseen;
  if (ending !== undefined && couldHaveMade(ending, change)) return ending.call;
  const others = (calls: readonly OpenCall[]): OpenCall[] => calls.filter((call) => call !== ending?.call);
  return others(open).findLast(({ writes }) => writes === undefined) ?? others(expecting).at(-1);
}

function couldHaveMade({ call, paths, ranFrom }: Ending, change: Evidence): boolean {
  if (paths !== undefined) return paths.includes(change.path);
  if (ranFrom === undefined) return true;
  const time = change.changedAt();
  return time === undefined || time < call.startedAt || time > ranFrom - CLOCK_SLACK;
}
