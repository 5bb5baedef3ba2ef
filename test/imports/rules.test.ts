import { checkPair, checkTrees, openGate, PolicyError } from 'prewrite';
import { expect, onTestFinished, test } from 'vitest';
import { summarise } from '../support/cases.js';
import { tempProject } from '../support/project.js';

const layers = {
  domain: { paths: ['src/domain/**'] },
  infra: { paths: ['src/infra/**'], mayImport: ['domain'] },
};
const pair = (after: string, before = '') =>
  checkPair({ path: 'src/domain/order.ts', before, after, policy: { layers } });

test.each(['../infra/db.js', '../infra/db', '../infra', '../infra/', './../infra/a/../db.json'])(
  'a pair is judged by where %s would lead',
  (specifier) => {
    expect(pair(`\nimport '${specifier}';`).violations).toMatchObject([
      {
        gate: 'BOUNDARY_VIOLATED',
        rule: 'layer',
        line: 2,
        column: 8,
        specifier,
        fromLayer: 'domain',
        toLayer: 'infra',
      },
    ]);
  },
);

test.each([
  './infra/db.js',
  '../infra-types/db.js',
  '../infra.js',
  'infra/db',
  '../../../infra/db.js',
  '.',
  '..',
  '',
])("a pair may import '%s'", (specifier) =>
  expect(summarise(pair(`import '${specifier}';`))).toBe('accepted\n'),
);

test('in a pair, an old violation may be respelled', () => {
  expect(summarise(pair("import '../infra/db.js';", "import '../infra/db';"))).toBe('accepted\n');
});

test('an id survives moved lines, and differs by target', () => {
  const idOf = (text: string) => pair(text).violations[0]?.id;
  expect(idOf("\n\nimport '../infra/db.js';")).toBe(idOf("import '../infra/db.js';"));
  expect(idOf("import '../infra/mail.js';")).not.toBe(idOf("import '../infra/db.js';"));
});

test('a new import of a computed name is listed as unchecked, and an old one is not', () => {
  const text = 'void import(`../infra/${String(1)}.js`);';
  expect(pair(text).skipped.filter(({ rule }) => rule === 'layer')).toEqual([
    {
      rule: 'layer',
      path: 'src/domain/order.ts',
      reason: 'The module that import(`../infra/${String(1)}.js`) loads is known only at run time.',
    },
  ]);
  expect(pair(`\n${text}`, text).skipped.filter(({ rule }) => rule === 'layer')).toEqual([]);
});

test('mayImport must name layers', () => {
  const check = () =>
    checkTrees({
      before: {},
      after: {},
      policy: { layers: { ...layers, app: { paths: [], mayImport: ['domian'] } } },
    });
  expect(check).toThrow(PolicyError);
  expect(check).toThrow("layers.app.mayImport: unknown layer 'domian'. The layers are: domain, infra, app");
});

test('the diff lists what each file starts and stops importing, and imports that lead elsewhere', () => {
  const kept = { 'b.ts': 'export {};', 'util/index.ts': 'export {};', 'user.ts': "import './util';" };
  const { diff } = checkTrees({
    before: {
      ...kept,
      'a.ts': "import 'old';\nimport 'kept';",
      'gone.ts': "import './b.js';",
      'from.ts': "import 'moved';",
    },
    after: {
      ...kept,
      'a.ts': "import 'kept';\nimport './b.js';\nimport('./b.js');",
      'util.ts': 'export {};',
      'to.ts': "import 'moved';",
    },
  });
  expect(diff.imports).toEqual([
    { path: 'a.ts', specifier: './b.js', change: 'added', resolved: 'b.ts' },
    { path: 'a.ts', specifier: 'old', change: 'removed' },
    { path: 'gone.ts', specifier: './b.js', change: 'removed', resolved: 'b.ts' },
    { path: 'user.ts', specifier: './util', change: 'removed', resolved: 'util/index.ts' },
    { path: 'user.ts', specifier: './util', change: 'added', resolved: 'util.ts' },
  ]);
});

