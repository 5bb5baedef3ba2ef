import { isTransparent, walk } from './nodes.js';
import { ts } from './ts.js';

export type FunctionWithBody = ts.FunctionLikeDeclaration & { readonly body: ts.ConciseBody };
export type Access = ts.PropertyAccessExpression | ts.ElementAccessExpression;

function isWrapper(node: ts.Node): node is ts.Node & { readonly expression: ts.Expression } {
  return isTransparent(node) || ts.isAwaitExpression(node);
}

/** The expression inside parentheses and casts. */
export function withoutCasts(node: ts.Node): ts.Node {
  return isTransparent(node) ? withoutCasts(node.expression) : node;
}

/** The expression inside parentheses, casts and `await`. */
export function unwrap(node: ts.Node): ts.Node {
  let inner = node;
  while (isWrapper(inner)) inner = inner.expression;
  return inner;
}

/** The expression together with the parentheses, casts and `await` around it. */
export function wrapped(node: ts.Node): ts.Node {
  let outer = node;
  while (isWrapper(outer.parent) && outer.parent.expression === outer) outer = outer.parent;
  return outer;
}

export function isFunction(node: ts.Node): node is FunctionWithBody {
  return ts.isFunctionLike(node) && (node as ts.FunctionLikeDeclaration).body !== undefined;
}

export function isAccess(node: ts.Node): node is Access {
  return ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);
}

export function isAssignment(node: ts.Node): node is ts.BinaryExpression {
  if (!ts.isBinaryExpression(node)) return false;
  const { kind } = node.operatorToken;
  return kind >= ts.SyntaxKind.FirstAssignment && kind <= ts.SyntaxKind.LastAssignment;
}

export function isPlainAssignment(node: ts.Node): node is ts.AssignmentExpression<ts.EqualsToken> {
  return ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken;
}

/** Whether an expression is what an assignment, or the head of a loop, writes to. */
export function isAssigned(node: ts.Node): boolean {
  const { parent } = node;
  if (isTransparent(parent)) return isAssigned(parent);
  if (isAssignment(parent)) return parent.left === node;
  if (ts.isForOfStatement(parent) || ts.isForInStatement(parent)) return parent.initializer === node;
  return isInPattern(node);
}

/** Whether a node is an element of the left side of a destructuring assignment, which parses as a literal. */
export function isInPattern(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isPropertyAssignment(parent)) return parent.initializer === node && isInPattern(parent);
  if (ts.isShorthandPropertyAssignment(parent)) return parent.name === node && isInPattern(parent);
  if (ts.isSpreadElement(parent) || ts.isSpreadAssignment(parent)) return isInPattern(parent);
  return (ts.isArrayLiteralExpression(parent) || ts.isObjectLiteralExpression(parent)) && isAssigned(parent);
}

export function operatorOf(node: ts.BinaryExpression): string {
  return ts.tokenToString(node.operatorToken.kind) ?? '';
}

/** The text of a name, however it is spelled: `a`, `'a'` or `['a']`. */
export function nameText(name: ts.Node | undefined): string | undefined {
  if (!name) return undefined;
  if (ts.isComputedPropertyName(name)) return literalText(name.expression);
  return ts.isMemberName(name) ? name.text : literalText(name);
}

export function literalText(node: ts.Node): string | undefined {
  return ts.isStringLiteralLike(node) || ts.isNumericLiteral(node) ? node.text : undefined;
}

/** The last name in `a`, `x.a` or `x['a']`. */
export function lastName(expression: ts.Node): string | undefined {
  const node = unwrap(expression);
  if (ts.isElementAccessExpression(node)) return literalText(node.argumentExpression);
  return nameText(ts.isPropertyAccessExpression(node) ? node.name : node);
}

/** The `x` of `x.a(…)`. */
export function receiverOf(call: ts.CallExpression): ts.Node | undefined {
  const callee = unwrap(call.expression);
  return isAccess(callee) ? callee.expression : undefined;
}

/** The call of which an expression is the callee. */
export function callOf(callee: ts.Node): ts.CallExpression | undefined {
  const outer = wrapped(callee);
  return ts.isCallExpression(outer.parent) && outer.parent.expression === outer ? outer.parent : undefined;
}

/** The `x.a` or `x['a']` of which a node is the `a`. */
export function accessNamedBy(name: ts.Node): Access | undefined {
  const { parent } = name;
  if (ts.isPropertyAccessExpression(parent)) return parent.name === name ? parent : undefined;
  const isKey = ts.isElementAccessExpression(parent) && parent.argumentExpression === name;
  return isKey && ts.isStringLiteralLike(name) ? parent : undefined;
}

export function descendants<Found extends ts.Node>(
  root: ts.Node,
  matches: (node: ts.Node) => node is Found,
): Found[] {
  const found: Found[] = [];
  walk(root, (node) => {
    if (matches(node)) found.push(node);
  });
  return found;
}

export function returnedBy({ body }: FunctionWithBody): ts.Expression[] {
  if (!ts.isBlock(body)) return [body];
  const returned: ts.Expression[] = [];
  walk(body, (node) => {
    if (ts.isReturnStatement(node) && node.expression) returned.push(node.expression);
    return !ts.isFunctionLike(node);
  });
  return returned;
}

export function contains(outer: ts.Node, inner: ts.Node): boolean {
  return outer.pos <= inner.pos && inner.end <= outer.end;
}

/** The names of the functions, classes and objects around a node, the outermost first. */
export function ownersOf(node: ts.Node): string[] {
  const names: string[] = [];
  let inFunction = false;
  for (let outer = node.parent; outer; outer = outer.parent) {
    inFunction ||= ts.isFunctionLike(outer) || ts.isClassLike(outer);
    if (!inFunction || isAccess(outer)) continue;
    const name = ts.isConstructorDeclaration(outer)
      ? 'constructor'
      : nameText((outer as ts.NamedDeclaration).name);
    const assigned = isAssignment(outer) ? lastName(outer.left) : name;
    if (assigned !== undefined) names.unshift(assigned);
  }
  return names;
}
