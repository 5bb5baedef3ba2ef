import { ArgumentError, checkPair, checkTrees, PolicyError, type Rule } from 'prewrite';
import { describe, expect, it, test } from 'vitest';

const path = 'src/index.ts';
const plain = 'export const one = 1;\n';

describe('syntax', () => {
  it('rejects a new error, with its position', () => {
    const verdict = checkPair({ path, before: plain, after: `${plain}const two = ;\n` });
    expect(verdict.violations).toMatchObject([{ gate: 'SYNTAX_INVALID', path, line: 2, column: 13 }]);
  });

  it('rejects TypeScript syntax in a JavaScript file', () => {
    expect(checkPair({ path: 'a.js', before: null, after: 'let a: number;' }).gate).toBe('SYNTAX_INVALID');
  });

  it('lets a broken file be repaired, or edited elsewhere', () => {
    const broken = 'export function f(a: number {\n  return a;\n}\n';
    expect(checkPair({ path, before: broken, after: broken.replace(' {', ') {') }).violations).toEqual([]);
    const edited = checkPair({ path, before: broken, after: `// A note.\n${broken}` });
    expect(edited.violations).toEqual([]);
    expect(edited.skipped).toContainEqual({ path, reason: expect.stringContaining('does not parse') });
  });

  it('does not blame the user for syntax that is newer than the parser', () => {
    expect(checkPair({ path, before: null, after: "import source wasm from './a.wasm';" }).gate).toBe(
      'GATE_ERROR',
    );
  });
});

describe('limits', () => {
  it.each([
    ['size', `// ${'x'.repeat(4_000_001)}`, 'characters'],
    ['brackets', `export const a = ${'['.repeat(50_000)}${']'.repeat(50_000)};`, 'nests deeper'],
    ['calls', `export const a = ${'f('.repeat(600)}${')'.repeat(600)};`, 'nests deeper'],
    ['chained calls', `export const a = b${'.c()'.repeat(20_000)};`, 'nests deeper'],
    ['types', `export type A = ${'{ a: '.repeat(1000)}1${' }'.repeat(1000)};`, 'nests deeper'],
  ])('refuses past the limit on %s, and judges the next pair', (_name, after, cause) => {
    const verdict = checkPair({ path, before: null, after });
    expect(verdict.violations).toMatchObject([{ gate: 'GATE_ERROR', error: expect.stringContaining(cause) }]);
    expect(checkPair({ path, before: after, after: plain }).violations).toEqual([]);
  });

  it('takes a long concatenation for what it is: flat', () => {
    const text = (end: string) => `export const a = ${"'x' + ".repeat(10_000)}${end};`;
    expect(checkPair({ path, before: text("'y'"), after: text("'z'") }).violations).toEqual([]);
  });
});

describe('arguments', () => {
  it('names the allowed keys of a policy', () => {
    const check = () =>
      checkPair({ path, before: null, after: plain, policy: { api: { entry: [] } } as never });
    expect(check).toThrow(PolicyError);
    expect(check).toThrow(/api: unknown key 'entry'. Allowed keys: entryPoints/);
  });

  it('refuses a severity for a rule that does not exist', () => {
    expect(() => checkTrees({ before: {}, after: {}, policy: { severity: { cylce: 'off' } } })).toThrow(
      /'cylce'.*syntax/,
    );
  });

  it.each(['/etc/a.ts', '../a.ts', '', 'C:\\a.ts'])('refuses the path %j', (outside) => {
    expect(() => checkPair({ path: outside, before: null, after: plain })).toThrow(ArgumentError);
  });
});

describe('own rules', () => {
  const noTodo: Rule = {
    name: 'no-todo',
    gate: 'UNSAFE_PATTERN',
    check: ({ authored }) =>
      authored
        .filter((file) => file.after?.includes('TODO'))
        .map((file) => ({ path: file.path, error: 'A TODO is left.', hint: 'Do it.' })),
  };
  const pair = { path, before: plain, after: `${plain}// TODO\n` };

  it('reports like a built-in rule, under the policy', () => {
    expect(checkPair({ ...pair, rules: [noTodo] })).toMatchObject({
      gate: 'UNSAFE_PATTERN',
      error: 'A TODO is left.',
    });
    const softened = checkPair({ ...pair, rules: [noTodo], policy: { severity: { 'no-todo': 'warn' } } });
    expect(softened).toMatchObject({
      status: 'ACCEPTED',
      warnings: [{ rule: 'no-todo', line: 1, column: 1 }],
    });
  });

  it('fails closed when one throws, even one that only warns', () => {
    const check = () => {
      throw new Error('no luck');
    };
    const verdict = checkPair({ ...pair, rules: [{ ...noTodo, severity: 'warn', check }] });
    expect(verdict).toMatchObject({ gate: 'GATE_ERROR', error: expect.stringContaining('no luck') });
  });

  it('gives frozen, JSON-safe data', () => {
    const verdict = checkPair({ ...pair, rules: [noTodo] });
    expect(JSON.parse(JSON.stringify(verdict))).toStrictEqual(verdict);
    expect(
      [verdict, verdict.violations, verdict.violations[0], verdict.diff.exports].every(Object.isFrozen),
    ).toBe(true);
  });
});

test.each(['legacy', 'legacy/', './legacy', 'legacy/**'])('the policy can name a folder as %s', (folder) => {
  const after = {
    'legacy/a.ts': '// @ts-ignore\nexport {};\n',
    'legacy-two/a.ts': '// @ts-ignore\nexport {};\n',
  };
  for (const policy of [
    { generated: [folder] },
    { overrides: [{ files: [folder], severity: { 'ts-ignore': 'off' as const } }] },
  ])
    expect(checkTrees({ before: {}, after, policy }).violations.map(({ path }) => path)).toEqual([
      'legacy-two/a.ts',
    ]);
});
