import { perObject } from '../../../support/memo.js';
import { truthOf } from '../../../syntax/constants.js';
import { isFunction, lastName, operatorOf, receiverOf } from '../../../syntax/expressions.js';
import { referencesTo } from '../../../syntax/scope.js';
import { ts } from '../../../syntax/ts.js';

/** The same for the forms of a condition and of its denial, as one that skips and one that runs are. */
export function questionOf(form: string): string {
  return form.replace(/^! /, '').replaceAll('!=', '==');
}

/** A test on which it depends whether some code runs. */
export interface Condition {
  /** The statement or expression that branches. */
  readonly node: ts.Node;
  /** Undefined where nothing is tested, as at a bare `return`. */
  readonly test: ts.Node | undefined;
  /** True when the code can never run. */
  readonly never: boolean;
  /** Whether it leaves early, as against holding the code. */
  readonly isExit: boolean;
}

function returnsQuietly(statement: ts.Statement): boolean {
  const [last, ...earlier] = ts.isBlock(statement) ? statement.statements.toReversed() : [statement];
  if (!last || !(ts.isReturnStatement(last) || ts.isBreakOrContinueStatement(last))) return false;
  return !/\b(expect|assert|fail|reject|throw)|\bdone\([^)]/.test(
    [last, ...earlier].map((node) => node.getText()).join(),
  );
}

const exitsIn = perObject((block: ts.Block): Condition[] =>
  block.statements.flatMap((node): Condition | [] => {
    if (ts.isReturnStatement(node)) return { node, test: undefined, never: true, isExit: true };
    if (!ts.isIfStatement(node) || !returnsQuietly(node.thenStatement)) return [];
    return { node, test: node.expression, never: truthOf(node.expression) === true, isExit: true };
  }),
);

function isEmptyLoop(node: ts.Node, body: ts.Node): boolean {
  if (ts.isWhileStatement(node)) return node.statement === body && truthOf(node.expression) === false;
  const isForEach =
    ts.isCallExpression(node) && lastName(node.expression) === 'forEach' && node.expression !== body;
  const list = isForEach
    ? receiverOf(node)
    : ts.isForOfStatement(node) && node.statement === body && node.expression;
  return !!list && ts.isArrayLiteralExpression(list) && list.elements.length === 0;
}

function isNeverCalled(node: ts.Node): boolean {
  const isNamedFunction =
    ts.isFunctionDeclaration(node) ||
    (ts.isVariableDeclaration(node) && node.initializer !== undefined && isFunction(node.initializer));
  return (
    isNamedFunction &&
    !(ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Export) &&
    referencesTo(node).length === 0
  );
}

function branchAround(child: ts.Node): Condition | undefined {
  const { parent: node } = child;
  if (isEmptyLoop(node, child)) return { node, test: undefined, never: true, isExit: false };
  if (isNeverCalled(node))
    return { node: (node as ts.NamedDeclaration).name ?? node, test: undefined, never: true, isExit: false };
  if (ts.isIfStatement(node) && node.expression !== child) {
    const never = truthOf(node.expression) === (node.elseStatement === child);
    return never || !node.elseStatement ? { node, test: node.expression, never, isExit: false } : undefined;
  }
  if (ts.isBinaryExpression(node) && node.right === child && /^(&&|\|\|)$/.test(operatorOf(node))) {
    return {
      node,
      test: node.left,
      never: truthOf(node.left) === (operatorOf(node) === '||'),
      isExit: false,
    };
  }
  return undefined;
}

/** The conditions between `root` and some code inside it. */
export function conditionsOn(code: ts.Node, root: ts.Node): Condition[] {
  const conditions: Condition[] = [];
  for (let child = code; child !== root && child.parent; child = child.parent) {
    const branch = branchAround(child);
    if (branch && !(child.parent === root && isFunction(root))) conditions.push(branch);
    if (!ts.isBlock(child.parent) || ts.isFunctionDeclaration(child)) continue;
    conditions.push(...exitsIn(child.parent).filter(({ node }) => node.end <= child.pos));
  }
  return conditions;
}
