import { isOwn } from '../../../files/paths.js';
import type { Policy } from '../../../policy/schema.js';
import type { Codebase } from '../../../project/codebase.js';
import { perObject } from '../../../support/memo.js';
import { valueOf } from '../../../syntax/constants.js';
import { importedNameOf } from '../../../syntax/dotted-names.js';
import {
  callOf,
  descendants,
  isAccess,
  isAssignment,
  isFunction,
  lastName,
  nameText,
  operatorOf,
  unwrap,
  wrapped,
} from '../../../syntax/expressions.js';
import { isReference, walk } from '../../../syntax/nodes.js';
import { pathOf } from '../../../syntax/parse.js';
import { declarationOf, isImported } from '../../../syntax/scope.js';
import { formOf, isLiteralToken } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import { assertionAt, type WrittenAssertion } from './assertions.js';
import { catalogueOf, type TestUnit } from './catalogue.js';
import { claimOf, isWildcard } from './claims.js';
import { guardsAt } from './guards.js';
import { outerTablesOf } from './modes.js';
import { servesTests } from './reach.js';
import { testCallOf } from './test-calls.js';

/** One thing that a test does. */
export interface Step {
  /** `code` is a use of the project's code, and `value` a literal or the name of an option, unless it is `expected`. */
  readonly kind: 'code' | 'operation' | 'value' | 'expected';
  /** The same however the step is imported, and whatever it is given. */
  readonly name: string;
  readonly node: ts.Node;
  /** Whether a hook or a loose statement takes it, and not the test itself. */
  readonly isAround?: boolean;
}

/** How long a test waits, where it listens and what it prints do not decide what it checks. */
const INCIDENTAL =
  /timeout|interval|retries|delay|sleep|wait|^port$|te?mp(?![lt])|^(log|info|warn|debug|step|mock|doMock|assertions|plan)$/i;
