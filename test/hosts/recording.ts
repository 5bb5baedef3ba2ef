import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { REPOSITORY } from '../support/project.js';
import type { startSession } from './session.js';

/** With `RECORD=1`, saves the events of a session for the quick tests, with fixed names for its folders. */
export function keepRecording(
  name: string,
  { hooks, project, machine }: Awaited<ReturnType<typeof startSession>>,
) {
  if (process.env.RECORD !== '1') return;
  const text = hooks()
    .map(({ event }) => `${JSON.stringify(event)}\n`)
    .join('')
    .replaceAll(project.root, '/project')
    .replaceAll(project.root.replaceAll('/', '-'), '-project')
    .replaceAll(machine.root, '')
    .replace(/prewrite-[a-z\d]{6}\b/g, 'project');
  mkdirSync(join(REPOSITORY, 'fixtures/hosts'), { recursive: true });
  writeFileSync(join(REPOSITORY, `fixtures/hosts/${name}.jsonl`), text);
}
