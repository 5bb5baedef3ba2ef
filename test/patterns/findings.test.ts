import { spawnSync } from 'node:child_process';
import { checkPair, checkTrees, openGate, PolicyError } from 'prewrite';
import { describe, expect, onTestFinished, test } from 'vitest';
import { summarise } from '../support/cases.js';
import { REPOSITORY, tempProject } from '../support/project.js';
import { ours } from './support.js';

const added = (after: string, path = 'a.ts') => ours(checkPair({ path, before: null, after }));
const TEST = `it('adds', () => { expect(add(1, 2)).toBe(3); });\n`;

describe('findings', () => {
  test('a rewritten expectation shows both forms, and approving one approves no other', () => {
    const rewrite = (value: number, lead = '') =>
      ours(
        checkTrees({
          before: { 'add.ts': 'export const add = (a, b) => a + b;', 'add.test.ts': TEST },
          after: {
            'add.ts': 'export const add = (a, b) => a * b;',
            'add.test.ts': lead + TEST.replace('3', String(value)),
          },
          policy: { severity: { 'expectation-changed': 'warn' } },
        }),
      ).warnings;
    expect(rewrite(2)).toMatchObject([
      { before: 'expect(add(1, 2)).toBe(3)', after: 'expect(add(1, 2)).toBe(2)' },
    ]);
    expect(rewrite(2, '\n\n')[0]?.id).toBe(rewrite(2)[0]?.id);
    expect(rewrite(5)[0]?.id).not.toBe(rewrite(2)[0]?.id);
  });

  test('a test on its way to another file warns until the finish', async () => {
    const project = tempProject({ 'a.test.js': TEST });
    const gate = await openGate({ root: project.root });
    onTestFinished(() => gate.close());
    const removal = { target: 'a.test.js', operation: 'write_file', content: '' } as const;
    expect((await gate.check(removal)).violations).toMatchObject([{ rule: 'test-deleted' }]);
    expect(await gate.check(removal, { partial: true })).toMatchObject({
      status: 'ACCEPTED',
      warnings: [{ rule: 'test-deleted' }],
    });
    project.write({ 'a.test.js': '' });
    expect((await gate.finish()).violations).toMatchObject([{ rule: 'test-deleted' }]);
    project.write({ 'b.test.js': TEST });
    expect(await gate.finish()).toMatchObject({ status: 'ACCEPTED', warnings: [] });
  });

  test.each([
    ['{ "compilerOptions": { "strict": false } }', 'tsconfig-loosened'],
    ['{ "compilerOptions": { "strict": true }, "exclude": ["src/legacy/**"] }', 'tsconfig-narrowed'],
    ['{ "compilerOptions": { "strict": true }, "exclude": ["**/*.test.ts"] }', 'tsconfig-narrowed'],
    ['{ "compilerOptions": { "strict": true }, "exclude": ["dist", "node_modules"] }', undefined],
  ])('a tsconfig judged alone: %s', (after, rule) => {
    const { violations } = ours(
      checkPair({ path: 'tsconfig.json', before: '{ "compilerOptions": { "strict": true } }', after }),
    );
    expect(violations.map((found) => found.rule)).toEqual(rule ? [rule] : []);
  });

  test('the policy names further test files', () => {
    const input = { path: 'checks/add.ts', before: TEST, after: '' };
    expect(checkPair(input).violations).toEqual([]);
    expect(checkPair({ ...input, policy: { tests: ['checks/**'] } }).violations).toMatchObject([
      { rule: 'test-deleted' },
    ]);
  });
});

describe('bad input', () => {
  test.each([
    [
      { forbidden: [{ pattern: 'console.log(', message: 'No.' }] },
      'patterns.forbidden.0.pattern: expected one expression or statement',
    ],
    [{ forbidden: [{ pattern: 'a(); b();', message: 'No.' }] }, 'expected one expression or statement'],
    [{ forbidden: [{ pattern: '$$$', message: 'No.' }] }, 'expected one expression or statement'],
    [{ restricted: [{ use: 'includes()' }] }, 'patterns.restricted.0.use'],
    [{ escaper: [] }, 'Allowed keys: escapers'],
  ])('%j is a policy error', (patterns, message) => {
    const check = () => checkPair({ path: 'a.ts', before: '', after: 'a();', policy: { patterns } as never });
    expect(check).toThrow(PolicyError);
    expect(check).toThrow(message);
  });

  const PATHS = [
    'package.json',
    'tsconfig.json',
    '.eslintrc.json',
    'biome.json',
    '.nycrc',
    '.github/workflows/ci.yml',
    '.gitlab-ci.yml',
  ];
  test.each([
    '',
    'null',
    '[]',
    '3',
    '{',
    '{"scripts":[1],"jobs":{"a":null},"on":3,"extends":7,"rules":{"a":{}},"exclude":"x"}',
    '{"scripts":{"test":"npm test ${ \\""},"extends":"./tsconfig.json"}',
  ])('settings that hold %j get a verdict', (text) => {
    const odd = Object.fromEntries(PATHS.map((path) => [path, text]));
    const plain = Object.fromEntries(PATHS.map((path) => [path, '{}']));
    for (const [before, after] of [
      [odd, plain],
      [plain, odd],
    ] as const) {
      expect(checkTrees({ before, after }).violations.filter(({ gate }) => gate === 'GATE_ERROR')).toEqual(
        [],
      );
    }
  });

  test('settings that do not parse are listed as not compared', () => {
    const { skipped } = checkPair({ path: '.github/workflows/ci.yml', before: 'on: push', after: 'on: [' });
    expect(skipped).toContainEqual(expect.objectContaining({ rule: 'workflow-weakened' }));
  });

  test('long, circular and branching flows end', { tags: 'long' }, () => {
    const sum = Array.from({ length: 5000 }, () => '"a"').join(' + ');
    expect(summarise(added(`el.innerHTML = ${sum};`))).toBe('accepted\n');
    expect(
      summarise(
        added('const a = b, b = a; let n = { next: a }; while (n) n = n.next; el.innerHTML = a; [].sort(a);'),
      ),
    ).toBe('accepted\n');
    const doubling = Array.from(
      { length: 40 },
      (_, level) => `const f${level + 1} = (x) => f${level}(x) + f${level}(x);`,
    );
    expect(
      added(`const f0 = (x) => x; ${doubling.join('')} el.innerHTML = f40(data);`).violations,
    ).toMatchObject([{ rule: 'unescaped-html' }]);
    const names = Array.from({ length: 30 }, (_, index) => `test:${index}`);
    const manifest = (version: string) =>
      JSON.stringify({
        scripts: { version, ...Object.fromEntries(names.map((name) => [name, 'run-s test:* && jest'])) },
      });
    expect(
      summarise(ours(checkPair({ path: 'package.json', before: manifest('a'), after: manifest('b') }))),
    ).toBe('accepted\n');
  });
});

test('the matcher is loaded only for a policy that has a pattern', () => {
  const script = `
    import { createRequire } from 'node:module';
    import { checkPair } from 'prewrite';
    const isLoaded = () => Object.keys(createRequire(process.cwd() + '/').cache).some((path) => path.includes('ast-grep'));
    for (const forbidden of [[], [{ pattern: 'a()', message: 'No.' }]]) {
      checkPair({ path: 'a.ts', before: '', after: 'a();', policy: { patterns: { forbidden } } });
      console.log(isLoaded());
    }`;
  expect(
    spawnSync(process.execPath, ['--input-type=module', '-e', script], { cwd: REPOSITORY, encoding: 'utf8' })
      .stdout,
  ).toBe('false\ntrue\n');
});
