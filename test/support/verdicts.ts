import { checkTrees, openGate, type Verdict } from 'prewrite';
import { expect } from 'vitest';
import type { Case } from './cases.js';
import { linkPackages } from './peers.js';
import { tempProject } from './project.js';

type Files = Case['before'];

const wordsOf = (block = '') => block.split(/\s+/).filter(Boolean);
const deleted = (before: Files, after: Files) => Object.keys(before).filter((path) => !(path in after));

export function mutationsBetween(before: Files, after: Files) {
  return [
    ...Object.entries(after)
      .filter(([path, text]) => text !== before[path])
      .map(([target, content]) => ({ operation: 'write_file' as const, target, content })),
    ...deleted(before, after).map((target) => ({ operation: 'delete_file' as const, target })),
  ];
}

/** Whether the case's own blocks ask for a project on disk. */
export const asksForDisk = ({ blocks }: Case) =>
  ['via', 'mutation', 'options', 'installed', 'command'].some((label) => label in blocks);

function commandVerdict({ after, blocks }: Case): Verdict {
  const { stdout, status } = tempProject(after).prewrite([...wordsOf(blocks.command), '--format=json']);
  const verdict: Verdict = JSON.parse(stdout);
  expect(status).toBe(verdict.violations.length > 0 ? 1 : 0);
  return verdict;
}

async function gateVerdict({ before, after, policy, blocks }: Case): Promise<Verdict> {
  const project = tempProject({ '.gitignore': 'node_modules\n', ...before }, { git: true });
  if (blocks.installed) linkPackages(project.root, wordsOf(blocks.installed));
  const gate = await openGate({ root: project.root, policy });
  const options = JSON.parse(blocks.options ?? '{}');
  try {
    if (blocks.mutation) return await gate.check(JSON.parse(blocks.mutation), options);
    expect(['check\n', 'finish\n', undefined]).toContain(blocks.via);
    if (blocks.via === 'check\n') return await gate.check(mutationsBetween(before, after), options);
    project.write({ ...after, ...Object.fromEntries(deleted(before, after).map((path) => [path, null])) });
    return await gate.finish(options);
  } finally {
    await gate.close();
  }
}

/** The whole verdict on a case. */
export async function verdictOn(example: Case, onDisk = asksForDisk(example)): Promise<Verdict> {
  const { before, after, policy, blocks } = example;
  if (blocks.command) return commandVerdict(example);
  return onDisk ? gateVerdict(example) : checkTrees({ before, after, policy });
}
