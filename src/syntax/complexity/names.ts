import { excerpt } from '../../support/text.js';
import { isPlainAssignment } from '../expressions.js';
import { hasModifier, isTransparent } from '../nodes.js';
import { namesOf } from '../symbols.js';
import { ts } from '../ts.js';

const PART_LENGTH = 60;

/** What a node adds to the dotted name of the functions in it, and to its own. No part holds a position. */
export function namePartOf(node: ts.Node): string | undefined {
  if (ts.isFunctionExpression(node) || ts.isArrowFunction(node) || ts.isClassExpression(node)) {
    return holderOf(node) ? undefined : (node.name?.text ?? roleOf(node));
  }
  if (ts.isClassStaticBlockDeclaration(node)) return '<static block>';
  if (isPlainAssignment(node)) return dottedName(node.left);
  if (ts.isJsxAttribute(node)) return node.name.getText();
  if (!isNamedDeclaration(node)) return undefined;
  const name = ts.getNameOfDeclaration(node);
  const isPattern = name && (ts.isObjectBindingPattern(name) || ts.isArrayBindingPattern(name));
  return isPattern ? undefined : namesOf(node)[0];
}

const NAMED_KINDS: ReadonlySet<ts.SyntaxKind> = new Set([
  ts.SyntaxKind.FunctionDeclaration,
  ts.SyntaxKind.ClassDeclaration,
  ts.SyntaxKind.ModuleDeclaration,
  ts.SyntaxKind.VariableDeclaration,
  ts.SyntaxKind.ExportAssignment,
  ts.SyntaxKind.Constructor,
  ts.SyntaxKind.MethodDeclaration,
  ts.SyntaxKind.GetAccessor,
  ts.SyntaxKind.SetAccessor,
  ts.SyntaxKind.PropertyDeclaration,
  ts.SyntaxKind.PropertyAssignment,
  ts.SyntaxKind.Parameter,
  ts.SyntaxKind.BindingElement,
]);

function isNamedDeclaration(node: ts.Node): node is ts.Declaration {
  return NAMED_KINDS.has(node.kind);
}

/** The expression with the brackets and casts around it. */
function withCasts(node: ts.Node): ts.Node {
  return isTransparent(node.parent) || ts.isJsxExpression(node.parent) ? withCasts(node.parent) : node;
}

/** The declaration or assignment whose value a function is, and whose name it takes. */
export function holderOf(node: ts.Node): ts.Node | undefined {
  const value = withCasts(node);
  const { parent } = value;
  const holds =
    ts.isExportAssignment(parent) ||
    isPlainAssignment(parent) ||
    (parent as ts.HasInitializer).initializer === value;
  return holds && namePartOf(parent) !== undefined ? parent : undefined;
}

/** Names a function that nothing names by where it stands. */
function roleOf(node: ts.Node): string {
  const value = withCasts(node);
  const { parent } = value;
  if (ts.isClassExpression(node)) return '<class>';
  if (ts.isReturnStatement(parent) || ts.isArrowFunction(parent)) return '<returned>';
  if (!ts.isCallExpression(parent) && !ts.isNewExpression(parent)) return '<anonymous>';
  if (parent.expression === value) return '<called at once>';
  const [first] = parent.arguments ?? [];
  const title = first && ts.isStringLiteralLike(first) ? `('${excerpt(first.text, PART_LENGTH)}')` : '';
  return `<${calleeName(parent.expression)}${title} callback>`;
}

function calleeName(callee: ts.Expression): string {
  if (ts.isCallExpression(callee) || isTransparent(callee)) return calleeName(callee.expression);
  return dottedName(callee) ?? (ts.isPropertyAccessExpression(callee) ? callee.name.text : 'call');
}

function dottedName(node: ts.Node): string | undefined {
  if (ts.isIdentifier(node)) return node.text;
  if (node.kind === ts.SyntaxKind.ThisKeyword) return 'this';
  if (node.kind === ts.SyntaxKind.SuperKeyword) return 'super';
  if (isTransparent(node)) return dottedName(node.expression);
  if (!ts.isPropertyAccessExpression(node)) return undefined;
  const owner = dottedName(node.expression);
  return owner && `${owner}.${node.name.text}`;
}

/** The words that tell a setter from its getter, and a static member from an instance's. */
export function qualifierOf(node: ts.Node): string {
  const member = holderOf(node) ?? node;
  return (
    (hasModifier(member, ts.SyntaxKind.StaticKeyword) ? 'static ' : '') +
    (ts.isSetAccessor(node) ? 'set ' : '')
  );
}

/** Gives each name as it is the first time that it is asked for, and then with `#2`, `#3`, … */
export function numbering(taken: Iterable<string> = []): (name: string) => string {
  const used = new Set(taken);
  const counts = new Map<string, number>();
  return (name) => {
    for (let count = (counts.get(name) ?? 0) + 1; ; count++) {
      const numbered = count === 1 ? name : `${name}#${count}`;
      if (used.has(numbered)) continue;
      counts.set(name, count);
      return numbered;
    }
  };
}