const SILENCES = /^((const|let) \w+ = )?[\w.(]*\bconsole\b/;
/** Stops helpers that each call the next one twice from doubling the work at every level. */
const MOST_VISITS = 500;

export function isIncidental(node: ts.Node): boolean {
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node) || ts.isTypeNode(node)) return true;
  if (ts.isStatement(node)) return SILENCES.test(node.getText().slice(0, 80));
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) {
    const name = lastName(node.expression) ?? '';
    return (
      /^(require|setTimeout)$|Error$/.test(name) ||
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

/** The file from which the first name of an expression is imported. */
export function moduleOf(codebase: Codebase, expression: ts.Node): string | undefined {
  let root = unwrap(expression);
  while (isAccess(root)) root = unwrap(root.expression);
  const statement = ts.findAncestor(
    ts.isIdentifier(root) ? declarationOf(root) : root,
    (node) => ts.isImportDeclaration(node) || ts.isVariableDeclaration(node),
  );
  const path = statement && pathOf(statement.getSourceFile());
  // What a call or a function makes of a module is not the module.
  const isImport = ({ node }: { node: ts.Node }): boolean =>
    node === statement ||
    ts.findAncestor(
      node.parent,
      (outer) => outer === statement || isFunction(outer) || ts.isCallExpression(outer),
    ) === statement;
  return path === undefined ? undefined : codebase.imports(path).find(isImport)?.resolved;
}

const KEYWORDS = new Map([
  [ts.SyntaxKind.IfStatement, 'if'],
  [ts.SyntaxKind.ConditionalExpression, 'if'],
  [ts.SyntaxKind.BreakStatement, 'break'],
  [ts.SyntaxKind.ThrowStatement, 'throw'],
  [ts.SyntaxKind.DeleteExpression, 'delete property'],
  [ts.SyntaxKind.ClassDeclaration, 'class'],
]);

function operationAt(node: ts.Node): string | undefined {
  if (isAssignment(node)) return isAccess(node.left) ? `=${lastName(node.left)}` : undefined;
  if (ts.isBinaryExpression(node)) return operatorOf(node).replace(/^([=!]=)=/, '$1');
  // A `try` around an assertion, or one that is there to check an error, has a rule of its own.
  if (ts.isCatchClause(node))
    return /\b(expect|assert)/.test(node.parent.getText()) ? undefined : 'catch clause';
  if (!ts.isCallExpression(node)) return KEYWORDS.get(node.kind);
  if (isAccess(unwrap(node.expression))) return lastName(node.expression)?.replace(/(?<=Time)Async$/, '');
  // A function that the code has made, whatever the test calls it.
  const callee = valueOf(node.expression);
  return ts.isCallExpression(callee) &&
    !/^(require|promisify)$/.test(lastName(callee.expression) ?? '') &&
    ts.isExpressionStatement(wrapped(node).parent)
    ? '()'
    : undefined;
}

function valueAt(node: ts.Node): string | undefined {
  if (ts.isObjectLiteralElementLike(node) && !ts.isShorthandPropertyAssignment(node))
    return nameText(node.name);
  const form = ts.isToken(node) && !ts.isArrayLiteralExpression(node.parent) ? formOf(node) : '';
  return isLiteralToken(form) ? form : undefined;
}

/** The rows of a table come and go by rules of their own. */
function isTable(node: ts.Node): boolean {
  const isRow = (item: ts.Node): boolean =>
    ts.isArrayLiteralExpression(item) || ts.isObjectLiteralExpression(item);
  return ts.isArrayLiteralExpression(node) && node.elements.length > 1 && node.elements.every(isRow);
}

/** The steps that some code spells out, and the names that may lead to more. The way in which it asserts is left out. */
const writtenIn = perObject((root: ts.Node): (Step | ts.Identifier)[] => {
  const found: (Step | ts.Identifier)[] = [];
  const assertions = new Map<ts.Node, WrittenAssertion>();
  walk(root, (node) => {
    const written = assertionAt(node) ?? guardsAt(node, root)[0];
    if (written) assertions.set(written.node, written);
  });
  const read = (start: ts.Node, isExpected: boolean): void =>
    walk(start, (node) => {
      if (isIncidental(node) || isTable(node) || (ts.isCallExpression(node) && testCallOf(node)))
        return false;
      const written = assertions.get(node);
      if (written?.subject) {
        const { subject = written.subject, expected, implied } = claimOf(written);
        if (implied) found.push({ kind: 'expected', name: implied, node });
        read(subject, false);
        for (const value of expected) read(value, true);
        return false;
      }
      const isSum = isExpected && ts.isBinaryExpression(node) && descendants(node, isReference).length === 0;
      const operation = isWildcard(node) || isSum ? undefined : operationAt(node);
      const value = valueAt(node);
      if (operation !== undefined) found.push({ kind: 'operation', name: operation, node });
      else if (value !== undefined)
        found.push({ kind: isExpected ? 'expected' : 'value', name: value, node });
      if (isReference(node)) found.push(node);
      return true;
    });
  read(root, false);
  return found;
});

/** What runs around a test: the hooks and loose statements of its suites and its file. */
function surroundingsOf({ node }: TestUnit): ts.Node[] {
  const around: ts.Node[] = [];
  for (let outer: ts.Node | undefined = node; outer; outer = outer.parent)
    if (ts.isBlock(outer) || ts.isSourceFile(outer)) around.unshift(...looseIn(outer));
  return around;
}

const looseIn = perObject(({ statements }: ts.Block | ts.SourceFile): ts.Node[] =>
  statements.filter(
    (statement) =>
      (ts.isExpressionStatement(statement) || ts.isIfStatement(statement)) &&
      !/^(module\.)?exports\b|^['"]use |\b(it|test|describe)(\.\w+)*\(/.test(statement.getText()),
  ),
);

/** What an imported name stands for: a helper or a value of the tests, or the project's code. */
function imported(
  codebase: Codebase,
  policy: Policy,
  variable: ts.Identifier,
  module: string,
): Step | ts.Node | undefined {
  const [, ...members] = importedNameOf(variable);
  const use = members.length === 0 && isAccess(variable.parent) ? variable.parent : variable;
  const name = members.at(-1) ?? lastName(use) ?? '';
  if (use === variable && declarationOf(variable)?.kind === ts.SyntaxKind.NamespaceImport) return undefined;
  if (!servesTests(module, policy)) return { kind: 'code', name, node: callOf(use) ?? use };
  const file = codebase.syntax(module);
  return (file && catalogueOf(file).units.find(({ title }) => title === name)?.node) ?? called(variable);
}

function called(variable: ts.Identifier): Step | undefined {
  const isCalled = callOf(variable) ?? ts.isNewExpression(variable.parent);
  const name = importedNameOf(variable).slice(1).at(-1) ?? variable.text;
  return isCalled ? { kind: 'operation', name, node: variable.parent } : undefined;
}

/** The step that a name is, or the declaration that holds its steps. */
function behind(codebase: Codebase, policy: Policy, variable: ts.Identifier): Step | ts.Node | undefined {
  const declaration = declarationOf(variable);
  const module = declaration && moduleOf(codebase, variable);
  if (isOwn(module)) return imported(codebase, policy, variable, module);
  if (!declaration || module || isImported(variable) || ts.isParameter(declaration)) return called(variable);
  return ts.isBindingElement(declaration) ? ts.walkUpBindingElementsAndPatterns(declaration) : declaration;
}

/** Hooks and helpers are read once for all the tests that share them. */
const followedIn = perObject((codebase: Codebase) =>
  perObject((policy: Policy) =>
    perObject((piece: ts.Node) =>
      writtenIn(piece).flatMap((item): Step | ts.Node | [] => {
        const found = 'node' in item ? item : behind(codebase, policy, item);
        return found && ('node' in found || !ts.findAncestor(found, (outer) => outer === piece)) ? found : [];
      }),
    ),
  ),
);

/** All that a unit does: itself, around it, and in the helpers that it uses, also those of other files. */
export function stepsOf(codebase: Codebase, policy: Policy, unit: TestUnit): Step[] {
  const steps: Step[] = [];
  const entered = new Set<ts.Node>();
  let visits = 0;
  const enter = (piece: ts.Node): void => {
    if (entered.has(piece) || visits++ > MOST_VISITS) return;
    entered.add(piece);
    for (const found of followedIn(codebase)(policy)(piece)) {
      if ('node' in found) steps.push(found);
      else enter(found);
    }
    // A function does its work again at each call, and a value is made once.
    if (isFunction((piece as ts.VariableDeclaration).initializer ?? piece)) entered.delete(piece);
  };
  const around = /^(test|rest)$/.test(unit.kind) ? surroundingsOf(unit) : [];
  const own = unit.kind === 'rest' ? [] : (unit.body ?? []);
  for (const piece of around) enter(piece);
  const count = steps.length;
  for (const piece of [outerTablesOf(unit), own].flat()) enter(piece);
  return steps.map((step, index) => (index < count ? { ...step, isAround: true } : step));
}
