import { groupBy } from '../../../support/collections.js';
import { perObject } from '../../../support/memo.js';
import { isReference } from '../../../syntax/nodes.js';
import { ts } from '../../../syntax/ts.js';
import { declarationOf, isImported } from '../../../syntax/scope.js';
import { formOf } from '../../../syntax/tokens.js';
import { callOf, contains, descendants, isFunction, wrapped } from '../../../syntax/expressions.js';
import { catalogueOf, type TestUnit } from './catalogue.js';
import { type Assertion, checksOf } from './unit-assertions.js';
import { runs, skipsOf, tablesOf } from './modes.js';
import { bodyOf } from './pairing.js';

/** How many assertions away a neighbour is looked for. */
const MOST_APART = 20;

function statementOf({ node }: Assertion): ts.Node {
  const { parent } = wrapped(node);
  return ts.isExpressionStatement(parent) ? parent : node;
}

/** A helper is taken to be about all that it is given but the last, which it expects. */
function topicOf({ subjects, claim }: Assertion): string {
  return subjects[0] || claim.expected.slice(0, -1).map(formOf).join();
}

function isSame(one: Assertion, other: Assertion): boolean {
  return one.subjects[0] === ''
    ? formOf(one.node) === formOf(other.node)
    : one.subjects[0] === other.subjects[0] && one.demand === other.demand;
}

function objectsIn(code: ts.Node): string[] {
  return descendants(code, isReference).flatMap((name) => (callOf(name) ? [] : name.text));
}

/** The code that a statement runs, less the matchers. Undefined for one that is there for its effect. */
function workOf(statement: ts.Node, checks: readonly Assertion[]): ts.Node[] | undefined {
  const check = checks.find((candidate) => statementOf(candidate) === statement);
  if (!check && !ts.isVariableStatement(statement)) return undefined;
  const acts = (node: ts.Node): node is ts.Node =>
    ts.isCallLikeExpression(node) || ts.isAwaitExpression(node);
  return descendants(check?.claim.subject ?? statement, acts);
}

/** The assertions just before one and just after it. */
export function neighboursOf(check: Assertion): Record<'earlier' | 'later', Assertion[]> {
  const all = checksOf(check.unit);
  const at = all.indexOf(check);
  return {
    earlier: all.slice(Math.max(0, at - MOST_APART), at),
    later: all.slice(at + 1, at + 1 + MOST_APART),
  };
}

/** Whether two assertions stand in one block, and no code that `matters` runs from the first up to the second. */
export function isUndisturbed(
  first: Assertion,
  second: Assertion,
  matters: (work: ts.Node) => boolean,
): boolean {
  const [from, to] = [statementOf(first), statementOf(second)];
  if (from.parent !== to.parent || !ts.isBlock(to.parent)) return false;
  const { earlier } = neighboursOf(second);
  return to.parent.statements
    .filter(({ pos }) => pos >= from.pos && pos < to.pos)
    .every((statement) => workOf(statement, earlier)?.some(matters) === false);
}

/** Whether an assertion only repeats an earlier one of its block, with nothing between that could change the outcome. */
export function repeatsNeighbour(check: Assertion, lost: readonly Assertion[]): boolean {
  const original = neighboursOf(check).earlier.findLast((other) => !other.flaw && isSame(other, check));
  if (!original) return false;
  // Asked twice, `next()` may be meant to give what it did not give before.
  const mayBeNewValue = lost.some((was) => topicOf(was) === topicOf(check));
  const objects = new Set(objectsIn(check.claim.subject ?? check.node));
  const touches = (work: ts.Node): boolean =>
    !contains(original.node, work) && objectsIn(work).some((name) => objects.has(name));
  return isUndisturbed(original, check, (work) => mayBeNewValue || touches(work));
}

/** A repeated call that is given no object, and so is unlikely to be there to test a cache. */
export function isLikelyDuplicate(check: Assertion): boolean {
  return objectsIn(check.claim.subject ?? check.node).length === 0 && repeatsNeighbour(check, []);
}

/** Whether a test does nothing but assert on calls of imported functions and on globals, so that no state can matter. */
function isStateless(test: TestUnit): boolean {
  const checks = checksOf(test);
  const { body } = test;
  const statements = body && isFunction(body) && ts.isBlock(body.body) ? body.body.statements : [];
  const asserting = new Set(checks.map(statementOf));
  return (
    statements.every((statement) => asserting.has(statement)) &&
    checks.every(
      ({ claim }) =>
        claim.subject &&
        descendants(claim.subject, isReference).every(
          (name) => !declarationOf(name) || (isImported(name) && callOf(name)),
        ),
    )
  );
}

function keyInSuite({ unit, subjects, demand }: Assertion): string {
  return [...unit.calls.slice(0, -1).map(({ title }) => title), subjects[0], demand].join();
}

const statelessChecksIn = perObject((file: ts.SourceFile) => {
  const tests = catalogueOf(file).units.filter(
    (unit) => unit.kind === 'test' && skipsOf(unit).length === 0 && isStateless(unit),
  );
  return groupBy(tests.flatMap(checksOf), keyInSuite);
});

/** Whether another test of the same suite makes this very assertion in the new version of the file. */
export function isRepeatedIn(file: ts.SourceFile | undefined, check: Assertion): boolean {
  const { unit } = check;
  const twins =
    file && unit.kind === 'test' && isStateless(unit) ? statelessChecksIn(file).get(keyInSuite(check)) : [];
  return twins?.some((twin) => !twin.flaw && twin.unit.title !== unit.title) ?? false;
}

/** Whether a test took on the very code that another one in its suite had, and still has. */
export function becameSibling(old: TestUnit, next: TestUnit): boolean {
  const hasSuchSibling = ({ node }: TestUnit): boolean =>
    catalogueOf(node.getSourceFile()).units.some(
      (other) =>
        other.node !== node &&
        other.node.parent?.parent === node.parent.parent &&
        bodyOf(other) === bodyOf(next) &&
        runs(other),
    );
  return next.kind === 'test' && tablesOf(next).length === 0 && [old, next].every(hasSuchSibling);
}

/** The new assertions that say something of their own, and so can take the place of lost ones. */
export function withoutCopies(
  gained: readonly Assertion[],
  lost: readonly Assertion[],
): readonly Assertion[] {
  return lost.length === 0 ? gained : gained.filter((check) => !repeatsNeighbour(check, lost));
}
