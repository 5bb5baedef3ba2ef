import { perObject } from '../support/memo.js';
import { isJavaScript, isReference, walk } from './nodes.js';
import { isHiddenByAnnotation, releaseTagsIn } from './shape.js';
import { ts } from './ts.js';

/** How a declaration or a type is written, less its layout, its comments and its annotated bodies. */
export interface Spelling {
  readonly text: string;
  /** In source order. */
  readonly nodes: readonly ts.Node[];
  /** Part of its type is left for the compiler to infer. */
  readonly isInferred: boolean;
}

const TRIVIA = /\/\*[^]*?\*\/|\/\/.*|\s+/g;

function needsInference(node: ts.Node): boolean {
  if (ts.isParameter(node)) return node.type === undefined;
  const isPlain =
    ts.isToken(node) ||
    ts.isPropertyAccessExpression(node) ||
    ts.isPrefixUnaryExpression(node) ||
    ts.isExpressionWithTypeArguments(node);
  return ts.isBlock(node) || (!isPlain && ts.isExpression(node));
}

export const spellingOf: (root: ts.Node) => Spelling = perObject((root: ts.Node) => {
  const source = root.getSourceFile().text;
  const nodes: ts.Node[] = [];
  // The keyword of a variable stands outside its declaration.
  let [text, from] = [`${ts.getCombinedNodeFlags(root) & ts.NodeFlags.Const}`, root.pos];
  const skip = (start: number, end: number): void => {
    text += source.slice(from, start).replace(TRIVIA, releaseTagsIn);
    from = end;
  };
  walk(root, (node) => {
    const isHidden = node !== root && isHiddenByAnnotation(node);
    const isWord = ts.isMemberName(node) || ts.isLiteralExpression(node) || ts.isTemplateLiteralToken(node);
    if (isHidden || isWord) skip(isHidden ? node.pos : node.getStart(), node.end);
    if (isHidden) return false;
    nodes.push(node);
    text += isWord ? ` ${node.kind}${JSON.stringify(node.text)}` : ` ${node.kind}`;
    return true;
  });
  skip(root.end, root.end);
  return { text, nodes, isInferred: isJavaScript(root) || nodes.some(needsInference) };
});

export function isSpelledAlike(before: ts.Node | undefined, after: ts.Node): boolean {
  return before !== undefined && spellingOf(before).text === spellingOf(after).text;
}

/** Whether a node refers to a declaration, alone or as a part of a dotted name. */
export function isName(node: ts.Node): node is ts.Identifier {
  const { parent } = node;
  return (
    ts.isIdentifier(node) &&
    (ts.isQualifiedName(parent) ||
      ts.isPropertyAccessExpression(parent) ||
      ts.isExportSpecifier(parent) ||
      isReference(node))
  );
}
