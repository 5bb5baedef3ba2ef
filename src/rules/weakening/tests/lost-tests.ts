import { positionOf } from '../../../compiler/nodes.js';
import type { ts } from '../../../compiler/ts.js';
import { perObject, remember } from '../../../support/memo.js';
import { digest, excerpt } from '../../../support/text.js';
import type { RuleContext } from '../../context.js';
import { formOf } from '../../patterns/code/forms.js';
import { isFunction } from '../../patterns/code/syntax.js';
import type { Pairing } from '../pair-by.js';
import { catalogueOf, fullTitle, type Unit } from './catalogue.js';
import { checksOf } from './checks.js';
import { codeUnderTest } from './code-under-test.js';
import type { Gains } from './gains.js';
import { rowsOf, runs } from './modes.js';
import { bodyOf, likeness } from './pairing.js';
import { HINTS, type Report, versions } from './reports.js';

/** More tests than this, gone from one file, are one finding. */
const MOST_APART = 3;
const MOST_HEIRS = 500;
const LEAST_LIKENESS_OF_HEIR = 0.35;

/** Where a test was: at the suite that held it, if that is still there. */
function placeOf(
  context: RuleContext,
  test: Unit,
  path: string,
): { path: string; line?: number; column?: number } {
  const file = context.sources.find((source) => source.path === path)?.after;
  const title = test.calls.at(-2)?.title;
  const suite = file && catalogueOf(file).calls.find((call) => call.kind === 'suite' && call.title === title);
  const { line, column } = suite ? positionOf(suite.call) : { line: 1, column: 1 };
  return { path, line, column };
}

function reportsOn(
  context: RuleContext,
  tests: readonly Unit[],
  path: string,
  replacements: readonly Unit[] | undefined,
): Report[] {
  const groups = tests.length > MOST_APART ? [tests] : tests.map((test) => [test]);
  return groups.flatMap((group): Report | [] => {
    const [first] = group;
    if (!first) return [];
    const title = `'${excerpt(first.title, 80)}'`;
    const named =
      group.length > 1 ? `${group.length} tests, the first ${title}, were` : `The test ${title} was`;
    const textOf = (some: readonly Unit[]): string => some.map(({ node }) => node.getText()).join('; ');
    const { before, after } = versions(textOf(group), textOf(replacements ?? []));
    const common = { ...placeOf(context, first, path), before, form: digest(...group.map(fullTitle), after) };
    if (!replacements) {
      const error = `${named} deleted, and the code under test was not.`;
      return { ...common, rule: 'test-deleted', error, hint: HINTS['test-deleted'], unfinished: true };
    }
    const error = `${named} ${replacements.length > 0 ? 'replaced together with a change to' : 'removed together with a part of'} the code under test.`;
    return { ...common, rule: 'expectation-changed', error, hint: HINTS['expectation-changed'], after };
  });
}

/** Whether all that a test checked is checked elsewhere now, or it checked nothing. */
function isKept(context: RuleContext, gains: Gains, test: Unit): boolean {
  const rows = rowsOf(test);
  if (rows.length > 0 && rows.every((row) => gains.spellsOut(row))) return true;
  const checks = checksOf(test);
  if (checks.length > 0) return checks.every((check) => check.flaw ?? gains.covers(check));
  // A rule tester or the like may only have been taken out of its wrapper.
  const file = context.after.syntax(test.path);
  const code = test.body && isFunction(test.body) ? formOf(test.body.body) : '';
  return (
    code === '' ||
    (file !== undefined && occurrences(file, code) >= occurrences(test.node.getSourceFile(), code))
  );
}

const formOfFile = perObject((file: ts.SourceFile) => formOf(file));

function occurrences(file: ts.SourceFile, code: string): number {
  return formOfFile(file).split(code).length - 1;
}

/** Whether a test that is new to another file is so much like this one that it may be its heir. */
function hasHeir(test: Unit, arrivals: readonly Unit[]): boolean {
  return arrivals
    .slice(0, MOST_HEIRS)
    .some((other) => other.path !== test.path && likeness(test, other) >= LEAST_LIKENESS_OF_HEIR);
}

/** Judges the tests that have no counterpart after the change. */
export function reportsOnLosses(
  context: RuleContext,
  gains: Gains,
  { lost, gained, pairs }: Pairing<Unit>,
  remaining: readonly Unit[],
  movedTo: ReadonlyMap<string, string>,
): Report[] {
  const candidates = lost.filter((unit) => unit.kind === 'test' && runs(unit));
  const twinOf = (unit: Unit): string =>
    `${unit.path} ${unit.calls
      .slice(0, -1)
      .map(({ title }) => title)
      .join()} ${bodyOf(unit)}`;
  const twins = new Set(
    candidates.length > 0 ? remaining.filter((unit) => unit.kind === 'test' && runs(unit)).map(twinOf) : [],
  );
  const byPath = new Map<string, Unit[]>();
  for (const test of candidates.filter((candidate) => !twins.has(twinOf(candidate)))) {
    if (!isKept(context, gains, test)) remember(byPath, test.path, () => []).push(test);
  }
  const arrivals = [
    ...gained,
    ...pairs.flatMap(([old, next]) => (old.path === next.path ? [] : next)),
  ].filter(
    (unit) =>
      byPath.size > 0 && unit.kind === 'test' && runs(unit) && checksOf(unit).some(({ flaw }) => !flaw),
  );
  const isNew = new Set(gained);
  return [...byPath].flatMap(([oldPath, tests]) => {
    const path = movedTo.get(oldPath) ?? oldPath;
    const code = codeUnderTest(context, oldPath);
    const fates = new Map(tests.map((test) => [test, code.fateOf(test.node)]));
    const withFate = (fate: RegExp): Unit[] => tests.filter((test) => fate.test(fates.get(test) ?? ''));
    const added = arrivals.filter((unit) => unit.path === path && isNew.has(unit));
    const isReplaced = added.length > 0;
    const deleted = withFate(isReplaced ? /untouched/ : /untouched|changed/);
    const inherited = new Set(deleted.filter((test) => hasHeir(test, arrivals)));
    return [
      ...reportsOn(context, withFate(isReplaced ? /reduced|changed/ : /reduced/), path, added),
      ...reportsOn(
        context,
        deleted.filter((test) => !inherited.has(test)),
        path,
        undefined,
      ),
      ...reportsOn(context, [...inherited], path, undefined).map((found): Report => ({
        ...found,
        error: `${found.error} A similar test elsewhere may check the same.`,
        severity: 'warn',
      })),
    ];
  });
}
