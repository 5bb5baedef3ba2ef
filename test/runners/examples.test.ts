/** @module-tag long */
import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { PEERS } from '../support/peers.js';
import { REPOSITORY, tempProject } from '../support/project.js';
import { BREAK_PRICE, CHANGE_ROUND, SHOP, UPDATE_CALLER, WIDEN_PRICE } from './shop.js';

const STOP = null;
const apply = (mutation: object, rest = {}) => ({ name: 'apply', input: { mutations: [mutation], ...rest } });

/** Runs an example as a user's own program, with a scripted model and nothing of this process's environment. */
async function runExample(name: string, packages: string[], root: string, script: unknown[]) {
  const app = tempProject({
    'package.json': '{ "type": "module" }',
    'example.js': readFileSync(join(REPOSITORY, `examples/${name}.js`)),
    'driver.js': readFileSync(join(REPOSITORY, `test/runners/drivers/${name}.js`)),
  });
  for (const dependency of ['prewrite', ...packages]) {
    const link = join(app.root, 'node_modules', dependency);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(dependency === 'prewrite' ? REPOSITORY : join(PEERS, 'node_modules', dependency), link);
  }
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ['driver.js', root, JSON.stringify(script)],
    {
      cwd: app.root,
      env: { PATH: process.env.PATH, HOME: app.root, OPENAI_AGENTS_DISABLE_TRACING: '1' },
      timeout: 120_000,
    },
  );
  return JSON.parse(stdout);
}

describe.each([
  { name: 'vercel-ai-sdk', packages: ['ai'], ownTools: [] },
  { name: 'openai-agents-sdk', packages: ['@openai/agents'], ownTools: [] },
  {
    name: 'claude-agent-sdk',
    packages: ['@anthropic-ai/claude-agent-sdk', 'zod'],
    ownTools: ['Glob', 'Grep', 'Read'],
  },
])('$name', ({ name, packages, ownTools }) => {
  test('a model is refused, repairs, and is sent back to an unfinished refactor', async () => {
    const project = tempProject(SHOP);
    const { verdict, schemas, heard, strays } = await runExample(name, packages, project.root, [
      { name: 'rules', input: { path: 'src/domain/price.ts' } },
      apply({ operation: 'rewrite' }),
      apply(BREAK_PRICE),
      apply(WIDEN_PRICE),
      apply(CHANGE_ROUND, { partial: true }),
      STOP,
      apply(UPDATE_CALLER),
      STOP,
    ]);

    expect(Object.keys(schemas).sort()).toEqual([
      ...ownTools,
      'apply',
      'check',
      'finish',
      'rules',
      'symbols',
    ]);
    expect(schemas.apply.required).toEqual(['mutations']);
    expect(schemas.apply.properties.mutations.items.anyOf[0].required).toContain('patch');
    expect(heard).toEqual(
      [
        /Do the task/,
        /Public API, which must stay compatible: price/,
        /REJECTED.*malformed-mutation/,
        /REJECTED.*src\/domain\/price.ts.*unit/,
        /ACCEPTED.*The change is written/,
        /ACCEPTED: 1 warning/,
        /REJECTED.*src\/infra\/total.ts.*not done/,
        /ACCEPTED.*The change is written/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
    expect(strays ?? []).toEqual([]);
    expect(verdict).toMatchObject({ status: 'ACCEPTED', warnings: [], diff: { bump: 'minor' } });
    expect(project.read('src/domain/price.ts')).toContain('unit?: string');
    expect(project.read('src/infra/total.ts')).toContain('1.5, 0');
  });

  test('a model that will not finish gets three rounds, and the run ends rejected', async () => {
    const script = [apply(CHANGE_ROUND, { partial: true }), STOP, STOP, STOP, STOP];
    const { verdict, heard } = await runExample(name, packages, tempProject(SHOP).root, script);
    expect(heard).toHaveLength(4);
    expect(verdict).toMatchObject({ status: 'REJECTED', gate: 'TYPE_CHECK_FAILED' });
  });
});
