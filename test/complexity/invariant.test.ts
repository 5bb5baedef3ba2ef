import { expect, test } from 'vitest';
import { listFunctions } from '../../src/syntax/complexity/functions.js';
import { parse } from '../../src/syntax/parse.js';
import { gateOn, write } from '../types/support.js';

const tangled = 'export function tangled(a: number) {\n  return a > 1 && a < 9 ? 1 : 2;\n}\n';
const cart = (result: string) => `export class Cart {\n  add(a: number) {\n    return ${result};\n  }\n}\n`;
const FILES = { 'a.ts': tangled + cart('a') };

const modify = (symbol: string, patch: string) => ({
  operation: 'modify_symbol' as const,
  target: 'a.ts',
  symbol,
  patch,
});
const add = (result: string) => modify('Cart.add', `add(a: number) { return ${result}; }`);

test.each([
  ['the symbol at its limit', add('a || 1'), []],
  ['the symbol', add('a || 1 || 2'), ['Cart.add']],
  ['a function inside it', add('[a].map((b) => b || a || 1)'), ['Cart.add.<map callback>']],
  ['the members of a class', modify('Cart', cart('a || 1 || 2')), ['Cart.add']],
  ['an old offender that gets no worse', modify('tangled', tangled.replace('9', '8')), ['tangled']],
  ['without a symbol, only what is touched', write('a.ts', tangled + cart('a || 1 || 2')), ['Cart.add']],
])('max_cyclomatic_complexity holds %s', async (_title, mutation, symbols) => {
  const { gate } = await gateOn(FILES);
  const { violations } = await gate.check({ ...mutation, invariants: { max_cyclomatic_complexity: 2 } });
  expect(violations).toMatchObject(symbols.map((name) => ({ symbol: name, complexity: 3, limit: 2 })));
});

test.each([
  [tangled, 'ACCEPTED'],
  [tangled.replace('a > 1 && a < 9 ? 1 : 2', 'a || -a || 0'), 'REJECTED'],
])('only a copy of an old offender can be mended by a later step: %#', async (text, status) => {
  const { gate } = await gateOn(FILES, { policy: { complexity: { max: 2 } } });
  expect((await gate.check(write('b.ts', text))).status).toBe('REJECTED');
  expect((await gate.check(write('b.ts', text), { partial: true })).status).toBe(status);
});

test('the functions of one file can be listed', () => {
  expect(listFunctions(parse('a.ts', FILES['a.ts']), 'a.ts', { complexity: { max: 7 } })).toEqual([
    { name: 'tangled', line: 1, endLine: 3, complexity: 3, limit: 7 },
    { name: 'Cart.add', line: 5, endLine: 7, complexity: 1, limit: 7 },
  ]);
});
