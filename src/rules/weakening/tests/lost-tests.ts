import type { Matching } from '../../../support/match.js';
import { once, remember } from '../../../support/memo.js';
import { digest } from '../../../support/text.js';
import { positionOf } from '../../../syntax/nodes.js';
import type { ts } from '../../../syntax/ts.js';
import type { RuleContext } from '../../context.js';
import { catalogueOf, fullTitle, type TestUnit } from './catalogue.js';
import { type CodeChange, codeUnderTest } from './code-under-test.js';
import type { Gains } from './gains.js';
import { MESSAGES } from './messages.js';
import { runs } from './modes.js';
import { bodyOf } from './pairing.js';
import { hasCopy, hasReplacement, isKept, isReal } from './replacement-tests.js';
import { type TestFinding, versions } from './reports.js';

/** More tests than this, gone from one file, are one finding. So are those of a deleted file. */
const MOST_APART = 3;

/** Where a test was: at the suite that held it, if that is still there. */
function placeOf(
  context: RuleContext,
  test: TestUnit,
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
  tests: readonly TestUnit[],
  path: string,
  replacements: readonly TestUnit[] | undefined,
  hasSimilar: boolean = false,
): TestFinding[] {
  const groups =
    tests.length > MOST_APART || !context.after.tree.isFile(path) ? [tests] : tests.map((test) => [test]);
  return groups.flatMap((group): TestFinding | [] => {
    const [first] = group;
    if (!first) return [];
    const named = { title: first.title, count: group.length };
    const textOf = (some: readonly TestUnit[]): string => some.map(({ node }) => node.getText()).join('; ');
    const { before, after } = versions(textOf(group), textOf(replacements ?? []));
    const common = { ...placeOf(context, first, path), before, form: digest(...group.map(fullTitle), after) };
    if (!replacements) {
      const message = MESSAGES.testsDeleted({ ...named, hasSimilar });
      return {
        ...common,
        rule: 'test-deleted',
        message,
        unfinished: true,
        severity: hasSimilar ? 'warn' : undefined,
      };
    }
    const message = MESSAGES.testsWentWithCode({ ...named, isReplaced: replacements.length > 0 });
    return { ...common, rule: 'expectation-changed', message, after };
  });
}

/** Judges the tests that have no counterpart after the change. */
export function reportsOnLosses(
  context: RuleContext,
  gains: Gains,
  { lost, gained, pairs }: Matching<TestUnit>,
  files: readonly ts.SourceFile[],
  movedTo: ReadonlyMap<string, string>,
): TestFinding[] {
  const candidates = lost.filter((unit) => unit.kind === 'test' && runs(unit));
  if (candidates.length === 0) return [];
  const remaining = files
    .flatMap((file) => catalogueOf(file).units)
    .filter((unit) => unit.kind === 'test' && runs(unit));
  const twinOf = (unit: TestUnit): string =>
    `${unit.path} ${unit.calls
      .slice(0, -1)
      .map(({ title }) => title)
      .join()} ${bodyOf(unit)}`;
  const twins = new Set(remaining.map(twinOf));
  const byPath = new Map<string, TestUnit[]>();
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
      remaining.some(
        (unit) => unit.path === path && code.codeChangeOf(unit.node) === 'tweaked' && isReal(unit),
      ),
    );
    const codeChangeOf = (test: TestUnit): CodeChange => {
      const codeChange = code.codeChangeOf(test.node);
      if (codeChange !== 'tweaked') return codeChange;
      return added.length === 0 && staysTested() ? 'reduced' : 'changed';
    };
    const added = arrivals.filter((unit) => isNew.has(unit));
    const codeChanges = new Map(tests.map((test) => [test, codeChangeOf(test)]));
    const withCodeChange = (codeChange: RegExp): TestUnit[] =>
      tests.filter((test) => codeChange.test(codeChanges.get(test) ?? ''));
    const isReplaced = added.length > 0;
    const deleted = withCodeChange(isReplaced ? /untouched/ : /untouched|changed/);
    const inherited = new Set(
      deleted.filter((test) => hasReplacement(test, arrivals) || hasCopy(context, test)),
    );
    return [
      ...reportsOn(context, withCodeChange(isReplaced ? /reduced|changed/ : /reduced/), path, added),
      ...reportsOn(
        context,
        deleted.filter((test) => !inherited.has(test)),
        path,
        undefined,
      ),
      ...reportsOn(context, [...inherited], path, undefined, true),
    ];
  });
}
