import type { Position } from '../verdict/violation.js';
import { componentLayouts } from './components/layout.js';
import { ts } from './ts.js';

/**
 * Visits a node and all below it in source order. Returning false skips the children.
 * It does not recurse, because a long chain of `+` is ordinary code and thousands of nodes deep.
 */
export function walk(root: ts.Node, visit: (node: ts.Node) => boolean | undefined | void): void {
  const stack = [root];
  const push = (child: ts.Node): void => void stack.push(child);
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (visit(node) === false) continue;
    let first = stack.length;
    ts.forEachChild(node, push);
    for (let last = stack.length - 1; first < last; first++, last--) {
      const earlier = stack[first] as ts.Node;
      stack[first] = stack[last] as ts.Node;
      stack[last] = earlier;
    }
  }
}

export function positionAt(file: ts.SourceFileLike, start: number, end: number = start): Position {
  const layout = componentLayouts.get(file);
  if (layout && start > layout.length) return positionAt(file, layout.interfaceAt);
  const from = file.getLineAndCharacterOfPosition(start);
  const to = file.getLineAndCharacterOfPosition(end);
  return {
    line: from.line + 1,
    column: from.character + 1,
    endLine: to.line + 1,
    endColumn: to.character + 1,
  };
}

export function positionOf(node: ts.Node): Position {
  return positionAt(node.getSourceFile(), node.getStart(), node.getEnd());
}

export function hasModifier(node: ts.Node, kind: ts.ModifierSyntaxKind): boolean {
  return ts.canHaveModifiers(node) && (node.modifiers?.some((modifier) => modifier.kind === kind) ?? false);
}

export function isJavaScript(node: ts.Node): boolean {
  return (node.flags & ts.NodeFlags.JavaScriptFile) !== 0;
}

/** Read from the text, as TypeScript files are parsed without their doc comments. */
function docRangesOf(node: ts.Node): ts.CommentRange[] {
  const { text } = node.getSourceFile();
  const comments = [
    ...(ts.getTrailingCommentRanges(text, node.pos) ?? []),
    ...(ts.getLeadingCommentRanges(text, node.pos) ?? []),
  ];
  return comments.filter(({ pos }) => text.startsWith('/**', pos));
}

/** Where a node starts, counting its doc comments. */
export function startWithDocs(node: ts.Node): number {
  return docRangesOf(node)[0]?.pos ?? node.getStart();
}

/** The tag names in the last doc comment before a node. */
export function docTagsOf(node: ts.Node): string[] {
  const last = docRangesOf(node).at(-1);
  const comment = last ? node.getSourceFile().text.slice(last.pos, last.end) : '';
  const prose = comment.replace(/```[^]*?```|`[^`\n]*`/g, '');
  return Array.from(prose.matchAll(/[\s*]@(\w+)/g), ([, name = '']) => name);
}

/** Whether a node is an identifier that refers to something, as against naming a property, a label or a declaration. */
export function isReference(node: ts.Node): node is ts.Identifier {
  if (!ts.isIdentifier(node)) return false;
  const { parent } = node;
  if (ts.isExportSpecifier(parent))
    return !parent.parent.parent.moduleSpecifier && (parent.propertyName ?? parent.name) === node;
  if (ts.isQualifiedName(parent)) return parent.left === node;
  if (ts.isShorthandPropertyAssignment(parent)) return true;
  const roles = parent as ts.Node & Partial<Record<'name' | 'propertyName' | 'label' | 'tagName', ts.Node>>;
  // `<div>` is an element, and no variable.
  if (roles.tagName === node) return !/^[a-z]/.test(node.text);
  return roles.name !== node && roles.propertyName !== node && roles.label !== node;
}

/** Whether an expression only wraps another, and leaves its value as it is. */
export function isTransparent(
  node: ts.Node,
): node is
  | ts.ParenthesizedExpression
  | ts.AssertionExpression
  | ts.SatisfiesExpression
  | ts.NonNullExpression {
  return (
    ts.isParenthesizedExpression(node) ||
    ts.isAssertionExpression(node) ||
    ts.isSatisfiesExpression(node) ||
    ts.isNonNullExpression(node)
  );
}
