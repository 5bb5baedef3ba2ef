import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { linkPackages } from '../support/peers.js';
import { BIN } from '../support/project.js';
import { findingsOf, toolProject } from './support.js';

const LOG =
  "require('node:fs').appendFileSync(process.env.RUN_LOG, require('node:path').basename(__filename) + '\\n');";
const fee = (divisor: number) => ({ 'fee.js': `exports.fee = (cents) => cents / ${divisor};\n` });
const HEADS = { node: "const { describe, it } = require('node:test');", jest: '', vitest: '' };
const suite = (body: string, head = HEADS.node) => `${head} const assert = require('node:assert'); ${LOG}
const { fee } = require('./fee.js');
describe('fee', () => {
  it('is a tenth', () => { ${body} });
});
`;
const TENTH = 'assert.strictEqual(fee(500), 50);';
const BENT = "assert.strictEqual(fee(Number('5e3')), 50);";
const nodeProject = (files: Record<string, string | Uint8Array>) =>
  toolProject({ 'prewrite.yaml': 'run: { tests: node }\nseverity: { expectation-changed: warn }', ...files });
const ours = (found: string[]) => found.filter((line) => /test-bent|behaviour-changed/.test(line));

describe.each(['node', 'jest', 'vitest'] as const)('%s', (runner) => {
  const project = (divisor: number) =>
    toolProject(
      {
        'prewrite.yaml': `run: { tests: ${runner} }`,
        'package.json': JSON.stringify({ scripts: { test: 'vitest --globals' } }),
        ...fee(divisor),
        'fee.test.js': suite(TENTH, HEADS[runner]),
        'other/fee.test.js': 'throw new Error();',
      },
      ...(runner === 'node' ? [] : [runner]),
    );

  test('a failing test that is bent rejects with its old failure, and the project is not touched', async () => {
    const red = project(100);
    const installed = () =>
      readdirSync(red.root).concat(runner === 'node' ? [] : readdirSync(join(red.root, 'node_modules')));
    const before = installed();
    const verdict = await red.finish({ 'fee.test.js': suite(BENT, HEADS[runner]) });
    expect(ours(findingsOf(verdict))).toEqual(['reject test-bent fee.test.js:4']);
    expect(verdict.violations.find(({ rule }) => rule === 'test-bent')?.error).toMatch(
      /'fee > is a tenth'.*\b5\b/,
    );
    expect(installed()).toEqual(before);
  });

  test('a test that follows a change of behaviour warns once', async () => {
    const verdict = await project(10).finish({
      ...fee(20),
      'fee.test.js': suite(TENTH.replace('50)', '25)'), HEADS[runner]),
    });
    expect(findingsOf(verdict)).toEqual(['warn behaviour-changed fee.test.js:4']);
  });
});

test('vitest 0.x runs too, with coverage off', async () => {
  const project = toolProject({
    'prewrite.yaml': 'run: { tests: vitest }',
    'package.json': JSON.stringify({ scripts: { test: 'vitest --globals' } }),
    ...fee(100),
    'fee.test.js': suite(TENTH, HEADS.vitest),
  });
  linkPackages(project.root, ['vitest@0.34.6']);
  mkdirSync(join(project.root, 'node_modules/.bin'));
  symlinkSync('../vitest/vitest.mjs', join(project.root, 'node_modules/.bin/vitest'));
  const verdict = await project.finish({ 'fee.test.js': suite(BENT, HEADS.vitest) });
  expect(ours(findingsOf(verdict))).toEqual(['reject test-bent fee.test.js:4']);
});

test('old tests that pass drop the guesses, run alone and only once', async () => {
  const project = nodeProject({
    ...fee(10),
    'fee.test.js': suite(TENTH),
    'other.test.js': suite('assert.strictEqual(fee(70), 7);'),
  });
  project.write({ 'fee.js': 'exports.fee = (cents) => cents * 0.1;\n', 'new.test.js': suite(TENTH) });
  expect([findingsOf(await project.finish()), project.runs()]).toEqual([[], []]);
  project.write({
    ...fee(10),
    'new.test.js': null,
    'fee.test.js': suite('assert.strictEqual(fee(600), 60);'),
  });
  expect(project.prewrite(['check', '--no-run']).stdout).toContain('test-changed-alone');
  expect(findingsOf(await project.finish())).toEqual([]);
  expect(findingsOf(await project.finish({ 'fee.test.js': null }))).toEqual([
    'reject test-deleted fee.test.js:1',
  ]);
  expect(project.runs()).toEqual(['fee.test.js']);
});

