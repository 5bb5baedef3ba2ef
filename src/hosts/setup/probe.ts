import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { textIn } from '../../support/record.js';
import { excerpt } from '../../support/text.js';
import type { Adapter, ProcessResult } from '../hooks/adapters/adapter.js';
import { TIMEOUT_SECONDS } from '../hooks/adapters/common.js';
import { OWN_BIN } from './launcher.js';
import { coversEveryTool, type InstalledHook } from './settings.js';

const PROBE_PATH = 'prewrite-doctor.ts';
const BAD = 'export const broken = (;\n';
const GOOD = 'export {};\n';

/** The hook that the host would run before it creates a file. */
export function guardAmong(hooks: readonly InstalledHook[], adapter: Adapter): InstalledHook | undefined {
  const sample = adapter.sampleWrite({ cwd: '', session: '', path: '', content: '' });
  const tool = textIn(sample, 'tool_name', 'toolName') ?? '';
  return hooks.find(({ matcher }) => coversEveryTool(matcher) || new RegExp(`^(${matcher})$`).test(tool));
}

/** Offers a hook a bad edit and a good one, and says what is wrong with its answers. It leaves nothing behind. */
export function faultOf(
  adapter: Adapter,
  command: string,
  root: string,
  observes: boolean,
): string | undefined {
  const state = mkdtempSync(join(tmpdir(), 'prewrite-doctor-'));
  const folders = { CLAUDE_PROJECT_DIR: root, CURSOR_PROJECT_DIR: root, GEMINI_PROJECT_DIR: root };
  const env = { ...process.env, ...folders, PREWRITE_RESIDENT: 'off', XDG_STATE_HOME: state };
  const options = { cwd: root, env, encoding: 'utf8', timeout: TIMEOUT_SECONDS * 1000 } as const;
  const offer = (content: string): ProcessResult => {
    const event = adapter.sampleWrite({
      cwd: root,
      session: randomUUID(),
      path: join(root, PROBE_PATH),
      content,
    });
    return spawnSync(command, { ...options, shell: true, input: JSON.stringify(event) });
  };
  try {
    const result = offer(BAD);
    const denial = adapter.denialIn(result);
    if (result.status !== 0 && denial === undefined)
      return `The hook failed: ${excerpt(/^\w*Error.*/m.exec(result.stderr)?.[0] ?? result.stderr) || 'it gave no answer'}`;
    if (denial === undefined) {
      const log = observes ? spawnSync(process.execPath, [OWN_BIN, 'log'], options).stdout : '';
      if (log.includes(PROBE_PATH)) return undefined;
      return `A file with a syntax error got through${observes ? ', and was not logged' : ''}.`;
    }
    const refusal = adapter.denialIn(offer(GOOD));
    return refusal === undefined ? undefined : `A harmless edit is denied too: ${excerpt(refusal, 400)}`;
  } finally {
    rmSync(state, { recursive: true, force: true });
  }
}
