import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { checkTrees, openGate, type Verdict } from 'prewrite';
import type { Case } from './cases.js';
import { PEERS } from './peers.js';
import { REPOSITORY, tempProject } from './project.js';

const installedAt = (name: string) =>
  [PEERS, REPOSITORY].map((root) => join(root, 'node_modules', name)).find(existsSync)!;

/** The whole verdict on a case. It is judged in memory, unless it has a mutation or options, or `onDisk` is set. */
export async function verdictOn({ before, after, policy, blocks }: Case, onDisk = false): Promise<Verdict> {
  if (!onDisk && !blocks.mutation && !blocks.options) return checkTrees({ before, after, policy });
  const project = tempProject({ '.gitignore': 'node_modules\n', ...before }, { git: true });
  mkdirSync(join(project.root, 'node_modules/.bin'), { recursive: true });
  for (const name of blocks.installed?.trim().split(/\s+/) ?? [])
    symlinkSync(installedAt(name), join(project.root, 'node_modules', name));
  const gate = await openGate({ root: project.root, policy });
  const options = JSON.parse(blocks.options ?? '{}');
  try {
    if (blocks.mutation) return await gate.check(JSON.parse(blocks.mutation), options);
    const deleted = Object.keys(before).filter((path) => !(path in after));
    project.write({ ...after, ...Object.fromEntries(deleted.map((path) => [path, null])) });
    return await gate.finish(options);
  } finally {
    await gate.close();
  }
}