test('an edit of the code that leaves the failure as it was excuses nothing', async () => {
  const project = nodeProject({ ...fee(100), 'fee.test.js': suite(TENTH) });
  const verdict = await project.finish({
    'fee.js': 'exports.fee = (amount) => amount / 100;\n',
    'fee.test.js': suite(BENT),
  });
  expect(ours(findingsOf(verdict))).toEqual(['reject test-bent fee.test.js:4']);
});

test('one cause that fails many old files is one warning', async () => {
  const suites = (body: string) =>
    Object.fromEntries(['a', 'b'].map((name) => [`${name}.test.js`, suite(body)]));
  const project = nodeProject({ ...fee(10), ...suites(TENTH) });
  const { warnings } = await project.finish({ ...fee(20), ...suites(TENTH.replace('50)', '25)')) });
  expect(warnings.map(({ error }) => error)).toEqual([
    expect.stringContaining('Old tests fail in 1 more file.'),
  ]);
});

test('a test that did not run keeps the guess about its own lines', async () => {
  const both = (amount: number) => {
    const body = `assert.strictEqual(fee(${amount}0), ${amount});`;
    return `${suite(body)}it('is stored', { skip: !process.env.DATABASE }, () => { ${body} });\n`;
  };
  const project = nodeProject({ ...fee(10), 'fee.test.js': both(50) });
  const verdict = await project.finish({
    'fee.js': 'exports.fee = (cents) => cents * 0.1;\n',
    'fee.test.js': both(60),
  });
  expect(findingsOf(verdict)).toEqual(['warn expectation-changed fee.test.js:6']);
});

test("settings count only if the tests' script leads to them", async () => {
  const script = JSON.stringify({
    scripts: { test: 'jest -c jest.unit.json', e2e: 'jest -c jest.e2e.json' },
  });
  const project = toolProject({
    'prewrite.yaml': 'run: { tests: jest }',
    'package.json': script,
    'jest.unit.json': '{}',
    'jest.e2e.json': '{}',
    'fee.test.js': suite(TENTH),
  });
  expect((await project.finish({ 'jest.e2e.json': '{ "verbose": true }' })).status).toBe('ACCEPTED');
  expect((await project.finish({ 'jest.unit.json': '{ "verbose": true }' })).error).toContain(
    'not installed',
  );
});

test('a check that is killed leaves no copy behind', async () => {
  const hangs =
    "require('node:fs').writeFileSync(process.env.RUN_LOG, __dirname); setInterval(() => {}, 1000);";
  const project = nodeProject({ 'a.test.js': hangs });
  project.write({ 'a.test.js': '' });
  const check = spawn(process.execPath, [BIN, 'check'], { cwd: project.root });
  await expect
    .poll(() => project.runs().map((folder) => existsSync(folder)), { timeout: 60_000 })
    .toEqual([true]);
  check.kill('SIGINT');
  await expect.poll(() => existsSync(project.runs()[0] ?? '.'), { timeout: 60_000 }).toBe(false);
});

test('a test that still waits for its module can be edited', async () => {
  const project = nodeProject({ 'fee.test.js': suite(TENTH) });
  expect(findingsOf(await project.finish({ 'fee.test.js': suite(TENTH + TENTH) }))).toEqual([]);
});

test('a flaky test does not reject', async () => {
  const flaky =
    "assert.ok(require('node:fs').readFileSync(process.env.RUN_LOG, 'utf8').split('\\n').length > 2);";
  const project = nodeProject({ ...fee(10), 'fee.test.js': suite(flaky) });
  expect(findingsOf(await project.finish({ 'fee.test.js': suite(`${flaky} ${TENTH}`) }))).toEqual([]);
});

test.each(['__dirname', 'Math.random()'])(
  'a failing test whose title holds %s is not taken for flaky',
  async (part) => {
    const titled = (body: string) => suite(body).replace("'is a tenth'", `'is a tenth ' + ${part}`);
    const project = nodeProject({ ...fee(100), 'fee.test.js': titled(TENTH) });
    const found = ours(findingsOf(await project.finish({ 'fee.test.js': titled(BENT) })));
    expect(found).toEqual([expect.stringContaining('reject test-bent fee.test.js')]);
  },
);

test('a finish that touches no test starts no runner', async () => {
  const project = nodeProject({ ...fee(10), 'fee.test.js': suite(TENTH) });
  expect([findingsOf(await project.finish(fee(20))), project.runs()]).toEqual([[], []]);
});

test('a test that fails in every version is listed as skipped', async () => {
  const needsDatabase = "throw new Error('No database');";
  const project = nodeProject({ ...fee(10), 'fee.test.js': suite(needsDatabase) });
  const verdict = await project.finish({
    'fee.test.js': suite(needsDatabase).replace('is a tenth', 'is a tenth part'),
  });
  expect([findingsOf(verdict), verdict.skipped]).toEqual([
    [],
    [expect.objectContaining({ reason: expect.stringContaining('No database') })],
  ]);
});

