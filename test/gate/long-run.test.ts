/** @module-tag long */
import fc from 'fast-check';
import { openGate } from 'prewrite';
import { expect, test } from 'vitest';
import { tempProject } from '../support/project.js';
import { write } from './support.js';

const RUNS = Number(process.env.PREWRITE_TEST_RUNS ?? 3);

/** Each file is a list of parts, and each part a list of its versions. */
const PARTS: Record<string, string[][]> = {
  'src/index.ts': [
    ['/// <reference path="./units.ts" />'],
    ["export * from './price.js';", "export * from './price.js';\nexport * from './tax.js';"],
    ["export { total } from './total.js';"],
    ['export function pay(currency: Currency, unit: Unit): void {}'],
  ],
  'src/price.ts': [
    [
      'function pad(): void {}',
      'function pad(): void {\n  // Moves all that follows.\n}',
      'function pad(n?: 1): void {}',
    ],
    [
      'export interface Price { cents: number }',
      'export interface Price { cents: number; note?: string }',
      'export interface Price { cents: number; note: string }',
    ],
    [
      'export function price(cents: number): number { return cents; }',
      'export function price(cents: number): number {\n  return cents + 1;\n}',
      'export function price(cents: number, rounded?: boolean): number { return cents; }',
      'export function price(cents: number, rounded: boolean): number { return cents; }',
    ],
  ],
  'src/tax.ts': [
    [
      'export function tax() { return 1; }',
      'export function tax() {\n  return 1 + 1;\n}',
      "export function tax() { return 'a'; }",
    ],
    ["import './more.js';", ''],
  ],
  'src/total.ts': [
    ["import { price, type Price } from './price.js';\nimport { tax } from './tax.js';"],
    [
      'export function total(): number { return price(1) * tax(); }',
      'export function total(): number { return price(2); }',
      'export function total() { return tax(); }',
    ],
    [
      'const one: Price = { cents: 1 };',
      'const one: Price = { cents: 2 };',
      "const one: Price = { cents: '3' };",
    ],
  ],
  'src/more.ts': [
    [
      "export {};\ndeclare module './price.js' { interface Price {} }",
      "export {};\ndeclare module './price.js' { interface Price { kind?: 1 } }",
      "export {};\ndeclare module './price.js' { interface Price { kind: 1 } }",
    ],
  ],
  'src/currency.d.ts': [['type Currency = 1 | 2;', 'type Currency = 1 | 2 | 3;', 'type Currency = 1;']],
  'src/units.ts': [['type Unit = 1 | 2;', 'type Unit = 1 | 2 | 3;', 'type Unit = 1;']],
  'package.json': [
    [
      '{ "name": "shop", "type": "module", "exports": "./src/index.ts" }',
      '{ "name": "shop", "type": "module", "exports": "./src/index.ts", "description": "A shop" }',
      '{ "name": "shop", "type": "module", "exports": "./src/price.ts" }',
    ],
  ],
  'src/price.test.ts': [
    ["import { price } from './price.js';"],
    ['price(1);', 'price(1);\nprice(2);', "price('3');"],
  ],
};

type Versions = Record<string, number[]>;

const textOf = (path: string, versions: Versions) =>
  `${PARTS[path]!.map((part, index) => part[versions[path]?.[index] ?? 0]).join('\n')}\n`;

const step = fc.record({
  way: fc.constantFrom('check', 'apply', 'outside', 'outside'),
  edit: fc.constantFrom(
    ...Object.entries(PARTS).flatMap(([path, parts]) =>
      parts.flatMap((versions, part) =>
        versions.length > 1 ? versions.map((_, version) => ({ path, part, version })) : [],
      ),
    ),
  ),
});

const written = (...edits: [name: string, part: number, version: number][]) =>
  edits.map(([name, part, version]) => ({
    way: 'outside' as const,
    edit: { path: `src/${name}.ts`, part, version },
  }));

const EXAMPLES = [
  // An error points at a declaration, which then moves.
  written(['total', 2, 1], ['price', 1, 2], ['price', 0, 1], ['price', 0, 0]),
  // A file that exports nothing adds to a published type.
  written(['price', 2, 2], ['more', 0, 1], ['more', 0, 2]),
  // Files that nothing imports declare global types.
  written(['currency.d', 0, 1], ['units', 0, 1], ['units', 0, 2], ['units', 0, 0], ['currency.d', 0, 2]),
];

test('at every step of a long run, a warm gate gives the bytes that a fresh one gives', async () => {
  const bumps = new Set<string>();
  const property = fc.asyncProperty(fc.array(step, { minLength: 14, maxLength: 14 }), async (steps) => {
    let versions: Versions = {};
    const project = tempProject(
      {
        'tsconfig.json': '{ "compilerOptions": { "strict": true, "lib": ["es5"], "module": "preserve" } }',
        ...Object.fromEntries(Object.keys(PARTS).map((path) => [path, textOf(path, versions)])),
      },
      { git: true },
    );
    const settings = { root: project.root, base: 'HEAD' };
    const warm = await openGate(settings);
    for (const { way, edit } of steps) {
      const own = PARTS[edit.path]!.map((_, part) =>
        part === edit.part ? edit.version : (versions[edit.path]?.[part] ?? 0),
      );
      const next = { ...versions, [edit.path]: own };
      const mutation = write(edit.path, textOf(edit.path, next));
      if (way === 'outside') project.write({ [edit.path]: mutation.content });
      const fresh = await openGate(settings);
      const expected = await (way === 'outside' ? fresh.finish() : fresh.check(mutation));
      await fresh.close();
      const verdict = await (way === 'outside' ? warm.finish() : warm[way](mutation));
      expect(JSON.stringify(verdict, null, 1)).toBe(JSON.stringify(expected, null, 1));
      if (way === 'outside' || (way === 'apply' && verdict.status === 'ACCEPTED')) versions = next;
      bumps.add(verdict.diff.bump);
    }
    await warm.close();
  });
  await fc.assert(property, {
    seed: 1,
    numRuns: RUNS + EXAMPLES.length,
    examples: EXAMPLES.map((steps) => [steps]),
    endOnFailure: true,
  });
  expect([...bumps]).toEqual(expect.arrayContaining(['patch', 'minor', 'major']));
});
