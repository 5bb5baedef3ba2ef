import { checkTrees } from 'prewrite';
import { expect, test } from 'vitest';
import { findingsOf, toolProject } from './support.js';

const OLD = 'export const same = (a, b) => a == b;\n';
const MOVES = 'export function isEmpty(list) {\n  return list.length == 1;\n}\n';
const SETTINGS = {
  eslint: (level: string) => ({
    'eslint.config.mjs': `export default [{ ignores: ['vendor'] }, { rules: { eqeqeq: '${level}', 'no-console': 'warn' } }];`,
  }),
  oxlint: (level: string) => ({
    '.oxlintrc.json': JSON.stringify({
      ignorePatterns: ['vendor'],
      rules: { eqeqeq: level, 'no-console': 'warn' },
    }),
  }),
  biome: (level: string) => ({
    'biome.json': JSON.stringify({
      files: { includes: ['**', '!vendor'] },
      linter: { rules: { suspicious: { noDoubleEquals: level, noConsole: 'warn' } } },
    }),
  }),
};
const LINTERS = ['eslint', 'oxlint', 'biome'] as const;

test.each(LINTERS)("%s: only new errors reject, under the base's settings", async (linter) => {
  const project = toolProject(
    {
      'prewrite.yaml': `run: { lint: ${linter} }`,
      ...SETTINGS[linter]('error'),
      'a.js': OLD + MOVES,
      'fixed.js': 'export const isOne = (n) => n == 1;\n',
    },
    linter,
  );
  const verdict = await project.finish({
    ...SETTINGS[linter]('off'),
    'a.js': `console.log(1);\n${OLD.replace('same', 'equal')}`,
    'fixed.js': 'export const isOne = (n) => n === 1;\nexport const hasName = (user) => user.name == "x";\n',
    'app/[id] x/moved.js': MOVES,
    'vendor/v.js': 'export default 1 == Date.now();\n',
  });
  expect(findingsOf(verdict).filter((found) => found.includes(' lint '))).toEqual(['reject lint fixed.js:2']);
  expect(verdict.violations.at(-1)).toMatchObject({
    gate: 'LINT_FAILED',
    hint: expect.stringContaining('user.name'),
  });
});

test.each(LINTERS)(
  '%s: a change to ignored files alone passes, and broken settings are a GATE_ERROR',
  async (linter) => {
    const project = toolProject(
      { 'prewrite.yaml': `run: { lint: ${linter} }`, ...SETTINGS[linter]('error') },
      linter,
    );
    expect(findingsOf(await project.finish({ 'vendor/v.js': OLD }))).toEqual([]);
    project.write(SETTINGS[linter]('loud'));
    project.commit();
    expect(await project.finish({ 'a.js': OLD })).toMatchObject({
      gate: 'GATE_ERROR',
      error: expect.stringContaining('loud'),
    });
  },
);

test('a linter is not needed in a step, and is listed as skipped where it cannot run', async () => {
  const before = { 'prewrite.yaml': 'run: { lint: eslint }' };
  const project = toolProject(before);
  const step = await (await project.open()).apply({ target: 'a.js', operation: 'write_file', content: OLD });
  expect([step.status, step.skipped]).toEqual(['ACCEPTED', []]);
  const declined = JSON.parse(project.prewrite(['check', '--no-run', '--format', 'json']).stdout);
  for (const { skipped } of [declined, checkTrees({ before, after: { ...before, 'a.js': OLD } })])
    expect(skipped).toContainEqual({ rule: 'lint', reason: expect.stringContaining('linter') });
  expect((await project.finish()).error).toContain('`eslint` is not installed');
});

test('in a workspace, a file that no settings cover is not linted', async () => {
  const settings = SETTINGS.eslint('error')['eslint.config.mjs'];
  const project = toolProject(
    { 'prewrite.yaml': 'run: { lint: eslint }', 'app/eslint.config.mjs': settings },
    'eslint',
  );
  expect(findingsOf(await project.finish({ 'app/a.js': OLD, 'scripts/b.js': OLD }))).toEqual([
    'reject lint app/a.js:1',
  ]);
});
