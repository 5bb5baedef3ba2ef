import { introduced } from '../../../support/match.js';
import { valueOf } from '../../../syntax/constants.js';
import {
  contains,
  isAccess,
  isAssignment,
  isFunction,
  lastName,
  nameText,
  receiverOf,
  wrapped,
} from '../../../syntax/expressions.js';
import { declarationOf } from '../../../syntax/scope.js';
import { formOf, isLiteralToken, quote, tokensOf } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import type { RuleContext } from '../../context.js';
import { catalogueOf, type TestUnit, walkUnit } from './catalogue.js';
import { codeUnderTest } from './code-under-test.js';
import type { Gains } from './gains.js';
import { MESSAGES } from './messages.js';
import { outerTablesOf, tablesOf } from './modes.js';
import { type TestFinding, testFinding, versions } from './reports.js';
import { isAmong } from './restated.js';
import { testCallOf } from './test-calls.js';
import { checksOf } from './unit-assertions.js';

/** How long a test waits, where it listens and what it prints do not decide what it checks. */
const INCIDENTAL =
  /timeout|interval|retries|delay|sleep|wait|^port$|tmp|temp|^(log|info|warn|debug|step|mock|doMock)$|Error$/i;

function isIncidental(node: ts.Node): boolean {
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node) || ts.isTypeNode(node)) return true;
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) {
    const name = lastName(node.expression) ?? '';
    return (
      name === 'require' ||
      name === 'setTimeout' ||
      (INCIDENTAL.test(name) && !node.arguments?.some(isFunction))
    );
  }
  const isNamed = ts.isPropertyAssignment(node) || ts.isVariableDeclaration(node);
  if (isNamed) return INCIDENTAL.test(nameText(node.name) ?? '');
  const { parent } = node;
  if (!ts.isLiteralExpression(node) && !ts.isTemplateLiteral(node)) return false;
  // A title, a module's name, or the time limit after a callback.
  return (
    ts.isCallExpression(parent) &&
    (parent.expression.kind === ts.SyntaxKind.ImportKeyword ||
      testCallOf(parent) !== undefined ||
      /^(before|after)(Each|All)?$/.test(lastName(parent.expression) ?? ''))
  );
}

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
  if (was.length === is.length && shapeOf(old) === shapeOf(next) && next.kind !== 'rest')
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

/** Calls that make unequal results equal, or let a failure pass. */
const SMOOTHS_OVER =
  /^(sort|toSorted|trim|replace(All)?|to(Lower|Upper)Case|toFixed|round|floor|ceil|abs|normalize|retryTimes|exit)$/;

/** The code of a unit that alters a value: a write to a property, a step on the object under test, or a call that evens out differences. */
function alterationsOf(unit: TestUnit): ts.Node[] {
  const subjects = checksOf(unit).map((check) => `${check.subjects[0]} `);
  const isRead = (target: ts.Node): boolean =>
    isAccess(target) &&
    subjects.some((subject) => subject !== ' ' && `${formOf(target)} `.startsWith(subject));
  const isStep = (call: ts.CallExpression): boolean => {
    const receiver = receiverOf(call);
    const declaration = receiver && ts.isIdentifier(receiver) ? declarationOf(receiver) : undefined;
    const isOwn =
      declaration && contains(unit.node, declaration) && ts.isExpressionStatement(wrapped(call).parent);
    return (
      !!isOwn &&
      !lastName(call.expression)?.startsWith('mock') &&
      checksOf(unit).some(
        (check) =>
          check.node.pos >= call.end && check.subjects[0].split(' ').includes(receiver?.getText() ?? ''),
      )
    );
  };
  const found: ts.Node[] = [];
  walkUnit(unit, (node) => {
    const alters =
      (isAssignment(node) && isRead(node.left)) ||
      (ts.isDeleteExpression(node) && isRead(node.expression)) ||
      (ts.isCallExpression(node) && (SMOOTHS_OVER.test(lastName(node.expression) ?? '') || isStep(node)));
    if (alters) found.push(node);
  });
  return found;
}

/** New code that alters what the old assertions see. With new assertions, it is taken to be there for those. */
function newAlteration(old: TestUnit, next: TestUnit): ts.Node | undefined {
  if (checksOf(next).length > checksOf(old).length) return undefined;
  const kindOf = (node: ts.Node): string =>
    (ts.isCallExpression(node) ? lastName(node.expression) : undefined) ?? '';
  return introduced(alterationsOf(old), alterationsOf(next), formOf, kindOf)[0];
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

/** Set-up that changed while the code under test did not. */
export function changedSetUp(
  context: RuleContext,
  gains: Gains,
  old: TestUnit,
  next: TestUnit,
): TestFinding[] {
  if (isTable(next, outerTablesOf)) return [];
  const alteration = newAlteration(old, next);
  const { lost, gained } = changedInputs(old, next, () => gains.spelledOutBy(next));
  // Outside a test, a value that only goes is mostly set-up that nothing needed.
  const isChanged =
    lost.length > 0 && (gained.length > 0 || /^(test|value)$/.test(next.kind)) && !gains.tabulates(lost);
  const code = codeUnderTest(context, old.path);
  if ((!alteration && !isChanged) || !code.isUntouched(next.kind === 'test' ? old.node : undefined))
    return [];
  if (alteration)
    return [
      testFinding(
        'test-changed-alone',
        next,
        alteration,
        MESSAGES.resultAltered({ unit: next, code: quote(alteration) }),
      ),
    ];
  const shown = versions(
    ...([lost, gained].map((some) => some.map(asWritten).join(', ')) as [string, string]),
  );
  return [
    testFinding(
      'test-changed-alone',
      next,
      next.node,
      MESSAGES.changedAlone({ unit: next, ...shown }),
      shown,
    ),
  ];
}

function asWritten(token: string): string {
  return token.startsWith('"') ? `'${token.slice(1)}'` : token.replace(/ ?#/, '');
}
