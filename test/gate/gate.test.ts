import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { ArgumentError, type Mutation, PolicyError } from 'prewrite';
import { expect, test } from 'vitest';
import { REPOSITORY, tempProject } from '../support/project.js';
import { BREAK, faults, fingerprint, LIBRARY, open, write } from './support.js';

const CHARGE = 'services/billing/charge.ts';
const payload = (patch: string): Mutation => ({
  target: CHARGE,
  operation: 'modify_symbol',
  symbol: 'processPayment',
  invariants: {
    preserves_signature: true,
    max_cyclomatic_complexity: 8,
    forbidden_imports: ['stripe-internal-v1'],
  },
  patch,
});
const payment = (body: string, extra = '') =>
  `export function processPayment(cents: number${extra}): number { ${body} }`;

test.each(['library', 'command'])('the %s writes a good patch, and each invariant rejects', async (way) => {
  const project = tempProject(
    { 'tsconfig.json': LIBRARY['tsconfig.json'], [CHARGE]: `${payment('return cents;')}\n` },
    { git: true },
  );
  const gate = await open({ root: project.root });
  const apply = async (patch: string) =>
    way === 'library'
      ? gate.apply(payload(patch))
      : JSON.parse(project.prewrite(['apply', '--format', 'json'], JSON.stringify(payload(patch))).stdout);
  const before = fingerprint(project.root);
  expect((await apply(payment('return cents;', ', note?: string'))).gate).toBe('SIGNATURE_CHANGED');
  expect((await apply(payment(`${'if (cents) cents--;'.repeat(8)} return cents;`))).gate).toBe(
    'COMPLEXITY_EXCEEDED',
  );
  expect((await apply(`import 'stripe-internal-v1';\n${payment('return cents;')}`)).gate).toBe(
    'BOUNDARY_VIOLATED',
  );
  expect(fingerprint(project.root)).toEqual(before);
  expect(faults(await apply(payment('return cents + 1;')))).toEqual([]);
  expect(project.read(CHARGE)).toBe(`${payment('return cents + 1;')}\n`);
  expect(project.git('status', '--short', '--ignored')).toBe(` M ${CHARGE}\n`);
});

test('a stray violation blocks the finish and no other write, until the base is moved', async () => {
  const project = tempProject(LIBRARY);
  const gate = await open({ root: project.root });
  project.write(BREAK);
  expect(faults(await gate.apply(write('notes.md', 'a\n')))).toEqual([]);
  expect(faults(await gate.finish())).toEqual(['SIGNATURE_CHANGED src/index.ts']);
  expect(faults(await gate.check(write('src/index.ts', LIBRARY['src/index.ts'])))).toEqual([]);
  await gate.rebase();
  expect(faults(await gate.finish())).toEqual([]);
});

test.each([['--no-rebase'], ['--rebase']])(
  "a pull %s moves the base, and one's own commits do not",
  async (how) => {
    const project = tempProject({ ...LIBRARY, 'prewrite.yaml': 'protect: ["locked/**"]\n' }, { git: true });
    project.git('switch', '-c', 'team');
    project.write(BREAK);
    project.commit('Break');
    project.git('switch', 'main');
    const gate = await open({ root: project.root });
    project.write({ 'locked/a': 'a\n' });
    project.commit('Mine');
    project.git('pull', how, '.', 'team');
    for (const branch of ['main', 'team', 'main']) {
      project.git('switch', branch);
      expect(faults(await gate.finish())).toEqual(branch === 'main' ? ['PROTECTED_PATH locked/a'] : []);
    }
  },
);

test('protected paths and ways out of the root are refused', async () => {
  const project = tempProject({ ...LIBRARY, 'prewrite.yaml': 'protect: [migrations]\n' }, { git: true });
  const outside = tempProject();
  symlinkSync(outside.root, join(project.root, 'out'));
  symlinkSync(join(outside.root, 'new'), join(project.root, 'dangling'));
  symlinkSync('prewrite.yaml', join(project.root, 'alias'));
  const gate = await open({ root: project.root });
  const targets = [
    'PreWrite.YAML',
    'alias',
    'a/prewrite.json',
    '.git/hooks/pre-commit',
    '.Claude/settings.json',
    'Migrations/1.sql',
    '.prewrite/approvals/a.json',
    '../x',
    'out/x',
    'dangling',
  ];
  for (const target of targets)
    expect([target, (await gate.apply(write(target, '{}\n'))).gate]).toEqual([target, 'PROTECTED_PATH']);
  expect((await gate.apply({ operation: 'delete_file', target: 'alias' })).gate).toBe('MUTATION_INVALID');
});

