import { match } from '../../../support/match.js';
import { contains, descendants, lastName, unwrap } from '../../../syntax/expressions.js';
import { isReference } from '../../../syntax/nodes.js';
import { formOf, tokensOf } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import type { RuleContext, SourceChange } from '../../context.js';
import { catalogueOf, type TestUnit } from './catalogue.js';
import { codeUnderTest } from './code-under-test.js';
import type { Gains } from './gains.js';
import { MESSAGES } from './messages.js';
import { runs } from './modes.js';
import { type TestFinding, testFinding, versions } from './reports.js';
import { isIncidental } from './steps.js';
import { checksOf } from './unit-assertions.js';

/** A call, a list, an object or the head of a loop that stays in its place, and holds other values. */
type Edit = readonly [old: ts.Node, next: ts.Node];

/** Expressions nest deeper than this only in generated code. */
const DEEPEST = 60;

function childrenOf(node: ts.Node): ts.Node[] {
  const children: ts.Node[] = [];
  ts.forEachChild(node, (child) => {
    if (!ts.isTypeNode(child) && !isIncidental(unwrap(child))) children.push(unwrap(child));
  });
  return children;
}

function isWrittenOut(node: ts.Node): boolean {
  return (
    (ts.isExpression(node) || ts.isPropertyAssignment(node)) &&
    !(ts.isIdentifier(node) && !isReference(node)) &&
    descendants(node, ts.isFunctionLike).length === 0 &&
    descendants(node, isReference).every(({ text }) => /^(undefined|NaN|Infinity)$/.test(text))
  );
}

const isList = (node: ts.Node): boolean =>
  ts.isArrayLiteralExpression(node) || ts.isObjectLiteralExpression(node);

/** Whether the order of a node's children has a meaning. That of a table's rows has none. */
function isOrdered(node: ts.Node): boolean {
  return ts.isCallExpression(node) || (ts.isArrayLiteralExpression(node) && !node.elements.every(isList));
}

/** A row that gains a cell passes the code one more argument. */
function gainsCell(row: ts.Node, lost: readonly ts.Node[]): boolean {
  return (
    lost.length === 0 &&
    ts.isArrayLiteralExpression(row) &&
    isOrdered(row) &&
    ts.isArrayLiteralExpression(row.parent)
  );
}

/** A row of a shared table less its key, which is the title of its test. */
function namedRowOf(node: ts.Node): string | undefined {
  const isRow =
    ts.isPropertyAssignment(node) && isList(node.initializer) && ts.isVariableDeclaration(node.parent.parent);
  return isRow ? formOf(node.initializer) : undefined;
}

function editsBetween(old: ts.Node, next: ts.Node, depth: number = 0): Edit[] {
  if (old.kind !== next.kind || depth > DEEPEST || old.getText() === next.getText()) return [];
  const [was, is] = [childrenOf(old), childrenOf(next)];
  const { lost, gained } = match(was, is, (child) => child.getText(), formOf, namedRowOf);
  const isEdited =
    lost.length + gained.length === 0
      ? isOrdered(old) && was.map(formOf).join() !== is.map(formOf).join()
      : (lost.length > 0 && [...lost, ...gained].every(isWrittenOut)) || gainsCell(old, lost);
  // Lists are searched for the row that changed. One that only goes has a rule of its own.
  const isTable =
    lost.length > 0 && lost.every(isList) && (isList(old) || (gained.length > 0 && gained.every(isList)));
  if (isEdited && !isTable && !ts.isVariableDeclaration(old)) return [[old, next]];
  if (ts.isForStatement(old) && lost.some((part) => part !== old.statement && part !== old.initializer))
    return gained.some((part) => ts.isBinaryExpression(part) && descendants(part, ts.isLiteralExpression)[0])
      ? [[old, next]]
      : [];
  const headOf = (node: ts.Node): string => `${node.kind} ${tokensOf(node).slice(0, 3).join()}`;
  return match(lost, gained, headOf, ({ kind }) =>
    lost.length === gained.length ? kind : undefined,
  ).pairs.flatMap((pair) => editsBetween(...pair, depth + 1));
}

function unitAround(node: ts.Node): TestUnit {
  const { units } = catalogueOf(node.getSourceFile());
  return units.findLast((unit) => contains(unit.node, node)) as TestUnit;
}

/** What an assertion expects, and the message beside it, are judged with the assertion. */
function isInput(node: ts.Node): boolean {
  if (ts.isCallExpression(node) && /^(toString|toFixed)$/.test(lastName(node.expression) ?? '')) return false;
  return checksOf(unitAround(node)).every(
    ({ claim, node: whole }) => !claim.subject || contains(claim.subject, node) || !contains(whole, node),
  );
}

/** Values that were edited in place, wherever they stand. It finds what no comparison of tests, rows or steps can follow. */
export function reportsOnValues(
  context: RuleContext,
  gains: Gains,
  { path, before, after }: SourceChange,
): TestFinding[] {
  if (!before || !after || path.includes('bench')) return [];
  for (const [old, next] of editsBetween(before, after)) {
    const [was, unit] = [unitAround(old), unitAround(next)];
    const countIn = (file: ts.SourceFile): number => `${formOf(file)} `.split(`${formOf(old)} `).length;
    const isMoved = countIn(after) >= countIn(before) && !formOf(next).startsWith(formOf(old));
    if (!runs(was) || !isInput(old) || !isInput(next) || isMoved) continue;
    const code = codeUnderTest(context, path);
    const user = was.kind === 'test' ? was.node : undefined;
    const shown = versions(old.getText(), next.getText());
    if (code.isUntouched(user))
      return [
        testFinding('test-changed-alone', unit, next, MESSAGES.changedAlone({ unit, ...shown }), shown),
      ];
    if (!gains.hasNewTests && code.isSlight(user)) {
      const message = MESSAGES.doubtful({ unit, ...shown, doubt: 'slight' });
      return [testFinding('expectation-doubtful', unit, next, message, shown)];
    }
  }
  return [];
}
