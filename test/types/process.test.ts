/** @module-tag long */
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Verdict } from 'prewrite';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { REPOSITORY, tempProject } from '../support/project.js';
import { gateOn, typePart, write } from './support.js';

const PROJECT = {
  '.gitignore': 'node_modules\ngenerated\n*.gen.d.ts\n',
  'tsconfig.json': '{ "compilerOptions": { "strict": true, "lib": ["es5"], "module": "preserve" } }',
  'a.ts': 'export const a: number = 1;\n',
};
const FINE = write('a.ts', 'export const a: number = 2;\n');
const WRONG = write('a.ts', "export const a: number = '2';\n");

/** The ids of the compilers that are running for a project. */
function compilersOf(root: string): number[] {
  return execFileSync('ps', ['-A', '-ww', '-o', 'pid=,args='], { encoding: 'utf8' })
    .split('\n')
    .filter((line) => line.includes(`--api --async --cwd ${root} `))
    .map((line) => Number.parseInt(line));
}

const codesOf = (verdict: Verdict) =>
  typePart(verdict).violations.map((found) => ('code' in found ? found.code : found.error));

describe.skipIf(process.platform === 'win32')('the process', () => {
  test('starts while a gate is idle, and the first verdict is not the worse for it', async () => {
    const { project, gate } = await gateOn(PROJECT);
    await expect.poll(() => compilersOf(project.root), { timeout: 30_000 }).toHaveLength(1);
    const started = compilersOf(project.root);
    const expected = await (await gateOn(PROJECT)).gate.check(WRONG);
    expect(codesOf(expected)).toEqual([2322]);
    expect(await gate.check(WRONG)).toEqual(expected);
    expect(compilersOf(project.root)).toEqual(started);
  });

  test('is replaced once it has grown past the memory limit', async () => {
    vi.stubEnv('PREWRITE_MEMORY_MB', '1');
    onTestFinished(() => void vi.unstubAllEnvs());
    const { project, gate } = await gateOn(PROJECT);
    await gate.check(FINE);
    await gate.check(WRONG);
    const [first] = compilersOf(project.root);
    expect(first).toBeDefined();
    const large = `export const rows = [${'{ n: [1] },'.repeat(100_000)}];\n`;
    await gate.check(write('large.ts', large));
    await expect
      .poll(async () => [codesOf(await gate.check(WRONG)), compilersOf(project.root).includes(first)], {
        timeout: 30_000,
      })
      .toEqual([[2322], false]);
  });

  test('past the deadline gives GATE_ERROR, and the next call works', async () => {
    const { project, gate } = await gateOn(PROJECT, { policy: { types: { timeoutSeconds: 2 } } });
    await gate.check(FINE);
    const [stuck] = compilersOf(project.root);
    process.kill(stuck, 'SIGSTOP');
    expect(await gate.apply(WRONG)).toMatchObject({
      gate: 'GATE_ERROR',
      error: expect.stringContaining('within 2 seconds'),
    });
    expect(codesOf(await gate.check(WRONG))).toEqual([2322]);
    expect(compilersOf(project.root)).not.toContain(stuck);
  });

  test('is not charged with the time for which the host was busy', async () => {
    const { project, gate } = await gateOn(PROJECT, { policy: { types: { timeoutSeconds: 2 } } });
    await gate.check(FINE);
    const [slow] = compilersOf(project.root);
    process.kill(slow, 'SIGSTOP');
    const verdict = gate.check(WRONG);
    setTimeout(() => {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2500);
      setTimeout(() => process.kill(slow, 'SIGCONT'), 200);
    }, 500);
    expect(codesOf(await verdict)).toEqual([2322]);
  });

  test('that stands still is replaced, and the same call gets its verdict', async () => {
    const { project, gate } = await gateOn(PROJECT);
    await gate.check(FINE);
    const [stuck] = compilersOf(project.root);
    process.kill(stuck, 'SIGSTOP');
    expect(codesOf(await gate.check(WRONG))).toEqual([2322]);
    expect(compilersOf(project.root)).not.toContain(stuck);
  });

  test('that dies over a question gives GATE_ERROR, and the next call works', async () => {
    const { project, gate } = await gateOn(PROJECT);
    await gate.check(FINE);
    const [doomed] = compilersOf(project.root);
    process.kill(doomed, 'SIGSTOP');
    const verdict = gate.check(WRONG);
    setTimeout(() => process.kill(doomed, 'SIGKILL'), 500);
    expect(await verdict).toMatchObject({
      gate: 'GATE_ERROR',
      error: expect.stringContaining('stopped (SIGKILL)'),
    });
    expect(codesOf(await gate.check(WRONG))).toEqual([2322]);
  });

  test('is one for all questions, and gone after close', async () => {
    const { project, gate } = await gateOn(PROJECT);
    const verdicts = await Promise.all([FINE, WRONG, FINE, WRONG].map((mutation) => gate.check(mutation)));
    expect(verdicts.map(codesOf)).toEqual([[], [2322], [], [2322]]);
    expect(compilersOf(project.root)).toHaveLength(1);
    await gate.close();
    expect(compilersOf(project.root)).toEqual([]);
  });

  test('is not started for a change that has no types', async () => {
    const { project, gate } = await gateOn({ 'package.json': '{ "version": "1.0.0" }', 'a.js': '' });
    await gate.check([
      write('package.json', '{ "version": "1.0.1" }'),
      write('README.md', 'Hello\n'),
      write('a.js', '1;\n'),
    ]);
    expect(compilersOf(project.root)).toEqual([]);
  });

  test('lets a host that never closes its gate end, and ends with it', async () => {
    const { root } = tempProject(PROJECT);
    const script = `const { openGate } = await import('${pathToFileURL(join(REPOSITORY, 'dist/index.js')).href}');
      const gate = await openGate({ root: '.' });
      console.log((await gate.check(${JSON.stringify(WRONG)})).gate);`;
    const options = { cwd: root, encoding: 'utf8', timeout: 50_000 } as const;
    const { status, stdout } = spawnSync(process.execPath, ['--input-type=module', '-e', script], options);
    expect([status, stdout]).toEqual([0, 'TYPE_CHECK_FAILED\n']);
    await vi.waitFor(() => expect(compilersOf(root)).toEqual([]), 10_000);
  });
});

