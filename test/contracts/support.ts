import { spawnSync } from 'node:child_process';
import { checkTrees, type Policy, type Verdict } from 'prewrite';

/** Without `cue` its tests are skipped, except in CI, where they must run. */
export const SKIP_CUE = process.env.CI !== 'true' && spawnSync('cue', ['version']).status !== 0;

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

export const errorsOf = ({ violations }: Verdict) => violations.map(({ error }) => error);
