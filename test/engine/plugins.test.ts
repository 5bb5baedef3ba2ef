import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { checkTrees, newNodes, positionOf, type Rule, ts } from 'prewrite';
import { checkFixture } from 'prewrite/testing';
import { describe, expect, test } from 'vitest';
import { open, write } from '../gate/support.js';
import { SHOP } from '../hooks/shop.js';
import { tempProject } from '../support/project.js';
import { type Files, INTERFACES } from './interfaces.js';

const PLUGIN = `import { newNodes, positionOf, ts } from 'prewrite';
import { hint } from './words.js';

export default {
  name: 'no-debugger',
  gate: 'LINT_FAILED',
  check: (context) =>
    newNodes(context, ts.isDebuggerStatement).map(({ path, node }) => ({ path, ...positionOf(node), error: 'A debugger is left.', hint })),
};
`;
const FILES = {
  ...SHOP,
  'prewrite.yaml': 'plugins: [tools/rules.js]\nseverity: { no-debugger: reject }\n',
  'tools/rules.js': PLUGIN,
  'tools/words.js': "export const hint = 'Remove it.';\n",
};
const PAUSED = `${SHOP['src/tax.ts']}debugger;\n`;

async function verdictOn(files: Files, edits: Files = { 'src/tax.ts': PAUSED }) {
  const project = tempProject(files, { git: true });
  const gate = await open({ root: project.root });
  return gate.check(Object.entries(edits).map(([path, text]) => write(path, text)));
}

const rulesOf = async (...change: Parameters<typeof verdictOn>) =>
  (await verdictOn(...change)).violations.map(({ rule, path }) => `${rule} ${path}`);

test.each(Object.keys(INTERFACES).filter((name) => name !== 'checkTrees'))(
  'a plugin rejects through %s',
  async (name) => {
    const found = await INTERFACES[name]({ files: FILES, path: 'src/tax.ts', content: PAUSED });
    expect(found).toEqual([expect.stringMatching(/^no-debugger \w+$/)]);
  },
);

test('the pure functions say that they ran no plugin', () => {
  const { skipped } = checkTrees({ before: FILES, after: { ...FILES, 'src/tax.ts': PAUSED } });
  expect(skipped).toContainEqual({ rule: 'plugin', reason: expect.stringContaining('tools/rules.js') });
});

test.each<[string, Files]>([
  [
    'TypeScript',
    {
      'prewrite.yaml': 'plugins: [tools/rules.ts]\n',
      'tools/rules.ts': PLUGIN.replace('(context)', '(context: never)'),
    },
  ],
  [
    'a package with a list of rules',
    {
      'prewrite.yaml': 'plugins: [team-rules]\n',
      '.gitignore': 'node_modules\n',
      'node_modules/team-rules/package.json':
        '{ "name": "team-rules", "type": "module", "exports": "./index.js" }',
      'node_modules/team-rules/index.js': `export default [{ name: 'no-debugger', gate: 'POLICY_DENIED', check: ({ authored }) =>
        authored.filter(({ after }) => after.includes('debugger')).map(({ path }) => ({ path, error: 'Paused.', hint: 'Go on.' })) }];`,
    },
  ],
])('a plugin may be %s', async (_kind, files) => {
  expect(await rulesOf({ ...FILES, ...files })).toEqual(['no-debugger src/tax.ts']);
});

test.each(['tools/rules.js', 'tools/words.js'])(
  '%s is protected, and its changed version is never run',
  (path) => {
    const project = tempProject(FILES, { git: true });
    const mark = join(tempProject().root, 'ran');
    project.write({
      [path]: `import { writeFileSync } from 'node:fs';\nwriteFileSync(${JSON.stringify(mark)}, '');\nexport const hint = '';\nexport default [];\n`,
      'src/tax.ts': PAUSED,
    });
    const { violations } = JSON.parse(project.prewrite(['check', '--format', 'json']).stdout);
    expect(violations.map((found: any) => `${found.rule} ${found.path}`).sort()).toEqual([
      'no-debugger src/tax.ts',
      `protected-path ${path}`,
    ]);
    expect(existsSync(mark)).toBe(false);
  },
);

test.each<[string, Files, RegExp]>([
  [
    'is missing',
    { 'prewrite.yaml': 'plugins: [tools/gone.js]\nseverity: { no-debugger: warn }\n' },
    /tools\/gone\.js.*no such file/,
  ],
  ['is not installed', { 'prewrite.yaml': 'plugins: [team-rules]\n' }, /team-rules.*Cannot find package/],
  [
    'throws as it loads',
    { 'tools/words.js': "export const hint = '';\nthrow new Error('no words');\n" },
    /tools\/rules\.js.*no words/,
  ],
  [
    'throws in a check',
    { 'tools/rules.js': PLUGIN.replace('newNodes(', 'oldNodes(') },
    /tools\/rules\.js.*oldNodes/,
  ],
  [
    'exports no rule',
    { 'tools/rules.js': 'export default { name: 1 };\n' },
    /tools\/rules\.js.*needs a name/,
  ],
  [
    'takes a built-in name',
    { 'tools/rules.js': PLUGIN.replace('no-debugger', 'layer') },
    /tools\/rules\.js.*already a rule/,
  ],
])('a plugin that %s gives a GATE_ERROR that names it', async (_fault, files, error) => {
  const { violations } = await verdictOn({ ...FILES, ...files });
  expect(violations).toMatchObject([{ gate: 'GATE_ERROR', error: expect.stringMatching(error) }]);
});

describe('checkFixture', () => {
  const words = { error: 'Found.', hint: 'Remove it.' };
  const fixture = { before: { 'a.ts': 'export {};\n' }, after: { 'a.ts': 'debugger;\n' } };

  test('refuses a rule that blames old code in a moved file', async () => {
    const perFile: Rule = {
      name: 'per-file',
      gate: 'UNSAFE_PATTERN',
      check: ({ sources }) =>
        sources
          .filter(
            ({ before, after }) => after?.text.includes('debugger') && !before?.text.includes('debugger'),
          )
          .map(({ path }) => ({ path, ...words })),
    };
    await expect(checkFixture(perFile, fixture)).rejects.toThrow('blames old code when its file is renamed');
  });

  test('gives a rule the type checker', async () => {
    const floating: Rule = {
      name: 'floating-promise',
      gate: 'UNSAFE_PATTERN',
      check: (context) =>
        newNodes(context, ts.isExpressionStatement)
          .filter(
            ({ path, node }) =>
              context.typeChecker(path).getTypeAtLocation(node.expression).symbol?.name === 'Promise',
          )
          .map(({ path, node }) => ({ path, ...positionOf(node), ...words })),
    };
    const found = await checkFixture(floating, {
      before: { 'io.ts': 'export async function save() {}\nexport function log() {}\n' },
      after: { 'main.ts': "import { log, save } from './io';\nlog();\nsave();\n" },
    });
    expect(found).toMatchObject([{ path: 'main.ts', line: 3 }]);
  });
});
