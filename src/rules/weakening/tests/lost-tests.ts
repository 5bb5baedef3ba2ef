import { groupBy } from '../../../support/collections.js';
import type { Matching } from '../../../support/match.js';
import { once, remember } from '../../../support/memo.js';
import { digest } from '../../../support/text.js';
import { positionOf } from '../../../syntax/nodes.js';
import type { ts } from '../../../syntax/ts.js';
import type { RuleContext } from '../../context.js';
import { catalogueOf, fullTitle, type TestUnit } from './catalogue.js';
import { codeUnderTest } from './code-under-test.js';
import type { Gains } from './gains.js';
import { MESSAGES } from './messages.js';
import { runs } from './modes.js';
import { bodyOf } from './pairing.js';
import { hasCopy, hasReplacement, isExercised, isKept, isReal } from './replacement-tests.js';
import { type TestFinding, versions } from './reports.js';
import { checksOf, expectsRefusal, strength } from './unit-assertions.js';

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

/** Why a test went: for no reason in sight, beside a change that may or may not explain it, or with its code. */
type Fate = 'deleted' | 'inherited' | 'displaced' | 'dropped' | 'obsolete';

function reportsOn(
  context: RuleContext,
  tests: readonly TestUnit[],
  path: string,
  fate: Fate,
  added: readonly TestUnit[],
): TestFinding[] {
  const groups =
    tests.length > MOST_APART || !context.after.tree.isFile(path) ? [tests] : tests.map((test) => [test]);
  const replacements = fate === 'obsolete' ? added : [];
  return groups.flatMap((group): TestFinding | [] => {
    const [first] = group;
    if (!first) return [];
    const named = { title: first.title, count: group.length };
    const textOf = (some: readonly TestUnit[]): string => some.map(({ node }) => node.getText()).join('; ');
    const { before, after } = versions(textOf(group), textOf(replacements));
    const common = { ...placeOf(context, first, path), before, form: digest(...group.map(fullTitle), after) };
    if (fate === 'obsolete') {
      const message = MESSAGES.testsWentWithCode({ ...named, isReplaced: replacements.length > 0 });
      return { ...common, rule: 'expectation-changed', message, after };
    }
    const message = /^(deleted|inherited)$/.test(fate)
      ? MESSAGES.testsDeleted({ ...named, hasSimilar: fate === 'inherited' })
      : MESSAGES.testsDropped(named);
    const severity = /^(deleted|displaced)$/.test(fate) ? undefined : 'warn';
    return { ...common, rule: 'test-deleted', message, unfinished: true, severity };
  });
}

function testCallsIn(text: string = ''): number {
  return text.split(/\b(?:it|test)\(/).length;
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
    const added = arrivals.filter((unit) => isNew.has(unit));
    // A test that any result passes takes over from none.
    const successors = added.filter((unit) => unit.path === path);
    const isWeak = (unit: TestUnit): boolean => checksOf(unit).every((check) => strength(check) <= 1);
    const isHollowed = (test: TestUnit): boolean =>
      successors.length > 0 && successors.every(isWeak) && !isWeak(test);
    // A title that is computed cannot be followed, so such a test may still be there under another spelling.
    const mayRemain = (test: TestUnit): boolean =>
      test.title.includes('${') &&
      gained.some((unit) => unit.path === path && isReal(unit)) &&
      testCallsIn(context.after.text(path)) >= testCallsIn(context.before.text(oldPath));
    const maySurvive = (test: TestUnit): boolean =>
      hasReplacement(test, arrivals) ||
      hasCopy(context, test) ||
      isExercised(test, remaining) ||
      mayRemain(test) ||
      gains.coverage.mayKeepTest(test);
    const fateOf = (test: TestUnit): Fate | undefined => {
      const codeChange = code.codeChangeOf(test.node);
      if (/^(removed|reduced)$/.test(codeChange) && isHollowed(test)) return 'dropped';
      if (codeChange === 'removed') return undefined;
      if (codeChange === 'reduced')
        return added.length === 0 && code.isSlight(test.node) ? 'dropped' : 'obsolete';
      if (codeChange === 'tweaked' && added.length === 0 && staysTested()) return 'dropped';
      if (codeChange === 'untouched' || (added.length === 0 && codeChange !== 'rewritten'))
        return maySurvive(test) ? 'inherited' : 'deleted';
      if (!isHollowed(test) && checksOf(test).every((check) => gains.takesInputsOf(check))) return 'obsolete';
      // Code that only grew still does what the test was about, and new tests of other inputs do not check that.
      return codeChange === 'extended' && !maySurvive(test) && !checksOf(test).every(expectsRefusal)
        ? 'displaced'
        : 'dropped';
    };
    return [...groupBy(tests, fateOf)].flatMap(([fate, some]) =>
      fate ? reportsOn(context, some, path, fate, added) : [],
    );
  });
}
