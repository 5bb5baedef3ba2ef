import { expect, test } from 'vitest';
import { parse } from '../../src/syntax/parse.js';
import { Hearing } from '../../src/engine/hearing.js';
import { complexityFamily, listFunctions } from '../../src/rules/complexity/index.js';
import { changeBetween } from '../../src/files/change.js';
import { memoryTree } from '../../src/files/overlay.js';

const tangled = 'export function tangled(a: number) {\n  return a > 1 && a < 9 ? 1 : 2;\n}\n';
const cart = (result: string) => `export class Cart {\n  add(a: number) {\n    return ${result};\n  }\n}\n`;
const tree = (files: Record<string, string>) => memoryTree(new Map(Object.entries(files)));
const before = tree({ 'a.ts': tangled + cart('a') });

test.each([
  ['the symbol at its limit', 'Cart.add', 'a || 1', []],
  ['the symbol', 'Cart.add', 'a || 1 || 2', ['Cart.add']],
  ['a function inside it', 'Cart.add', '[a].map((b) => b || a || 1)', ['Cart.add.<map callback>']],
  ['the members of a class', 'Cart', 'a || 1 || 2', ['Cart.add']],
  ['an old offender that did not change', 'tangled', 'a', ['tangled']],
  ['without a symbol, only what is touched', undefined, 'a || 1 || 2', ['Cart.add']],
])('max_cyclomatic_complexity holds %s', (_title, symbol, result, symbols) => {
  const change = changeBetween(before, tree({ 'a.ts': tangled + cart(result) }));
  const hearing = new Hearing(change, {}, { invariants: [{ path: 'a.ts', symbol, maxComplexity: 2 }] });
  hearing.run(complexityFamily.invariantRules!);
  expect(hearing.charges).toMatchObject(
    symbols.map((name) => ({ rejects: true, violation: { symbol: name, complexity: 3, limit: 2 } })),
  );
});

test.each([
  [tangled, true],
  [tangled.replace('a > 1 && a < 9 ? 1 : 2', 'a || -a || 0'), false],
])('only a copy of an old offender can be mended by a later step: %#', (text, unfinished) => {
  const change = changeBetween(before, tree({ 'a.ts': tangled + cart('a'), 'b.ts': text }));
  const hearing = new Hearing(change, { complexity: { max: 2 } });
  hearing.run(complexityFamily.rules!);
  expect(hearing.charges).toMatchObject([{ rejects: true, unfinished }]);
});

test('the functions of one file can be listed', () => {
  expect(listFunctions(parse('a.ts', tangled + cart('a')), 'a.ts', { complexity: { max: 7 } })).toEqual([
    { name: 'tangled', line: 1, endLine: 3, complexity: 3, limit: 7 },
    { name: 'Cart.add', line: 5, endLine: 7, complexity: 1, limit: 7 },
  ]);
});
