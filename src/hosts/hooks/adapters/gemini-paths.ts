// Gemini CLI tidies the path that the model gives, and shows a hook the untidied one.
import { existsSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { objectIn, textIn } from '../../../support/record.js';
import { realPathOf } from '../route.js';
import type { Payload } from './adapter.js';

/** `@src/a.ts` means `src/a.ts`, unless there is a folder `@src`. */
function withoutMention(path: string, cwd: string): string {
  const [first = ''] = path.split(/[\\/]/);
  const isLiteral = existsSync(resolve(cwd, first === '@' ? path : first));
  return isLiteral ? path : path.replace(/^@[\\/]*(?=[^\\/])/, '');
}

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** In plan mode, which no event tells of, a bare name is that of a plan in the session's own folder. */
function planAt(given: string, payload: Payload): string | undefined {
  const [transcript, session] = [textIn(payload, 'transcript_path'), textIn(payload, 'session_id')];
  if (!transcript || !session || isAbsolute(given)) return undefined;
  const plan = join(dirname(transcript), '..', session, 'plans', basename(given));
  return existsSync(plan) ? plan : undefined;
}

/** The payload, with the path of the file that the tool will use, or has used. */
export function withActualPath(payload: Payload): Payload {
  const input = objectIn(payload.tool_input);
  const given = textIn(input, 'file_path')?.replaceAll('\0', '');
  if (!given || !/^(write_file|replace|read_file)$/.test(textIn(payload, 'tool_name') ?? '')) return payload;
  const cwd = textIn(payload, 'cwd') || process.cwd();
  let path = decoded(resolve(cwd, withoutMention(given, cwd)));
  if (input.old_string && !existsSync(path)) path = planAt(given, payload) ?? path;
  const written = textIn(objectIn(objectIn(payload.tool_response).returnDisplay), 'filePath');
  if (written !== undefined && written !== realPathOf(path)) path = written;
  return { ...payload, tool_input: { ...input, file_path: path } };
}
