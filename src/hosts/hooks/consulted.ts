import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { AgentRun } from '../../engine/agent-runs/agent-run.js';
import type { Action } from '../../engine/agent-runs/events.js';
import { objectIn, textIn, textsIn } from '../../support/record.js';
import { actionOf } from './adapters/tools.js';
import type { HookEvent } from './event.js';

/** Of a transcript that has grown by more than this, only the end is read. */
const MOST_TRANSCRIPT_BYTES = 64 * 1024 * 1024;
const MENTION = /(?:^|\s)@(?:"([^"]+\.md)"|(\S+\.md)\b(?!#))/gi;

function recordsRead(action: Action | undefined, run: AgentRun): string[] {
  return action?.kind === 'read' ? run.recordsAt(action.paths, action.lines) : [];
}

/** Notes the records that an event shows the agent: by a read, in a command's output, or in the prompt. */
export function noteConsulted(run: AgentRun, { call, prompt = '', cwd }: HookEvent): void {
  const read = recordsRead(call?.action, run);
  if (call?.failed) for (const path of read) run.state.consulted.delete(path);
  const mentioned = [...prompt.matchAll(MENTION)].map(([, quoted, bare]) =>
    resolve(cwd, quoted ?? bare ?? ''),
  );
  const seen = [
    ...(call?.failed ? [] : read),
    ...run.recordsAt(mentioned),
    ...run.recordsIn(call?.output ?? prompt),
  ];
  for (const path of seen) run.state.consulted.add(path);
}

/** Notes the records that the host's transcript shows were read, and says whether there were new ones. */
export function searchTranscript(run: AgentRun, { transcript, cwd }: HookEvent): boolean {
  const path = transcript && resolve(cwd, transcript.replace(/^~(?=\/)/, homedir()));
  if (!path || !statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  const { text, end } = tailOf(path, run.state.transcripts.get(path) ?? 0);
  run.state.transcripts.set(path, end);
  const entries = text.split('\n').map(objectIn);
  const parts = entries.flatMap(objectsIn);
  const failed = new Set(parts.filter((part) => part.is_error === true).map((part) => part.tool_use_id));
  const reads = parts.flatMap((part) => {
    const tool = textIn(part, 'name', 'toolName');
    if (!tool || (part.id !== undefined && failed.has(part.id))) return [];
    return recordsRead(actionOf(tool, part.input ?? part.args ?? part.arguments, cwd), run);
  });
  const shown = entries.flatMap((entry) => run.recordsIn(textsIn(entry).join('\n')));
  const known = run.state.consulted.size;
  for (const record of [...reads, ...shown]) run.state.consulted.add(record);
  return run.state.consulted.size > known;
}

/** Hosts nest their tool calls differently, and change how. */
function objectsIn(value: unknown): Readonly<Record<string, unknown>>[] {
  if (typeof value !== 'object' || value === null) return [];
  return [objectIn(value), ...Object.values(value).flatMap(objectsIn)];
}

/** The text from an offset on, and where its last whole line ends. */
export function tailOf(path: string, offset: number): { text: string; end: number } {
  const file = openSync(path, 'r');
  try {
    const { size } = fstatSync(file);
    const start = Math.max(offset > size ? 0 : offset, size - MOST_TRANSCRIPT_BYTES);
    const buffer = Buffer.alloc(size - start);
    const bytes = buffer.subarray(0, readSync(file, buffer, 0, buffer.length, start));
    return { text: bytes.toString(), end: start + bytes.lastIndexOf('\n') + 1 };
  } finally {
    closeSync(file);
  }
}
