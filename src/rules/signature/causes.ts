import { walk } from '../../compiler/nodes.js';
import { outlineOf } from '../../compiler/outline.js';
import { pathOf } from '../../compiler/project.js';
import { isHiddenByAnnotation, isReference } from '../../compiler/shape.js';
import { ts } from '../../compiler/ts.js';
import { isLibraryNode, isTopLevel, qualifiedNameOf, resolveAlias } from './api/symbols.js';
import type { Anchor, Mismatch } from './compare/note.js';
import type { Comparison } from './compare/position.js';

/** The declaration whose edit brought a mismatch about. */
export interface Cause {
  /** The same for all mismatches that one edit to one declaration or member brings about. */
  readonly key: string;
  readonly symbol: string;
  /** The nearest node on the after side. */
  readonly after?: ts.Node;
  readonly before?: ts.Node;
  /** The mismatch shows in another declaration, whose type derives from this one. */
  readonly indirect: boolean;
}

function isNamedDeclaration(node: ts.Node): boolean {
  const isDeclaration =
    ts.isDeclarationStatement(node) ||
    ts.isVariableDeclaration(node) ||
    ts.isJSDocTypedefTag(node) ||
    ts.isJSDocCallbackTag(node);
  return isDeclaration && isTopLevel(node);
}

/** The declaration in a file or namespace that holds a node. */
export function ownerNodeOf(node: ts.Node): ts.Node {
  return ts.findAncestor(node, isNamedDeclaration) ?? node;
}

/** Empty where there is no declaration to name, as in `exports.a = …` or a JSON file. */
export function declaredNameOf(node: ts.Node): string {
  const owner = ownerNodeOf(node);
  return isNamedDeclaration(owner) ? qualifiedNameOf(owner) : '';
}

function memberNameOf(node: ts.Node): string {
  const owner = ownerNodeOf(node);
  const isOwn = ({ parent }: ts.Node): boolean =>
    parent === owner || (ts.isTypeLiteralNode(parent) && parent.parent === owner);
  const member = ts.findAncestor(node, (candidate) => {
    if (candidate === owner) return 'quit';
    return (
      (ts.isParameter(candidate) && ts.isParameterPropertyDeclaration(candidate, candidate.parent)) ||
      (isOwn(candidate) && (ts.isClassElement(candidate) || ts.isTypeElement(candidate)))
    );
  });
  return member ? ((member as ts.NamedDeclaration).name?.getText() ?? ts.SyntaxKind[member.kind]) : '';
}

function nodesOf({ before, after }: Anchor): ts.Node[] {
  return [before, after].filter((node): node is ts.Node => node !== undefined && !isLibraryNode(node));
}

export function keyOfOwner(node: ts.Node): string {
  return `${pathOf(node)}#${declaredNameOf(node) || node.pos}#`;
}

function isOnBothSides({ sides }: Comparison, node: ts.Node): boolean {
  const [name = ''] = declaredNameOf(node).split('.');
  return [sides.before, sides.after].every(({ codebase }) => {
    const file = codebase.syntax(pathOf(node) ?? '');
    return file !== undefined && outlineOf(file).units.has(name);
  });
}

export function causeOf(comparison: Comparison, { anchors }: Mismatch): Cause | undefined {
  const ours = anchors.filter((anchor) => nodesOf(anchor).length > 0);
  const touched = ours.filter((anchor) => nodesOf(anchor).some((node) => comparison.impact.edits(node)));
 // A base that came or went whole is the doing of the declaration that names it.
 const edited = touched.find((anchor) => nodesOf(anchor).some((node) => isOnBothSides(comparison, node))) ?? touched[0];
  const anchor = edited ?? ours[0];
  const [node] = anchor ? nodesOf(anchor) : [];
  if (!anchor || !node) return undefined;

  const outer = ours.slice(ours.indexOf(anchor));
  const after = outer
    .map((candidate) => candidate.after)
    .find((found) => found !== undefined && !isLibraryNode(found));
  const source = edited || !after ? undefined : onlyEditBehind(comparison, ownerNodeOf(after));
  if (source)
    return { key: keyOfOwner(source), symbol: declaredNameOf(source), after: source, indirect: true };
  return {
    key: keyOfOwner(node) + memberNameOf(node),
    symbol: declaredNameOf(node),
    before: anchor.before,
    after,
    indirect: false,
  };
}

/** The edited declaration that an untouched one takes its type from, if there is just one. */
function onlyEditBehind({ sides, impact }: Comparison, start: ts.Node): ts.Node | undefined {
  const { checker } = sides.after;
  const visited = new Set([start]);
  const edits = new Map<string, ts.Node>();
  for (const declaration of visited) {
    if (edits.size > 1) break;
    walk(declaration, (node) => {
      if (node !== declaration && isHiddenByAnnotation(node)) return false;
      const isName =
        ts.isIdentifier(node) &&
        (isReference(node) || ts.isQualifiedName(node.parent) || ts.isPropertyAccessExpression(node.parent));
      const symbol = isName ? checker.getSymbolAtLocation(node) : undefined;
      for (const found of (symbol && resolveAlias(checker, symbol).declarations) ?? []) {
        const owner = ownerNodeOf(found);
        if (ts.isSourceFile(owner) || !impact.reaches(owner)) continue;
        if (impact.edits(owner)) edits.set(keyOfOwner(owner), owner);
        else visited.add(owner);
      }
      return true;
    });
  }
  return edits.size === 1 ? [...edits.values()][0] : undefined;
}
