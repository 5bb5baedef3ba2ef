import { checkPair, type Policy } from 'prewrite';
import { describe, expect, test } from 'vitest';
import { summarise } from '../support/cases.js';

const judge = (before: string | null, after: string | null, policy: Policy = {}) =>
  checkPair({ path: 'a.tsx', before, after, policy: { api: { entryPoints: [] }, ...policy } });
const namesIn = (source: string) => judge(null, source).diff.functions.map(({ name }) => name);
const withComplexity = (complexity: number) =>
  `function f(a) { return a${' || a'.repeat(complexity - 1)}; }\n`;

describe('the limit', () => {
  test('is 20 and only warns until one is set', () => {
    expect(summarise(judge(null, withComplexity(20)))).toBe('accepted\n');
    expect(judge(null, withComplexity(21))).toMatchObject({
      status: 'ACCEPTED',
      warnings: [
        { gate: 'COMPLEXITY_EXCEEDED', symbol: 'f', complexity: 21, limit: 20, line: 1, column: 10 },
      ],
    });
  });

  test.each<[Policy, string]>([
    [{ severity: { complexity: 'reject' } }, 'REJECTED'],
    [{ complexity: { max: 20 }, severity: { complexity: 'warn' } }, 'ACCEPTED'],
    [{ overrides: [{ files: ['*.tsx'], complexity: { max: 20 } }] }, 'REJECTED'],
    [{ overrides: [{ files: ['other/**'], complexity: { max: 5 } }] }, 'ACCEPTED'],
    [{ complexity: { max: 5 }, overrides: [{ files: ['*.tsx'], complexity: { max: 21 } }] }, 'ACCEPTED'],
    [
      { complexity: { max: 5 }, overrides: [{ files: ['*.tsx'], complexity: { count: 'escomplex' } }] },
      'REJECTED',
    ],
  ])('under %j gives %s', (policy, status) => {
    expect(judge(null, withComplexity(21), policy).status).toBe(status);
  });

  test('has an id that survives moved lines and covers the count', () => {
    const idOf = (source: string) => judge(null, source).warnings[0]!.id;
    expect(idOf(`\n\n${withComplexity(21)}`)).toBe(idOf(withComplexity(21)));
    expect(idOf(withComplexity(22))).not.toBe(idOf(withComplexity(21)));
  });

  test('counts a chain that is far deeper than the stack', () => {
    expect(judge(withComplexity(30_000), withComplexity(30_010)).warnings).toMatchObject([
      { complexity: 30_010 },
    ]);
  });

  test('follows each of many old offenders through a rename', () => {
    const file = (prefix: string) =>
      Array.from(
        { length: 500 },
        (_, n) => `function ${prefix}${n}(a) { return a.x${n} || a.y${n} || ${n}; }`,
      ).join('\n');
    expect(summarise(judge(file('old'), file('new'), { complexity: { max: 2 } }))).toBe('accepted\n');
  });
});

test('the hint names a part whose extraction is enough', () => {
  const source = `function total(rows, mode) {
  if (!rows) return 0;
  let sum = 0;
  for (const row of rows) {
    if (row.hidden) continue;
    switch (mode) {
      case 'net': sum += row.net; break;
      case 'gross': sum += row.gross ?? 0; break;
    }
  }
  return sum;
}`;
  expect(judge(null, source, { complexity: { max: 4 } }).violations[0]!.hint).toBe(
    'Remove 3 of its branches, or move them into another function. ' +
      'It is enough to extract lines 6-9 (`switch (mode) {`, saves 3). ' +
      'Branches: 2 × if (lines 2, 5), 2 × case (lines 7, 8), 1 × loop (line 4), 1 × ?? (line 8).',
  );
});

describe('names', () => {
  test.each([
    ['function f(a: 1): void; function f(a) {}', ['f']],
    ['const f = (function inner() {}) as F', ['f']],
    ['export default () => {}', ['default']],
    ['export default class { m() {} }', ['default.m']],
    ['namespace A.B { export function f() {} }', ['A.B.f']],
    [
      'class C { constructor() {} static of() {} #p() {} f = () => {}; n = 1 }',
      ['C.constructor', 'C.of', 'C.#p', 'C.f'],
    ],
    ['class C { get x() {} set x(v) {} static m() {} m() {} }', ['C.x', 'set C.x', 'static C.m', 'C.m']],
    ['const C = class { [Symbol.iterator]() {} }', ['C.[Symbol.iterator]']],
    ["const api = { users: { list() {}, 'by-id': () => {} } }", ['api.users.list', 'api.users.by-id']],
    ['exports.run = function () {}; A.prototype.m = () => {}', ['exports.run', 'A.prototype.m']],
    ['const handler = wrap(() => {})', ['handler.<wrap callback>']],
    [
      "test('adds', () => { a.b().map(() => {}) })",
      ["<test('adds') callback>", "<test('adds') callback>.<map callback>"],
    ],
    ['const curry = (a = () => {}) => (b) => {}', ['curry', 'curry.a', 'curry.<returned>']],
    ['(() => {})(); [() => {}, () => {}]', ['<called at once>', '<anonymous>', '<anonymous>#2']],
    ['const Ünï = () => <a onClick={() => {}} />', ['Ünï', 'Ünï.onClick']],
    ['const { a } = make(() => {}), { b = () => {} } = c', ['<make callback>', 'b']],
  ])('%s', (source, names) => {
    expect(namesIn(source)).toEqual(names);
  });

  test('diff.functions lists what was touched, and nothing else', () => {
    const before =
      'function same() {}\nfunction edited(a) {}\nfunction gone(a) { a?.b }\nclass C { n = a ?? 1 }';
    const after = 'function added() {}\nfunction same() {}\nfunction edited(a) { a && b }\nclass C { n = 1 }';
    expect(judge(before, after).diff.functions).toEqual([
      { path: 'a.tsx', name: 'added', before: null, after: 1 },
      { path: 'a.tsx', name: 'edited', before: 1, after: 2 },
      { path: 'a.tsx', name: 'C.n', before: 2, after: 1 },
      { path: 'a.tsx', name: 'gone', before: 2, after: null },
    ]);
  });

  test('a callback keeps its name when another is put in front of it', () => {
    const { functions } = judge(
      'on((a) => a.x && a.y && a.z);',
      'on(() => 0);\non((a) => a.x && a.y && a.z && 1);',
    ).diff;
    expect(functions).toEqual([
      { path: 'a.tsx', name: '<on callback>#2', before: null, after: 1 },
      { path: 'a.tsx', name: '<on callback>', before: 3, after: 4 },
    ]);
  });
});
