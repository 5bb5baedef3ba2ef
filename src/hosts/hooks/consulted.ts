import { closeSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Locate } from '../../mutation/draft.js';
import type { Policy } from '../../policy/schema.js';
import { recordAt, recordsShownIn } from '../../decisions/consulted.js';
import type { Tree } from '../../files/tree.js';
import { textsIn } from './adapters/common.js';
import { actionOf, objectIn, textIn } from './adapters/tools.js';
import type { Action, HookEvent } from './event.js';
import type { RunState } from '../../engine/agent-runs/state.js';

/** Where decision records are, and how a host's path becomes one of theirs. */
export interface Library {
  readonly base: Tree;
  readonly policy: Policy;
  readonly locate: Locate;
}

/** Of a transcript that has grown by more than this, only the end is read. */
const MOST_TRANSCRIPT_BYTES = 64 * 1024 * 1024;
const MENTION = /(?:^|\s)@(?:"([^"]+\.md)"|(\S+\.md)\b(?!#))/gi;

function recordsAt(paths: readonly string[], { base, policy, locate }: Library, lines = Infinity): string[] {
  return paths
    .flatMap((path) => recordAt(base, policy, locate(path) ?? '') ?? [])
    .filter((record) => record.text.trimEnd().split('\n').length <= lines)
    .map((record) => record.path);
}

function recordsRead(action: Action | undefined, library: Library): string[] {
  return action?.kind === 'read' ? recordsAt(action.paths, library, action.lines) : [];
}

function recordsIn(text: string | undefined, { base, policy }: Library): string[] {
  return text ? recordsShownIn(base, policy, text).map((record) => record.path) : [];
}

/** Notes the records that an event shows the agent: by a read, in a command's output, or in the prompt. */
export function noteConsulted(run: RunState, { call, prompt = '', cwd }: HookEvent, library: Library): void {
  const read = recordsRead(call?.action, library);
  if (call?.failed) for (const path of read) run.consulted.delete(path);
  const mentioned = [...prompt.matchAll(MENTION)].map(([, quoted, bare]) =>
    resolve(cwd, quoted ?? bare ?? ''),
  );
  const seen = [
    ...(call?.failed ? [] : read),
    ...recordsAt(mentioned, library),
    ...recordsIn(call?.output ?? prompt, library),
  ];
  for (const path of seen) run.consulted.add(path);
}

/** Notes the records that the host's transcript shows were read, and says whether there were new ones. */
export function searchTranscript(run: RunState, { transcript, cwd }: HookEvent, library: Library): boolean {
  const path = transcript && resolve(cwd, transcript.replace(/^~(?=\/)/, homedir()));
  if (!path || !statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  const { text, end } = tailOf(path, run.transcripts.get(path) ?? 0);
  run.transcripts.set(path, end);
  const entries = text.split('\n').map(objectIn);
  const parts = entries.flatMap(objectsIn);
  const failed = new Set(parts.filter((part) => part.is_error === true).map((part) => part.tool_use_id));
  const reads = parts.flatMap((part) => {
    const tool = textIn(part, 'name', 'toolName');
    if (!tool || (part.id !== undefined && failed.has(part.id))) return [];
    return recordsRead(actionOf(tool, part.input ?? part.args ?? part.arguments, cwd), library);
  });
  const shown = entries.flatMap((entry) => recordsIn(textsIn(entry).join('\n'), library));
  const known = run.consulted.size;
  for (const record of [...reads, ...shown]) run.consulted.add(record);
  return run.consulted.size > known;
}

/** Hosts nest their tool calls differently, and change how. */
function objectsIn(value: unknown): Readonly<Record<string, unknown>>[] {
  if (typeof value !== 'object' || value === null) return [];
  return [objectIn(value), ...Object.values(value).flatMap(objectsIn)];
}

/** The text from an offset on, and where its last whole line ends. */
function tailOf(path: string, offset: number): { text: string; end: number } {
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
