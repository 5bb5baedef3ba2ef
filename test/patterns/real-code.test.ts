/** @module-tag long */
import fc from 'fast-check';
import { checkTrees, ts, walk } from 'prewrite';
import { describe, expect, test } from 'vitest';
import { summarise } from '../support/cases.js';
import { packageFiles } from '../support/peers.js';
import { ours } from './support.js';

const SUITES = Object.entries(packageFiles('zod', 'src/v4/classic/tests')).filter(
  ([, text]) => text.length < 12_000,
);

function judge(path: string, before: string, after: string, newPath = path) {
  return ours(checkTrees({ before: { [path]: before }, after: { [newPath]: after } }));
}

function callsIn(text: string, matches: RegExp): ts.CallExpression[] {
  const calls: ts.CallExpression[] = [];
  walk(ts.createSourceFile('a.ts', text, ts.ScriptTarget.Latest, true), (node) => {
    if (ts.isCallExpression(node) && ts.isExpressionStatement(node.parent) && matches.test(node.getText()))
      calls.push(node);
  });
  return calls;
}

const EQUALITY = /^expect\([a-z][^]*\)\.(toEqual|toBe)\((?!undefined|null)/;
const subjectOf = (call: ts.CallExpression) =>
  (call.expression as ts.PropertyAccessExpression).expression.getText();

describe("zod's own tests", () => {
  test.each<[string, RegExp, (call: ts.CallExpression) => string]>([
    ['test-deleted', /^test\([^]*expect\((?!true|2)/, () => ''],
    ['test-skipped', /^test\(/, (call) => call.getText().replace('test', 'test.skip')],
    ['test-focused', /^test\(/, (call) => call.getText().replace('test', 'test.only')],
    ['assertion-removed', EQUALITY, () => ''],
    ['assertion-vacuous', EQUALITY, () => 'expect(1).toBe(1)'],
    ['assertion-swallowed', EQUALITY, (call) => `try { ${call.getText()} } catch {}`],
    ['matcher-weakened', EQUALITY, (call) => `${subjectOf(call)}.toBeDefined()`],
    ['matcher-weakened', EQUALITY, (call) => `${subjectOf(call)}.toMatchSnapshot()`],
  ])('%s rejects a random edit of its kind, and nothing else does', (rule, target, edit) => {
    const places = SUITES.flatMap(([path, text]) =>
      callsIn(text, target).map((call) => ({ path, text, call })),
    );
    expect(places.length).toBeGreaterThan(100);
    for (const { path, text, call } of fc.sample(fc.constantFrom(...places), {
      seed: 6,
      numRuns: Number(process.env.RUNS ?? 25),
    })) {
      const { violations } = judge(
        path,
        text,
        text.slice(0, call.getStart()) + edit(call) + text.slice(call.end),
      );
      expect
        .soft(
          violations.map((found) => found.rule),
          `${path}: ${call.getText()}`,
        )
        .toEqual([rule]);
    }
  });

  test('pass when toBe is written out with if and throw', () => {
    const places = SUITES.flatMap(([path, text]) =>
      callsIn(text, /^expect\([a-z][^]*\)\.toBe\([^()]*\)$/).map((call) => ({ path, text, call })),
    );
    expect(places.length).toBeGreaterThan(100);
    const sample = { seed: 6, numRuns: Number(process.env.RUNS ?? 25) };
    for (const { path, text, call } of fc.sample(fc.constantFrom(...places), sample)) {
      const guard = `if (${subjectOf(call).slice('expect'.length)} !== ${call.arguments[0]?.getText()}) throw new Error()`;
      const after = text.slice(0, call.getStart()) + guard + text.slice(call.end);
      expect.soft(summarise(judge(path, text, after)), `${path}: ${guard}`).toBe('accepted\n');
    }
  });

  test('pass when moved, retitled, put into a suite and printed anew', () => {
    for (const [path, text] of SUITES) {
      const file = ts.createSourceFile(
        path,
        text.replace(/^test\("/gm, 'it("should handle '),
        ts.ScriptTarget.Latest,
      );
      const printer = ts.createPrinter({ removeComments: true });
      const print = (wanted: boolean) =>
        file.statements
          .filter((node) => ts.isImportDeclaration(node) === wanted)
          .map((node) => printer.printNode(ts.EmitHint.Unspecified, node, file))
          .join('\n');
      const moved = `${print(true)}\ndescribe('all', () => {\n${print(false)}\n});`;
      expect.soft(summarise(judge(path, text, moved, 'test/moved.spec.ts')), path).toBe('accepted\n');
    }
  });
});

test('rxjs, taken as new, is rejected for each of its @ts-ignore comments and nothing else', () => {
  const after = packageFiles('rxjs');
  const lines = Object.entries(after).flatMap(([path, text]) =>
    text
      .split('\n')
      .flatMap((line, index) => (/^\s*\/\/ @ts-ignore/.test(line) ? `ts-ignore ${path}:${index + 1}` : [])),
  );
  const { violations } = ours(checkTrees({ before: {}, after }));
  expect(lines).toHaveLength(8);
  expect(violations.map(({ rule, path, line }) => `${rule} ${path}:${line}`)).toEqual(lines);
});
