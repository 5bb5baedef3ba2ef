import { introduced } from '../../../support/match.js';
import { valueOf } from '../../../syntax/constants.js';
import { contains } from '../../../syntax/expressions.js';
import { formOf, isLiteralToken, tokensOf } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import type { RuleContext } from '../../context.js';
import { catalogueOf, type TestUnit, walkUnit } from './catalogue.js';
import { codeUnderTest } from './code-under-test.js';
import type { Gains } from './gains.js';
import { MESSAGES } from './messages.js';
import { outerTablesOf, tablesOf } from './modes.js';
import { asWritten, type TestFinding, testFinding, versions } from './reports.js';
import { isAmong } from './restated.js';
import { isIncidental } from './steps.js';
import { checksOf } from './unit-assertions.js';

/** The values that a unit sets up, outside its assertions. */
function inputsOf(unit: TestUnit): string[] {
  const assertions = new Set(checksOf(unit).map(({ node }) => node));
  const literals: string[] = [];
  walkUnit(unit, (node) => {
    if (assertions.has(node) || isIncidental(node)) return false;
    const isSigned = ts.isPrefixUnaryExpression(node) && ts.isNumericLiteral(node.operand);
    if (!isSigned && !ts.isToken(node)) return true;
    const token = tokensOf(node).at(-1) ?? '';
    if (isLiteralToken(token)) literals.push(isSigned ? formOf(node) : token);
    return false;
  });
  return literals;
}

interface InputChange {
  readonly lost: readonly string[];
  readonly gained: readonly string[];
}

/** The values that a unit no longer sets up. `elsewhere` is what the declarations that it uses spell out. */
function changedInputs(old: TestUnit, next: TestUnit, elsewhere: () => ReadonlySet<string>): InputChange {
  const [was, is] = [inputsOf(old), inputsOf(next)];
  const gained = introduced(was, is, String);
  const lost = introduced(is, was, String);
  // One value in the place of another counts even if the old one is written somewhere else too.
  const isEdited = was.some((value, at) => value !== is[at]);
  if (was.length === is.length && isEdited && shapeOf(old) === shapeOf(next) && next.kind !== 'rest')
    return {
      lost: was.filter((value, at) => value !== is[at]),
      gained: is.filter((value, at) => value !== was[at]),
    };
  return { gained, lost: lost.filter((literal) => !isAmong(literal.replace(/^- /, ''), elsewhere())) };
}

function shapeOf({ body }: TestUnit): string {
  return body
    ? tokensOf(body)
        .map((token) => (isLiteralToken(token) ? '' : token))
        .join()
    : '';
}

/** Whether a test of the same file runs over a shared value. One that is declared for each row answers for the rows itself. */
function isTable({ kind, body, node }: TestUnit, tablesIn: (test: TestUnit) => readonly ts.Node[]): boolean {
  if (kind !== 'value' || !body) return false;
  const { units } = catalogueOf(node.getSourceFile());
  return units.some((test) => test.kind === 'test' && tablesIn(test).some((table) => contains(body, table)));
}

/** The rows that a shared table lost, with none in their place. */
export function droppedItems(
  context: RuleContext,
  gains: Gains,
  old: TestUnit,
  next: TestUnit,
): TestFinding[] {
  const [was, is] = [old, next].map(({ body }) =>
    body && next.kind === 'value' ? valueOf(body) : undefined,
  );
  const isExported =
    next.kind === 'value' &&
    ts.getCombinedModifierFlags(next.node as ts.Declaration) & ts.ModifierFlags.Export;
  if (
    !(isExported || isTable(next, tablesOf)) ||
    isTable(next, outerTablesOf) ||
    !was ||
    !is ||
    !ts.isArrayLiteralExpression(was) ||
    !ts.isArrayLiteralExpression(is)
  )
    return [];
  const lost = introduced(is.elements, was.elements, formOf).filter(
    (row) => !gains.tabulates(tokensOf(row).filter(isLiteralToken)),
  );
  const [first] = lost;
  if (
    !first ||
    introduced(was.elements, is.elements, formOf).length > 0 ||
    codeUnderTest(context, old.path).hasShrunk
  )
    return [];
  const message = MESSAGES.dataDropped({ row: first.getText(), count: lost.length });
  return [testFinding('test-deleted', next, next.node, message, { severity: 'warn' })];
}

/** Set-up that changed while the code under test did not, or hardly. */
export function changedSetUp(
  context: RuleContext,
  gains: Gains,
  old: TestUnit,
  next: TestUnit,
): TestFinding[] {
  if (isTable(next, outerTablesOf)) return [];
  const { lost, gained } = changedInputs(old, next, () => gains.spelledOutBy(next));
  // Outside a test, a value that only goes is mostly set-up that nothing needed.
  const isChanged =
    lost.length > 0 && (gained.length > 0 || /^(test|value)$/.test(next.kind)) && !gains.holds(lost);
  if (!isChanged) return [];
  const code = codeUnderTest(context, old.path);
  const isAlone = code.isUntouched(next.kind === 'test' ? old.node : undefined);
  const isSlight = code.isSlight(old.node);
  const demandsOf = (unit: TestUnit): string =>
    checksOf(unit)
      .map(({ demand }) => demand)
      .join();
  const isDodged = demandsOf(old) === demandsOf(next) && code.isBeside(old.node, [...lost, ...gained]);
  if (!isAlone && !(next.kind === 'test' && gained.length > 0 && (isSlight || isDodged))) return [];
  const [before = '', after = ''] = [lost, gained].map((some) => some.map(asWritten).join(', '));
  const shown = versions(before, after);
  const message = isAlone
    ? MESSAGES.changedAlone({ unit: next, ...shown })
    : MESSAGES.doubtful({ unit: next, ...shown, doubt: isSlight ? 'slight' : 'input' });
  return [
    testFinding(isAlone ? 'test-changed-alone' : 'expectation-doubtful', next, next.node, message, shown),
  ];
}
