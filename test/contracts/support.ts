import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { checkTrees, openGate, type Policy, type Verdict } from 'prewrite';
import { onTestFinished } from 'vitest';
import { PEERS } from '../support/peers.js';
import { tempProject } from '../support/project.js';

export const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;

export const contractOn = (file: string, more = {}): Policy => ({
  contracts: [{ files: [file], schema: 'schema.json', ...more }],
});

/** Writes a new file under a contract. */
export function judgeData(schema: unknown, path: string, text: string, more = {}): Verdict {
  const before = { 'schema.json': json(schema) };
  return checkTrees({ before, after: { ...before, [path]: text }, policy: contractOn(path, more) });
}

/** Edits the schema of a contract that governs no file yet. */
export function judgeSchemas(old: unknown, fresh: unknown): Verdict {
  return checkTrees({
    before: { 'schema.json': json(old) },
    after: { 'schema.json': json(fresh) },
    policy: contractOn('data.json'),
  });
}

/** An open gate on a real folder, in which aontu is installed. */
export async function gateOn(
  files: Record<string, string>,
  { policy = undefined as Policy | undefined, withAontu = true } = {},
) {
  const project = tempProject(files);
  mkdirSync(join(project.root, 'node_modules'));
  if (withAontu) symlinkSync(join(PEERS, 'node_modules/aontu'), join(project.root, 'node_modules/aontu'));
  const gate = await openGate({ root: project.root, policy });
  onTestFinished(() => gate.close());
  return { gate, project };
}

export const errorsOf = ({ violations }: Verdict) => violations.map(({ error }) => error);
