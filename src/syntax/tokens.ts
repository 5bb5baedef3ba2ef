import { isReference, walk } from './nodes.js';
import { ts } from './ts.js';
import { perObject } from '../support/memo.js';
import { excerpt } from '../support/text.js';
import { accessNamedBy } from './expressions.js';

const LITERAL_MARK = '"';

function tokenOf(node: ts.Node): string | undefined {
  if (ts.isMemberName(node)) return node.text;
  if (ts.isStringLiteralLike(node) || ts.isTemplateLiteralToken(node)) return LITERAL_MARK + node.text;
  if (ts.isJsxText(node))
    return node.text.trim() ? LITERAL_MARK + node.text.trim().replace(/\s+/g, ' ') : undefined;
  if (ts.isLiteralExpression(node)) return `#${node.text}`;
  if (ts.isPrefixUnaryExpression(node)) return ts.tokenToString(node.operator);
  if (ts.isCallExpression(node)) return '(';
  if (ts.isArrayLiteralExpression(node)) return '[';
  if (ts.isObjectLiteralExpression(node)) return '{';
  return node.kind === ts.SyntaxKind.QuestionDotToken ? undefined : ts.tokenToString(node.kind);
}

function isVariable(node: ts.Node): node is ts.Identifier {
  const { parent } = node;
  return (
    ts.isIdentifier(node) && (ts.isVariableDeclaration(parent) || ts.isParameter(parent) || isReference(node))
  );
}

/** The names, literals and operators of some code. Layout, comments, quotes and casts leave no trace. */
export function tokensOf(root: ts.Node, rename?: (variable: ts.Identifier) => string): string[] {
  const tokens: string[] = [];
  walk(root, (node) => {
    if (node !== root && ts.isTypeNode(node) && !ts.isTypeNode(root)) return false;
    const token = rename && isVariable(node) ? rename(node) : tokenOf(node);
    if (token !== undefined) tokens.push(ts.isIdentifier(node) && accessNamedBy(node) ? `.${token}` : token);
    // `{ a }` is `{ a: a }`.
    if (ts.isShorthandPropertyAssignment(node)) tokens.push(node.name.text);
    return true;
  });
  return tokens;
}

export function isLiteralToken(token: string): boolean {
  return token.startsWith(LITERAL_MARK) || token.startsWith('#') || token === 'true' || token === 'false';
}

/** The same for two pieces of code that differ only in formatting. */
export const formOf: (node: ts.Node) => string = perObject((node: ts.Node) => tokensOf(node).join(' '));

/** The same for two pieces of code that differ only in formatting and in the names of variables. */
export function tokenShapeOf(node: ts.Node): string {
  return tokensOf(node, () => '_').join(' ');
}

export function quote(node: ts.Node, length: number = 80): string {
  return excerpt(node.getText(), length);
}
