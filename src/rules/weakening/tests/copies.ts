import { ts } from '../../../compiler/ts.js';
import { formOf } from '../../patterns/code/forms.js';
import { callOf, descendants, isReference, wrapped } from '../../patterns/code/syntax.js';
import { catalogueOf, type Unit } from './catalogue.js';
import { type Check, checksOf } from './checks.js';
import { runs, tablesOf } from './modes.js';
import { bodyOf } from './pairing.js';

/** How many assertions back the original of a copy is looked for. */
const MOST_APART = 20;

function statementOf({ node }: Check): ts.Node {
  const { parent } = wrapped(node);
  return ts.isExpressionStatement(parent) ? parent : node;
}

/** A helper is taken to be about all that it is given but the last, which it expects. */
function topicOf({ subjects, claim }: Check): string {
  return subjects[0] || claim.expected.slice(0, -1).map(formOf).join();
}

function isSame(one: Check, other: Check): boolean {
  return one.subjects[0] === ''
    ? formOf(one.node) === formOf(other.node)
    : one.subjects[0] === other.subjects[0] && one.demand === other.demand;
}

function objectsIn(code: ts.Node): string[] {
  return descendants(code, isReference).flatMap((name) => (callOf(name) ? [] : name.text));
}

/** The code that a statement runs, less the matchers. Undefined for one that is there for its effect. */
function workOf(statement: ts.Node, checks: readonly Check[]): ts.Node[] | undefined {
  const check = checks.find((candidate) => statementOf(candidate) === statement);
  if (!check && !ts.isVariableStatement(statement)) return undefined;
  const acts = (node: ts.Node): node is ts.Node =>
    ts.isCallLikeExpression(node) || ts.isAwaitExpression(node);
  return descendants(check?.claim.subject ?? statement, acts);
}

/** Whether an assertion only repeats an earlier one of its block, with nothing between that could change the outcome. */
export function repeatsNeighbour(check: Check, lost: readonly Check[]): boolean {
  const all = checksOf(check.unit);
  const at = all.indexOf(check);
  const earlier = all.slice(Math.max(0, at - MOST_APART), at + 1);
  const original = earlier.findLast((other) => other !== check && !other.flaw && isSame(other, check));
  if (!original) return false;
  const [from, to] = [statementOf(original), statementOf(check)];
  if (from.parent !== to.parent || !ts.isBlock(to.parent)) return false;
  // Asked twice, `next()` may be meant to give what it did not give before.
  const mayBeNewValue = lost.some((was) => topicOf(was) === topicOf(check));
  const objects = new Set(objectsIn(check.claim.subject ?? check.node));
  const matters = (work: ts.Node): boolean =>
    mayBeNewValue || objectsIn(work).some((name) => objects.has(name));
  return to.parent.statements
    .filter(({ pos }) => pos >= (mayBeNewValue ? from.pos : from.end) && pos < to.pos)
    .every((statement) => workOf(statement, earlier)?.some(matters) === false);
}

/** Whether a test has the very code of another one in its suite. */
export function repeatsSibling(test: Unit): boolean {
  if (test.kind !== 'test' || tablesOf(test).length > 0) return false;
  return catalogueOf(test.node.getSourceFile()).units.some(
    (other) =>
      other.node !== test.node &&
      other.node.parent?.parent === test.node.parent.parent &&
      bodyOf(other) === bodyOf(test) &&
      runs(other),
  );
}

/** The new assertions that say something of their own, and so can take the place of lost ones. */
export function withoutCopies(gained: readonly Check[], lost: readonly Check[]): readonly Check[] {
  return lost.length === 0 ? gained : gained.filter((check) => !repeatsNeighbour(check, lost));
}
