import { perObject } from '../support/memo.js';
import {
  type FunctionWithBody,
  isAccess,
  isAssigned,
  isFunction,
  lastName,
  nameText,
  operatorOf,
  unwrap,
} from './expressions.js';
import { declarationOf, referencesTo } from './scope.js';
import { formOf } from './tokens.js';
import { ts } from './ts.js';

/** Aliases of aliases end somewhere, and a circle of them must too. */
export const MOST_ALIASES = 8;

function isWritten(reference: ts.Identifier): boolean {
  const { parent } = reference;
  if (ts.isPrefixUnaryExpression(parent)) return /^(\+\+|--)$/.test(ts.tokenToString(parent.operator) ?? '');
  return ts.isPostfixUnaryExpression(parent) || isAssigned(reference);
}

const isNeverReassigned = perObject(
  (declaration: ts.VariableDeclaration) =>
    (declaration.parent.flags & ts.NodeFlags.Const) !== 0 || !referencesTo(declaration).some(isWritten),
);

/** What an expression stands for, through variables that are never assigned again. */
export function valueOf(expression: ts.Node): ts.Node {
  let node = unwrap(expression);
  for (let aliases = 0; aliases < MOST_ALIASES && ts.isIdentifier(node); aliases++) {
    const declaration = declarationOf(node);
    if (declaration && isFunction(declaration)) return declaration;
    if (!declaration || !ts.isVariableDeclaration(declaration) || !declaration.initializer) break;
    if (!isNeverReassigned(declaration)) break;
    node = unwrap(declaration.initializer);
  }
  return node;
}

function memberOf(owner: ts.Node, name: string | undefined): ts.Node | undefined {
  const holder =
    owner.kind === ts.SyntaxKind.ThisKeyword ? ts.findAncestor(owner, ts.isClassLike) : valueOf(owner);
  if (!holder) return undefined;
  let members: readonly ts.NamedDeclaration[] = [];
  if (ts.isClassLike(holder)) members = holder.members;
  else if (ts.isObjectLiteralExpression(holder)) members = holder.properties;
  const member = members.findLast((candidate) => nameText(candidate.name) === name);
  return member && ((member as ts.PropertyAssignment).initializer ?? member);
}

/** The function that an expression names, if its own file holds it. */
export function functionOf(expression: ts.Node): FunctionWithBody | undefined {
  const value = valueOf(expression);
  const member = isAccess(value) ? memberOf(value.expression, lastName(value)) : undefined;
  const found = member ? valueOf(member) : value;
  return isFunction(found) ? found : undefined;
}

/** A value that is written out, such as `1`, `"a"`, `true` or `null`. */
export function isLiteral(node: ts.Node): boolean {
  const { kind } = node;
  return (
    ts.isLiteralExpression(node) ||
    kind === ts.SyntaxKind.TrueKeyword ||
    kind === ts.SyntaxKind.FalseKeyword ||
    kind === ts.SyntaxKind.NullKeyword ||
    ts.isPrefixUnaryExpression(node) ||
    ts.isPostfixUnaryExpression(node) ||
    ts.isTypeOfExpression(node) ||
    ts.isVoidExpression(node) ||
    ts.isOmittedExpression(node) ||
    ts.isFunctionLike(node)
  );
}

/** Whether an expression is truthy, where that does not depend on anything. */
export function truthOf(expression: ts.Node, depth: number = 0): boolean | undefined {
  const node = valueOf(expression);
  if (depth > 8) return undefined;
  if (node.kind === ts.SyntaxKind.TrueKeyword) return true;
  if (node.kind === ts.SyntaxKind.FalseKeyword || node.kind === ts.SyntaxKind.NullKeyword) return false;
  if (ts.isNumericLiteral(node)) return Number(node.text) !== 0;
  if (ts.isStringLiteralLike(node)) return node.text !== '';
  if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.ExclamationToken) {
    const inner = truthOf(node.operand, depth + 1);
    return inner === undefined ? undefined : !inner;
  }
  return ts.isBinaryExpression(node) ? truthOfBinary(node, depth + 1) : undefined;
}

function truthOfBinary(node: ts.BinaryExpression, depth: number): boolean | undefined {
  const operator = operatorOf(node);
  if (/^===?$/.test(operator)) return formOf(node.left) === formOf(node.right) || undefined;
  if (operator !== '||' && operator !== '&&') return undefined;
  const decisive = operator === '||';
  return [node.left, node.right].some((side) => truthOf(side, depth) === decisive) ? decisive : undefined;
}
