import { positionOf } from '../../../compiler/nodes.js';
import type { ts } from '../../../compiler/ts.js';
import { once, remember } from '../../../support/memo.js';
import { digest, excerpt } from '../../../support/text.js';
import type { RuleContext } from '../../context.js';
import type { Pairing } from '../pair-by.js';
import { catalogueOf, fullTitle, type Unit } from './catalogue.js';
import { codeUnderTest, type Fate } from './code-under-test.js';
import type { Gains } from './gains.js';
import { hasCopy, hasHeir, isKept, isReal } from './heirs.js';
import { runs } from './modes.js';
import { bodyOf } from './pairing.js';
import { HINTS, type Report, versions } from './reports.js';

/** More tests than this, gone from one file, are one finding. So are those of a deleted file. */
const MOST_APART = 3;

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
  const groups =
    tests.length > MOST_APART || !context.after.tree.isFile(path) ? [tests] : tests.map((test) => [test]);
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

/** Judges the tests that have no counterpart after the change. */
export function reportsOnLosses(
  context: RuleContext,
  gains: Gains,
  { lost, gained, pairs }: Pairing<Unit>,
  files: readonly ts.SourceFile[],
  movedTo: ReadonlyMap<string, string>,
): Report[] {
  const candidates = lost.filter((unit) => unit.kind === 'test' && runs(unit));
  if (candidates.length === 0) return [];
  const remaining = files
    .flatMap((file) => catalogueOf(file).units)
    .filter((unit) => unit.kind === 'test' && runs(unit));
  const twinOf = (unit: Unit): string =>
    `${unit.path} ${unit.calls
      .slice(0, -1)
      .map(({ title }) => title)
      .join()} ${bodyOf(unit)}`;
  const twins = new Set(remaining.map(twinOf));
  const byPath = new Map<string, Unit[]>();
  for (const test of candidates.filter((candidate) => !twins.has(twinOf(candidate)))) {
    if (!isKept(context, gains, test)) remember(byPath, test.path, () => []).push(test);
  }
  const arrivals = [
    ...gained,
    ...pairs.flatMap(([old, next]) => (old.path === next.path ? [] : next)),
  ].filter((unit) => byPath.size > 0 && unit.kind === 'test' && runs(unit) && isReal(unit));
  const isNew = new Set(gained);
  return [...byPath].flatMap(([oldPath, tests]) => {
    const path = movedTo.get(oldPath) ?? oldPath;
    const code = codeUnderTest(context, oldPath);
    // A fix comes with a test beside those that its code had, so its revert leaves that code tested.
    const staysTested = once(() =>
      remaining.some((unit) => unit.path === path && code.fateOf(unit.node) === 'tweaked' && isReal(unit)),
    );
    const fateOf = (test: Unit): Fate => {
      const fate = code.fateOf(test.node);
      if (fate !== 'tweaked') return fate;
      return added.length === 0 && staysTested() ? 'reduced' : 'changed';
    };
    const added = arrivals.filter((unit) => isNew.has(unit));
    const fates = new Map(tests.map((test) => [test, fateOf(test)]));
    const withFate = (fate: RegExp): Unit[] => tests.filter((test) => fate.test(fates.get(test) ?? ''));
    const isReplaced = added.length > 0;
    const deleted = withFate(isReplaced ? /untouched/ : /untouched|changed/);
    const inherited = new Set(deleted.filter((test) => hasHeir(test, arrivals) || hasCopy(context, test)));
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