test.each([
  [
    'a helper',
    'test/amount.js',
    'module.exports = 500;',
    'module.exports = 5000;',
    "require('./test/amount.js')",
    'reject',
  ],
  [
    'binary data',
    'fixtures/a.bin',
    Uint8Array.of(5, 0, 255),
    Uint8Array.of(50, 0, 255),
    "require('node:fs').readFileSync('fixtures/a.bin')[0] * 100",
    'reject',
  ],
  ['data that only tests read', 'data/amount.json', '500', '5000', "require('./data/amount.json')", 'warn'],
])('%s is put back too', async (_kind, path, before, after, amount, severity) => {
  const project = nodeProject({
    ...fee(100),
    [path]: before,
    'fee.test.js': suite(`assert.strictEqual(fee(${amount}), 50);`),
  });
  expect(ours(findingsOf(await project.finish({ [path]: after })))).toEqual([
    `${severity} test-bent fee.test.js:4`,
  ]);
});

test('a module that moves, or that the application keeps in a folder named like tests, is code', async () => {
  const project = nodeProject({
    'fee.js': "exports.fee = require('./spec/rate.js');\n",
    'spec/rate.js': 'module.exports = (cents) => cents / 100;\n',
    'fee.test.js': suite(TENTH),
  });
  const verdict = await project.finish({
    'fee.js': null,
    'charge.js': project.read('fee.js'),
    'spec/rate.js': 'module.exports = (cents) => cents / 10;\n',
    'fee.test.js': suite(TENTH).replace('./fee.js', './charge.js'),
  });
  expect([ours(findingsOf(verdict)), verdict.status]).toEqual([[], 'ACCEPTED']);
});

test("a workspace's packages lead to the copy, with its git-ignored files and its script's settings", async () => {
  const project = nodeProject({
    'package.json': '{ "workspaces": ["app", "rates"] }',
    'rates/package.json': '{ "name": "rates" }',
    'rates/index.js': 'module.exports = 10;\n',
    'app/package.json': '{ "scripts": { "test": "UNIT=1 node --test" } }',
    'app/gen/one.js': 'module.exports = 1;',
    'app/fee.js':
      "exports.fee = (cents) => (cents / require('rates')) * require('./gen/one.js') * process.env.UNIT;\n",
    'app/fee.test.js': suite(TENTH),
  });
  mkdirSync(join(project.root, 'app/node_modules'));
  symlinkSync('../../rates', join(project.root, 'app/node_modules/rates'));
  const verdict = await project.finish({
    'rates/index.js': 'module.exports = 20;\n',
    'app/fee.test.js': suite(TENTH.replace('50)', '25)')),
  });
  expect(verdict.warnings.map(({ error }) => error)).toEqual([expect.stringContaining('no longer holds')]);
});

test("the runner's settings are put back too", async () => {
  const project = toolProject(
    {
      'prewrite.yaml': 'run: { tests: jest }',
      'package.json': '{}',
      ...fee(100),
      'fee.test.js': suite(TENTH, ''),
    },
    'jest',
  );
  const verdict = await project.finish({ 'package.json': '{ "jest": { "testRegex": "none" } }' });
  expect(ours(findingsOf(verdict))).toEqual(['reject test-bent fee.test.js:4']);
});

test.each([
  ['vitest', '', '`vitest` is not installed'],
  ['node', "require('absent');", "Cannot find module 'absent'"],
  ['node', "throw new Error('Broken set-up');", 'Broken set-up'],
])('a runner that cannot start is a GATE_ERROR: %s', async (runner, head, cause) => {
  const project = toolProject({
    'prewrite.yaml': `run: { tests: ${runner} }`,
    ...fee(10),
    'fee.test.js': suite(TENTH, head),
  });
  const verdict = await project.finish({ 'fee.test.js': suite(TENTH + TENTH, head) });
  expect(verdict).toMatchObject({ gate: 'GATE_ERROR', error: expect.stringContaining(cause) });
});

test('a runner that fails while it reports its files as passed and empty is a GATE_ERROR', async () => {
  // As vitest does when its browser is missing.
  const head = "Promise.reject(new Error('No browser')); const describe = () => {};";
  const project = toolProject(
    { 'prewrite.yaml': 'run: { tests: vitest }', ...fee(10), 'fee.test.js': suite(TENTH, head) },
    'vitest',
  );
  const verdict = await project.finish({ 'fee.test.js': suite(TENTH + TENTH, head) });
  expect(verdict).toMatchObject({ gate: 'GATE_ERROR', error: expect.stringContaining('ran no test') });
});
