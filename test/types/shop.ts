import fc from 'fast-check';
import type { Files } from './support.js';

/** Each file is a list of lines, and each line has a few forms. The first forms compile together. */
const LINES: Record<string, string[][]> = {
  'core/money.ts': [
    [
      'export function cents(amount: number): number { return amount * 100; }',
      'export function cents(amount: number): number { return 100 * amount; }',
      'export function cents(amount: number): number { return `${amount}`; }',
      'export function cents(amount: string): number { return amount.length; }',
      'export function cents(amount: number, exact?: boolean): number { return amount; }',
      '',
    ],
    [
      'export const rate = () => { return 2; };',
      'export const rate = () => { return 1 + 1; };',
      'export const rate = () => { return 3 - 1; };',
      "export const rate = () => { return 'two'; };",
    ],
    [
      'export interface Money { value: number }',
      'export interface Money { value: string }',
      'export interface Money { value: number; unit: string }',
    ],
  ],
  'core/till.ts': [
    ["import { rate } from './money';"],
    [
      'export class Till { private sum() { return 1; } double() { return rate(); } }',
      "export class Till { private sum() { return '1'; } double() { return rate(); } }",
      'export class Till { private sum() { return 1; } double() { return [rate()]; } }',
    ],
  ],
  'core/index.ts': [
    ["export * from './money';", "export { cents, rate } from './money';"],
    ["export { Till } from './till';", ''],
  ],
  'core/env.d.ts': [['declare const LIMIT: number;', 'declare const LIMIT: string;', '']],
  'app/cart.ts': [
    ["import { cents, rate, type Money } from '@shop/core';"],
    [
      'export const total = cents(1);',
      "export const total = cents('1');",
      'export const total = [cents(1)];',
    ],
    [
      'export const taxed = () => { return rate(); };',
      'export const taxed = () => { return String(rate()); };',
    ],
    ['export const free: Money = { value: 0 };', "export const free: Money = { value: '0' };"],
  ],
  'app/pay.ts': [
    ["import * as cart from './cart';"],
    ['export const due: number = cart.total;', 'export const due: number = cart.total + 1;'],
    ['export const tax: number = cart.taxed();', 'export const tax: string = cart.taxed();'],
  ],
  'app/audit.ts': [
    ["import { Till } from '@shop/core';"],
    ["export const sum: number = new Till()['sum']();"],
    ['export const double: number = new Till().double();', 'export const double = new Till().double();'],
    ['export const limit: number = LIMIT;', 'export const limit = LIMIT;'],
  ],
  'app/report.ts': [
    ["import { rate } from '@shop/core';"],
    ['export const shown = rate().toFixed();', 'export const shown = 1;'],
  ],
};

/** The form of each line by file; a file that is left out does not exist. */
export type Shop = Record<string, number[] | undefined>;

export const FIRST: Shop = Object.fromEntries(
  Object.entries(LINES).map(([path, lines]) => [path, lines.map(() => 0)]),
);

export const edit = fc.constantFrom(...Object.keys(LINES), 'core/money.ts', 'core/money.ts').chain((path) =>
  fc.record({
    path: fc.constant(path),
    line: fc.nat(LINES[path].length - 1),
    form: fc.nat(59),
    deletes: fc.nat(11).map((draw) => draw === 5),
  }),
);

type Edit = typeof edit extends fc.Arbitrary<infer Value> ? Value : never;

export function edited(shop: Shop, edits: Edit[]): Shop {
  return edits.reduce(
    (current, { path, line, form, deletes }) => ({
      ...current,
      [path]: deletes
        ? undefined
        : (current[path] ?? FIRST[path])?.with(line, form % LINES[path][line].length),
    }),
    shop,
  );
}

const compilerOptions = { strict: true, module: 'preserve', lib: ['es5'], types: [], noEmit: true };

/** Two packages, of which the second sees the first through a build that is not there. */
export function filesOf(shop: Shop): Files {
  const texts = Object.entries(shop).flatMap(([path, forms]) =>
    forms ? [[path, forms.map((form, line) => `${LINES[path][line][form]}\n`).join('')]] : [],
  );
  const tsconfig = (include: string[]) => JSON.stringify({ compilerOptions, include });
  return {
    ...Object.fromEntries(texts),
    // In a larger project, a step is a small part, and takes over from the one before.
    ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`notes/${index}.txt`, ''])),
    'package.json': '{ "private": true, "workspaces": ["core", "app"] }',
    'core/package.json': '{ "name": "@shop/core", "private": true, "main": "dist/index.js" }',
    'core/tsconfig.json': tsconfig(['.']),
    'app/package.json': '{ "name": "@shop/app", "private": true }',
    'app/tsconfig.json': tsconfig(['.', '../core/env.d.ts']),
    // The same code as one project, for `tsc`.
    'oracle.json': JSON.stringify({
      compilerOptions: { ...compilerOptions, paths: { '@shop/core': ['./core/index.ts'] } },
    }),
  };
}