describe('files that are not the same on disk', () => {
  test('a package that is installed, updated and removed under a warm gate', async () => {
    const { project, gate } = await gateOn(
      { ...PROJECT, 'a.ts': "export { n } from 'pkg';\n", 'node_modules/other/index.js': '' },
      { git: true },
    );
    const use = write('b.ts', "import { n } from 'pkg';\nexport const b: number = n;\n");
    expect(codesOf(await gate.check(use))).toEqual([2307]);
    project.write({ 'node_modules/pkg/index.d.ts': 'export const n: number;' });
    expect(codesOf(await gate.check(use))).toEqual([]);
    project.write({ 'node_modules/pkg/index.d.ts': 'export const n: string;' });
    expect(codesOf(await gate.check(use))).toEqual([2322]);
    project.write({ 'node_modules/pkg/index.d.ts': null });
    expect(codesOf(await gate.check(use))).toEqual([2307]);
  });

  test('git-ignored types that are generated and regenerated under a warm gate', async () => {
    const { project, gate } = await gateOn(PROJECT, { git: true });
    const use = write('a.ts', 'export const a: number = PORT;\n');
    expect(codesOf(await gate.check(use))).toEqual([2304]);
    project.write({ 'generated/env.d.ts': 'declare const PORT: number;' });
    expect(codesOf(await gate.check(use))).toEqual([]);
    project.write({ 'generated/env.d.ts': 'declare const PORT: string;' });
    expect(codesOf(await gate.check(use))).toEqual([2322]);
  });

  test('the index is judged without what only the working tree has', () => {
    const project = tempProject(PROJECT, { git: true });
    project.write({ 'a.ts': "export { b } from './b';\n", 'b.ts': 'export const b = 1;\n' });
    project.git('add', 'a.ts');
    const check = (...options: string[]) =>
      codesOf(JSON.parse(project.prewrite(['check', '--format', 'json', ...options]).stdout));
    expect([check(), check('--staged')]).toEqual([[], [2307]]);
  });

  test("a deep import through pnpm's link sees a file that is not written yet", async () => {
    const { project, gate } = await gateOn({
      'pnpm-workspace.yaml': "packages: ['*']",
      'a/package.json': '{ "name": "a", "private": true, "exports": { "./*": "./*.ts" } }',
      'b/package.json': '{ "name": "b", "private": true, "dependencies": { "a": "workspace:*" } }',
      'b/tsconfig.json': PROJECT['tsconfig.json'],
    });
    mkdirSync(join(project.root, 'b/node_modules'));
    symlinkSync('../../a', join(project.root, 'b/node_modules/a'), 'junction');
    const verdict = await gate.check([
      write('a/n.ts', 'export const n = 1;\n'),
      write('b/use.ts', "import { n } from 'a/n';\nexport const s: string = n;\n"),
    ]);
    expect(codesOf(verdict)).toEqual([2322]);
  });
});