test('a broken policy throws and can be repaired; a first one is not for an agent to write', async () => {
  const gate = await open({ root: tempProject({ 'prewrite.yaml': 'nonsense: 1\n' }).root });
  await expect(gate.check(write('a.md', 'a\n'))).rejects.toThrow(PolicyError);
  expect((await gate.apply(write('prewrite.yaml', 'worse: 1\n'))).status).toBe('REJECTED');
  expect(faults(await gate.apply(write('prewrite.yaml', '{}\n')))).toEqual([]);
  expect(faults(await gate.apply(write('a.md', 'a\n')))).toEqual([]);
  const bare = await open({ root: tempProject().root });
  expect((await bare.check(write('prewrite.yaml', '{}\n'))).gate).toBe('PROTECTED_PATH');
  await expect(open({ root: tempProject().root, base: 'HEAD' })).rejects.toThrow(ArgumentError);
});

test('bytes, encodings and modes survive', async () => {
  const image = Buffer.from([0x89, 0, 0xff, 0xfe, 1]);
  const project = tempProject({
    'a.png': image,
    latin: Buffer.from('caf\xe9 a\n', 'latin1'),
    wide: Buffer.from('\uFEFFé a\r\n', 'utf16le'),
    run: 'a\n',
    huge: '',
  });
  const at = (path: string) => join(project.root, path);
  chmodSync(at('run'), 0o751);
  truncateSync(at('huge'), 40_000_000);
  const gate = await open({ root: project.root });
  const edit = (target: string): Mutation => ({
    operation: 'edit',
    target,
    old_string: ' a',
    new_string: ' b',
  });
  const moves = ['a.png', 'latin', 'run', 'huge'].map((target): Mutation => ({
    operation: 'move_file',
    target,
    to: `new/${target}`,
  }));
  expect(faults(await gate.apply(edit('latin')))).toEqual(['MUTATION_INVALID latin']);
  expect(
    faults(await gate.apply([...moves, edit('wide'), write('new/run', 'b\n'), write('run/inside', 'c\n')])),
  ).toEqual([]);
  expect(readFileSync(at('new/a.png'))).toEqual(image);
  expect(readFileSync(at('new/latin'), 'latin1')).toBe('caf\xe9 a\n');
  expect(readFileSync(at('wide'), 'utf16le')).toBe('\uFEFFé b\r\n');
  expect([statSync(at('new/run')).mode & 0o777, statSync(at('new/huge')).size]).toEqual([0o751, 40_000_000]);
});

test('git-ignored and installed types are seen on both sides, and so are changes to them', async () => {
  const types = (type: string) => ({
    'gen/a.ts': `export declare const a: ${type};\n`,
    'node_modules/b/index.d.ts': `export declare const b: ${type};\n`,
  });
  const project = tempProject(
    {
      ...LIBRARY,
      '.gitignore': 'gen\nnode_modules\n',
      'node_modules/b/package.json': '{ "name": "b", "types": "index.d.ts" }',
      ...types('number'),
    },
    { git: true },
  );
  const gate = await open({ root: project.root, base: 'HEAD' });
  const use = write(
    'src/use.ts',
    "import { b } from 'b';\nimport { a } from '../gen/a.js';\nexport const c: number[] = [a, b];\n",
  );
  expect(faults(await gate.check(use))).toEqual([]);
  project.write(types('string'));
  expect(faults(await gate.check(use))).toEqual(Array(2).fill('TYPE_CHECK_FAILED src/use.ts'));
});

test('a write that follows a flood of events is noticed', async () => {
  const project = tempProject({ 'a/x': 'old\n', 'b/y': '' });
  const gate = await open({ root: project.root });
  for (let count = 0; count < 9000; count++)
    for (const name of ['y', 'z']) project.write({ [`b/${name}`]: '' });
  project.write({ 'a/x': 'new\n' });
  expect(
    faults(await gate.check({ operation: 'edit', target: 'a/x', old_string: 'new', new_string: 'newer' })),
  ).toEqual([]);
});

test('the example runner is rejected, repairs its patch and lands it', () => {
  const project = tempProject(LIBRARY);
  const output = execFileSync(
    process.execPath,
    [join(REPOSITORY, 'examples/agent-runner.js'), project.root],
    { encoding: 'utf8' },
  );
  expect(output).toMatch(/^REJECTED SIGNATURE_CHANGED.*\nACCEPTED/s);
  expect(project.read('src/index.ts')).toContain("currency = 'EUR'");
});
