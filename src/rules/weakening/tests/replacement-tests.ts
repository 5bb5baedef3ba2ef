import { posix } from 'node:path';
import { whyUnreadable } from '../../../syntax/readable.js';
import type { ts } from '../../../syntax/ts.js';
import { once, perObject, remember } from '../../../support/memo.js';
import type { Tree } from '../../../files/tree.js';
import type { RuleContext } from '../../context.js';
import { formOf } from '../../../syntax/tokens.js';
import { isFunction } from '../../../syntax/expressions.js';
import { catalogueOf, type TestUnit } from './catalogue.js';
import { checksOf } from './unit-assertions.js';
import type { Gains } from './gains.js';
import { rowsOf, runs } from './modes.js';
import { bodyOf, likeness } from './pairing.js';

const MOST_REPLACEMENTS = 500;
const LEAST_LIKENESS_OF_REPLACEMENT = 0.35;

/** Whether all that a test checked is checked elsewhere now, or it checked nothing. */
export function isKept(context: RuleContext, gains: Gains, test: TestUnit): boolean {
  const rows = rowsOf(test);
  if (rows.length > 0 && rows.every((row) => gains.spellsOut(row))) return true;
  const all = checksOf(test);
  const checks = all.filter(({ isGuard }) => !isGuard);
  if (checks.length > 0) return checks.every((check) => check.flaw ?? gains.covers(check));
  if (all.length > 0 && all.every((guard) => gains.covers(guard))) return true;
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

/** A test of types may have nothing but an error that it expects. */
export function isReal(test: TestUnit): boolean {
  return checksOf(test).some(({ flaw }) => !flaw) || test.node.getText().includes('@ts-expect-error');
}

/** Whether a deleted file was a copy of one that stays in another folder, as far as this test goes. */
export function hasCopy({ after }: RuleContext, test: TestUnit): boolean {
  if (after.tree.isFile(test.path)) return false;
  return (pathsByName(after.tree).get(posix.basename(test.path)) ?? []).some((path) => {
    const file = whyUnreadable(path, after.text(path) ?? '') ? undefined : after.syntax(path);
    return (
      file &&
      catalogueOf(file).units.some(
        (other) => other.title === test.title && bodyOf(other) === bodyOf(test) && runs(other),
      )
    );
  });
}

const pathsByName = perObject((tree: Tree) => {
  const paths = new Map<string, string[]>();
  for (const path of tree.paths()) remember(paths, posix.basename(path), () => []).push(path);
  return paths;
});

/** Whether a test only asks that some calls do not throw, and another in its file makes those calls. */
export function isExercised(test: TestUnit, remaining: readonly TestUnit[]): boolean {
  const forms = once(() =>
    remaining.filter(({ path }) => path === test.path).map(({ node }) => `${formOf(node)} `),
  );
  return (
    checksOf(test).length > 0 &&
    checksOf(test).every(
      ({ demand, claim: { subject } }) =>
        demand === 'not throws ' &&
        subject &&
        isFunction(subject) &&
        forms().some((form) => form.includes(`${formOf(subject.body)} `)),
    )
  );
}

/** Whether a test that is new to another file is so much like this one that it may be its successor. */
export function hasReplacement(test: TestUnit, arrivals: readonly TestUnit[]): boolean {
  return arrivals
    .slice(0, MOST_REPLACEMENTS)
    .some((other) => other.path !== test.path && likeness(test, other) >= LEAST_LIKENESS_OF_REPLACEMENT);
}