test('a cycle through 5,000 files does not overflow the stack, and its message stays short', () => {
  const before = Object.fromEntries(
    Array.from({ length: 5000 }, (_, at) => [
      `${at}.ts`,
      at === 0 ? 'export {};' : `import './${at - 1}.js';`,
    ]),
  );
  const [violation] = checkTrees({ before, after: { ...before, '0.ts': "import './4999.js';" } }).warnings;
  expect(violation).toMatchObject({ rule: 'cycle', cycle: { length: 5001 } });
  expect(violation?.error.length).toBeLessThan(1000);
});

test('a file on the way that nests too deeply to parse is no error', () => {
  const before = {
    'a.ts': 'export {};',
    'deep.ts': `import './a.js';\nexport const deep = ${'['.repeat(50_000)};`,
  };
  const verdict = checkTrees({ before, after: { ...before, 'a.ts': "import './deep.js';" } });
  expect(summarise(verdict)).toBe('accepted\n');
  expect(verdict.skipped).toContainEqual({
    rule: 'cycle',
    path: 'deep.ts',
    reason: expect.stringContaining('limits'),
  });
});

async function gateOn(files: Record<string, string>, policy = {}) {
  const gate = await openGate({ root: tempProject(files).root, policy });
  onTestFinished(() => gate.close());
  return gate;
}
const boundaries = (found: readonly { gate: string }[]) =>
  found.filter(({ gate }) => gate === 'BOUNDARY_VIOLATED');

test("a mutation's forbidden_imports rejects, whatever the policy says", async () => {
  const gate = await gateOn(
    { 'pay.ts': 'export function pay() {}\n' },
    { severity: { 'forbidden-import': 'off' } },
  );
  const patch = (name: string) => ({
    target: 'pay.ts',
    operation: 'modify_symbol' as const,
    symbol: 'pay',
    invariants: { forbidden_imports: ['child_process'] },
    patch: `import '${name}';\nexport function pay() {}`,
  });
  expect(boundaries((await gate.check(patch('node:child_process'))).violations)).toMatchObject([
    { rule: 'forbidden-import', forbidden: 'child_process' },
  ]);
  expect(boundaries((await gate.check(patch('node:path'))).violations)).toEqual([]);
});

test.each([
  ['may keep an old import', 'export function pay() { return legacy.charge(2); }', 0],
  ['may not use it further', 'export function pay() { return legacy.charge(legacy.fee); }', 1],
  ['may not import it again', "export function pay() { void import('legacy'); return legacy.charge(1); }", 1],
])('under forbidden_imports a mutation %s', async (_title, patch, count) => {
  const gate = await gateOn({
    'pay.ts': "import legacy from 'legacy';\nexport function pay() { return legacy.charge(1); }\n",
  });
  const invariants = { forbidden_imports: ['legacy'] };
  const { violations } = await gate.check({
    target: 'pay.ts',
    operation: 'modify_symbol',
    symbol: 'pay',
    invariants,
    patch,
  });
  expect(boundaries(violations)).toHaveLength(count);
});

test('a cycle only warns in one step of a longer refactor', async () => {
  const gate = await gateOn({
    'a.ts': "import { b } from './b.js';\nexport const a = b;\n",
    'b.ts': 'export const b = 1;\n',
  });
  const verdict = await gate.check(
    { operation: 'write_file', target: 'b.ts', content: "import './a.js';\nexport const b = 1;\n" },
    { partial: true },
  );
  expect(verdict).toMatchObject({
    status: 'ACCEPTED',
    warnings: [{ rule: 'cycle', cycle: ['b.ts', 'a.ts', 'b.ts'] }],
  });
});

test('a new import through an alias that only a bundler knows is listed as unchecked', () => {
  const text = "import '@/infra/db.js';";
  const reasonsOf = ({ skipped }: ReturnType<typeof pair>) =>
    skipped.filter(({ rule }) => rule === 'layer').map(({ reason }) => reason);
  expect(reasonsOf(pair(text))).toEqual([expect.stringContaining("'@/infra/db.js' was not followed")]);
  expect(reasonsOf(pair(`\n${text}`, text))).toEqual([]);
});
