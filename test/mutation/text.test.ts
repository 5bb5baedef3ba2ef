import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { mutationSchema } from '../../src/mutation/schema.js';
import { applied, plan, refusal, windows } from './plan.js';

const edit = (old_string: string, new_string: string, more = {}) => ({
  target: 'a.ts',
  operation: 'edit',
  old_string,
  new_string,
  ...more,
});
const write = (target: string, content = 'x') => ({ target, operation: 'write_file', content });
const move = (target: string, to: string) => ({ target, operation: 'move_file', to });
const remove = (target: string) => ({ target, operation: 'delete_file' });

describe('edit', () => {
  test.each([
    ['is literal', 'a.b', edit('.', "$&$'$1"), "a$&$'$1b"],
    ['replaces all on request', 'a a a', edit('a', 'aa', { replace_all: true }), 'aa aa aa'],
    ['sees through CRLF and a mark', windows('a\nb\nc\n'), edit('a\nb', 'x\ny\nz'), windows('x\ny\nz\nc\n')],
    ['gives new lines the ending of their own line', 'a\nb\r\nc\n', edit('b', 'b\nb'), 'a\nb\r\nb\r\nc\n'],
    ['takes CRLF for a file without', 'a\nb\n', edit('a\r\nb', 'c\r\nd'), 'c\nd\n'],
    ['can convert line endings', 'a\r\nb\r\n', edit('\r\n', '\n', { replace_all: true }), 'a\nb\n'],
    ['can remove the mark', '\uFEFFa', edit('\uFEFFa', 'a'), 'a'],
    ['leaves a lone carriage return', 'a\rb\n', edit('b', 'c'), 'a\rc\n'],
    ['fills an empty file', '', edit('', 'a'), 'a'],
  ])('%s', (_title, before, mutation, after) => {
    expect(applied({ 'a.ts': before }, mutation)).toEqual({ 'a.ts': after });
  });

  test('with an empty old_string creates a file', () => {
    expect(applied({}, edit('', 'a'))).toEqual({ 'a.ts': 'a' });
  });

  test('gives a file saved on Windows the result of the plain one', () => {
    const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n', 'é', '😀'), maxLength: 8 });
    const property = fc.property(text, text, text, text, (head, wanted, tail, replacement) => {
      fc.pre(wanted !== '' && wanted !== replacement);
      const before = `${head + wanted + tail}\n`;
      const mutation = edit(wanted, replacement, { replace_all: true });
      const after = before.split(wanted).join(replacement);
      expect(applied({ 'a.ts': before }, mutation)['a.ts']).toBe(after);
      expect(applied({ 'a.ts': windows(before) }, mutation)['a.ts']).toBe(windows(after));
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  const source =
    'function total(rows) {\n\tlet sum = 0;\n\tfor (const row of rows) sum += row.price;\n\treturn sum;\n}\n';
  test.each([
    [edit('sum', 'all'), 2, 'old_string occurs 3 times, on lines 2, 3, 4.'],
    [edit('let sum = 1;', 'x'), 2, 'Near matches: line 2 has "\\tlet sum = 0;".'],
    [edit('sum += row.cost', 'x'), 3, 'Near matches: line 3 has'],
    [
      edit('total(rows) {\n  let sum = 0;\n', 'x'),
      2,
      'line 2 has "\\tlet sum = 0;" in place of "  let sum = 0;".',
    ],
    [edit('nothing like it', 'x'), 1, 'old_string is not in the file.'],
    [edit('', 'x'), 1, 'old_string is empty'],
    [edit('sum', 'sum'), 1, 'are the same'],
  ])('refuses %j', (mutation, line, error) => {
    expect(refusal({ 'a.ts': source }, mutation)).toMatchObject({
      gate: 'MUTATION_INVALID',
      path: 'a.ts',
      line,
      error: expect.stringContaining(error),
    });
  });
});

describe('a list', () => {
  test('lets each mutation see those before it', () => {
    const list = [write('new.ts', 'a'), move('new.ts', 'a.ts'), edit('a', 'b'), remove('old.ts')];
    expect(plan({ 'old.ts': '' }, list)).toMatchObject({
      edits: new Map([
        ['a.ts', 'b'],
        ['old.ts', null],
      ]),
      moves: new Map(),
    });
  });

  test('can swap two files', () => {
    expect(plan({ a: '1', b: '2' }, [move('a', 't'), move('b', 'a'), move('t', 'b')])).toMatchObject({
      edits: new Map([
        ['a', '2'],
        ['b', '1'],
      ]),
      moves: new Map([
        ['a', 'b'],
        ['b', 'a'],
      ]),
    });
  });

  test('that undoes itself has no edits', () => {
    const nothing = { ok: true, edits: new Map(), moves: new Map(), invariants: [], decisions: [] };
    expect(plan({ a: '1' }, [move('a', 'b'), move('b', 'a')])).toEqual(nothing);
    expect(plan({}, [])).toEqual(nothing);
  });

  test('carries invariants to where a file ends up', () => {
    const promise = { invariants: { max_cyclomatic_complexity: 2 }, decisions: ['0001'] };
    expect(
      plan({ 'a.ts': 'a' }, [
        edit('a', 'b', promise),
        { ...move('a.ts', 'b.ts'), decisions: ['0001', '0002'] },
      ]),
    ).toMatchObject({
      invariants: [{ path: 'b.ts', maxComplexity: 2 }],
      decisions: ['0001', '0002'],
    });
  });

  test('says which mutation failed', () => {
    expect(refusal({ 'a.ts': 'a' }, [remove('a.ts'), edit('a', 'b')]).error).toBe(
      "Mutation 2 of 2: 'a.ts' was moved or deleted earlier in this change.",
    );
  });
});

describe('targets', () => {
  const files = { 'src/cart.ts': '', 'src/shop.ts': '' };
  test.each([
    [remove('cart.ts'), "There is no file 'cart.ts'. Near matches: src/cart.ts."],
    [remove('src/crat.ts'), "There is no file 'src/crat.ts'. Near matches: src/cart.ts."],
    [remove('src'), "'src' is a folder."],
    [write('lib/'), "'lib' is a folder."],
    [write('src/cart.ts/a'), "'src/cart.ts' is a file, so it cannot hold 'src/cart.ts/a'."],
    [[write('lib/a'), write('lib')], "Mutation 2 of 2: 'lib' is a folder."],
    [move('src/cart.ts', 'src/shop.ts'), "'src/shop.ts' already exists."],
    [write('a/'.repeat(50_000)), 'A path is over the limit of 4096 characters.'],
  ])('%#: refused', (mutation, error) => {
    expect(refusal(files, mutation)).toMatchObject({ gate: 'MUTATION_INVALID', error });
  });

  test.each([write('../a'), write('src/../../a'), write('/a'), write('..\\a'), move('src/cart.ts', '../a')])(
    '%j is outside the root',
    (mutation) => {
      expect(refusal(files, mutation).gate).toBe('PROTECTED_PATH');
    },
  );
});

describe('a malformed payload', () => {
  test.each([
    [null, 'expected object'],
    [[[]], 'expected object'],
    [{ operation: 'rename' }, 'operation'],
    [{ ...write('a'), content: 1 }, 'content: Invalid input: expected string'],
    [{ ...write('a'), content: '\uD83D' }, 'surrogate'],
    [{ ...write('a'), invariants: { preserve_signature: true } }, 'Allowed keys: preserves_signature,'],
    [{ ...write('a'), invariants: { max_cyclomatic_complexity: 0 } }, 'max_cyclomatic_complexity'],
    [{ ...write('a'), agent: 'x' }, "unknown key 'agent'"],
  ])('%j', (payload, error) => {
    expect(refusal({}, payload)).toMatchObject({
      rule: 'malformed-mutation',
      error: expect.stringContaining(error),
      hint: expect.stringContaining('edit (target, old_string, new_string)'),
    });
  });

  test('never throws', () => {
    const fragments = [
      'f',
      'A',
      '.',
      'm',
      ' ',
      '\n',
      '\r',
      '{',
      '}',
      '()',
      '/*',
      '`',
      ';',
      ',',
      '@@',
      '-',
      '+',
      'function ',
      'class ',
      'const ',
      'import ',
      'default',
      '--- a/a.ts\n+++ b/a.ts\n',
      '@@ -1 +1 @@\n',
      '*** Begin Patch\n*** Update File: a.ts\n',
      '\n*** End Patch',
      'diff --git ',
    ];
    const patch = fc.string({ unit: fc.constantFrom(...fragments) });
    const symbol = fc.oneof(fc.constantFrom('f', 'A', 'A.m', 'A.f', 'default'), patch);
    const payload = fc.oneof(
      fc.anything(),
      fc.record({ operation: fc.constant('apply_patch'), patch }),
      fc.record({
        operation: fc.constantFrom('modify_symbol', 'add_symbol'),
        target: fc.constant('a.ts'),
        symbol,
        patch,
      }),
    );
    const files = { 'a.ts': 'function f() {}\nexport default class A { m() {} }\n' };
    fc.assert(
      fc.property(payload, (value) => typeof plan(files, value).ok === 'boolean'),
      { seed: 1, numRuns: 5000 },
    );
  });
});

test('the schema can be written as JSON Schema', () => {
  expect(JSON.stringify(z.toJSONSchema(mutationSchema))).toContain('Class.member');
});
