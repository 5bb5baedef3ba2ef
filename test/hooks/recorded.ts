import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { REPOSITORY } from '../support/project.js';
import type { Facts } from './dialects.js';

/** The events of a session of a real host, which `RECORD=1 npm run test:hosts` saved. Its project is `/project`. */
export function recording(name: string, root = '/project'): any[] {
  return readFileSync(join(REPOSITORY, `fixtures/hosts/${name}.jsonl`), 'utf8')
    .replaceAll('"/project', `"${root}`)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** Copilot names no event. */
function nameOf(event: object): string {
  const signs = {
    toolResult: 'postToolUse',
    toolName: 'preToolUse',
    source: 'sessionStart',
    prompt: 'userPromptSubmitted',
    stopReason: 'agentStop',
  };
  return Object.entries(signs).find(([field]) => field in event)?.[1] ?? '';
}

/** In the recordings, the first command printed this, and the first write was to this file. */
const [OUTPUT, WRITTEN] = ['create table orders;', '/project/src/rate.ts'];

/** Makes a host's events from its recorded ones, with a test's own values in the fields that the host sends. */
export function recordedPayload(host: string) {
  return ({ session, cwd, tool, id, output = '', sentBack }: Facts, name: string): object => {
    const [toolName, input] = tool ?? [];
    const named = recording(host).filter((event) => (event.hook_event_name ?? nameOf(event)) === name);
    const showing = (text: string) => named.find((event) => JSON.stringify(event).includes(text));
    const isWrite = /^(write|edit|create|replace|apply_patch)/i.test(toolName ?? '');
    const sample = showing(isWrite ? WRITTEN : OUTPUT) ?? named[0];
    const path = Object.values(input ?? {}).find(
      (value) => typeof value === 'string' && value.startsWith('/'),
    );
    const filledIn = (_key: string, value: unknown) =>
      typeof value === 'string'
        ? value.replace(OUTPUT, () => output).replace(WRITTEN, () => path ?? '')
        : value;
    const own = {
      session_id: session,
      sessionId: session,
      cwd,
      tool_name: toolName,
      toolName,
      tool_input: input,
      toolArgs: input,
      tool_use_id: id,
      stop_hook_active: sentBack > 0,
      duration_ms: undefined,
    };
    return {
      ...JSON.parse(JSON.stringify(sample), filledIn),
      ...Object.fromEntries(Object.entries(own).filter(([field]) => field in sample)),
    };
  };
}