test('a byte-order mark, CRLF and wide characters leave positions alone', async () => {
  const { gate } = await gateOn(PROJECT);
  const text = "/* é😀 */ export const a: number = '2';\nexport const b: number = '2';\n";
  const plain = typePart(await gate.check(write('a.ts', text))).violations;
  expect(plain.map(({ line, column }) => [line, column])).toEqual([
    [1, 24],
    [2, 14],
  ]);
  expect(plain[0].hint).toContain("`/* é😀 */ export const a: number = '2';`");
  expect(
    typePart(await gate.check(write('a.ts', `\uFEFF${text.replaceAll('\n', '\r\n')}`))).violations,
  ).toEqual(plain);
});

test.each([
  [
    'a caller that waits for its callee',
    'export const f = (a: number) => a;\nexport const g = () => f(1, 2);',
    'warnings',
  ],
  [
    'a local that takes an outside type',
    'interface A { a: 1 }\nexport function f(x: A): string { const { a } = x; return a; }',
    'warnings',
  ],
  [
    'a callback',
    'declare function each(f: (a: number) => void): void;\nexport function f() { each((a) => { a.trim(); }); }',
    'warnings',
  ],
  ['a member', 'export class A { a = 1; f(): string { return this.a; } }', 'warnings'],
  ['a name that is still to come', 'export const f = () => missing();', 'warnings'],
  ['a result against its annotation', "export function f(): number { return 'x'; }", 'violations'],
  [
    'a local against its annotation',
    'interface A { a: 1 }\nexport function f(x: A, y: string) { const n: number = y; return [x, n]; }',
    'violations',
  ],
] as const)('in one step of a refactor, %s', async (_title, text, list) => {
  const { gate } = await gateOn(PROJECT);
  const verdict = await gate.apply(write('step.ts', `${text}\n`), { partial: true });
  expect(verdict).toMatchObject({ violations: [], warnings: [], [list]: [{ rule: 'type-check' }] });
  expect(codesOf(await gate.finish())).toHaveLength(list === 'warnings' ? 1 : 0);
});

test('of two clashing declarations the later file has the error, whichever came first', async () => {
  const { gate } = await gateOn({ ...PROJECT, 'm.d.ts': 'declare var X: number;\n' });
  const blamed = async (path: string) => (await gate.check(write(path, 'declare var X: string;\n'))).path;
  await gate.check(FINE);
  expect([await blamed('b.d.ts'), await blamed('z.d.ts'), await blamed('c.d.ts')]).toEqual([
    'm.d.ts',
    'z.d.ts',
    'm.d.ts',
  ]);
});
