import { digest } from '../../support/text.js';
import type { AgentEvent, ToolCall } from './events.js';
import { isSameWriter } from './run-files.js';
import type { OpenCall, TextId } from './state.js';
import type { Store } from './store.js';

/** A file's time can trail the clock, and a hook starts some time after the call's end. */
export const CLOCK_SLACK = 5000;
/** Past these, an open call belongs to a host that has gone. */
export const LONGEST_CALL = 24 * 60 * 60 * 1000;
const MOST_OPEN_CALLS = 200;
const DOCUMENT = 'calls';

export function loadCalls(store: Store): OpenCall[] {
  const calls = store.load<OpenCall[]>(DOCUMENT, Array.isArray) ?? [];
  return calls.filter(({ startedAt }) => Date.now() - startedAt < LONGEST_CALL).slice(-MOST_OPEN_CALLS);
}

export function saveCalls(store: Store, calls: readonly OpenCall[]): void {
  store.save(DOCUMENT, calls);
}

export function describeCall(
  { session, agentId, agentName }: AgentEvent,
  { id, action }: ToolCall,
): OpenCall {
  const what =
    action.kind === 'write' ? action.paths : [action.kind === 'command' ? (action.command ?? '') : ''];
  const signature = digest(action.kind, ...what).slice(0, 16);
  const mayApprove = action.kind === 'command' && /(prewrite|bin\.js)\S*\s+approve\b/.test(what.join());
  const input = action.kind === 'write' ? digest(JSON.stringify(action.steps)).slice(0, 16) : undefined;
  return { session, agentId, agentName, id, signature, input, startedAt: Date.now(), mayApprove };
}

/** Whether a call that is about to be made takes the place of an open one: it was sent twice, or is a retry. */
export function replaces(call: OpenCall, open: OpenCall): boolean {
  const mayBeSame = call.id === undefined || open.id === undefined || call.id === open.id;
  return (
    mayBeSame && isSameWriter(call, open) && call.signature === open.signature && call.input === open.input
  );
}

/** The open call that has ended. An id may be missing, and another hook may have rewritten a command. */
export function findEnded(
  calls: readonly OpenCall[],
  reported: OpenCall,
  isWrite: boolean,
): OpenCall | undefined {
  const own = calls.filter((open) => isSameWriter(open, reported));
  return (
    own.find((open) => replaces(reported, open)) ??
    own.find(({ id, writes }) => isWrite === Boolean(writes) && id !== undefined && id === reported.id) ??
    own.findLast(({ signature }) => signature === reported.signature)
  );
}

/** The call whose end is being reported. */
export interface Ending {
  readonly call: OpenCall;
  /** For a write, the files that it names. A command may have written any. */
  readonly paths?: readonly string[];
  readonly command?: string;
  /** When it began to run. Until then it was waiting for the user's permission. */
  readonly ranFrom?: number;
}

/** Whether a call says that it writes a file. Any other change during a command may be the user's. */
export function plainlyWrites({ paths, command = '' }: Ending, path: string): boolean {
  if (paths) return paths.includes(path);
  return (command.match(/('[^']*'|"[^"]*"|[^;&|\n])+/g) ?? []).some((part) => {
    const editsAll = /^\s*((git )?(mv|rm)|tee|(sed|perl)( .*)? -\w*i)\b/.test(part);
    const targets = editsAll
      ? part
      : (/>\s*([^\s>]+)\s*$|>\s*(\S+)\s*<</.exec(part)?.slice(1).join(' ') ?? '');
    return targets.split(/[\s'"]+/).some((word) => `/${word}`.endsWith(`/${path}`));
  });
}

export interface CandidateCalls {
  /** Oldest first. */
  readonly open: readonly OpenCall[];
  readonly ending?: Ending;
}

export interface SeenChange {
  readonly path: string;
  readonly text: TextId;
  changedAt(): number | undefined;
}

/** The call that changed a file since the last event, if any did. The surest sign decides. */
export function callBehind(change: SeenChange, { open, ending }: CandidateCalls): OpenCall | undefined {
  const expecting = open.filter(({ writes }) => writes?.has(change.path) && !writes.get(change.path)?.landed);
  const foreseen = expecting.findLast(({ writes }) => writes?.get(change.path)?.to === change.text);
  if (foreseen !== undefined) return foreseen;
  if (ending !== undefined && couldHaveMade(ending, change)) return ending.call;
  const others = (calls: readonly OpenCall[]): OpenCall[] => calls.filter((call) => call !== ending?.call);
  return others(open).findLast(({ writes }) => writes === undefined) ?? others(expecting).at(-1);
}

function couldHaveMade({ call, paths, ranFrom }: Ending, change: SeenChange): boolean {
  if (paths !== undefined) return paths.includes(change.path);
  if (ranFrom === undefined) return true;
  const time = change.changedAt();
  return time === undefined || time < call.startedAt || time > ranFrom - CLOCK_SLACK;
}
