import type { Checker } from '../../checker/internals/checker.js';
import { isJavaScript, walk } from '../../syntax/nodes.js';
import { outlineOf } from '../../syntax/outline.js';
import { pathOf } from '../../syntax/parse.js';
import { isHiddenByAnnotation } from '../../syntax/shape.js';
import { ts } from '../../syntax/ts.js';
import { isName, isSpelledAlike } from '../../syntax/spelling.js';
import { isLibraryNode, isTopLevel, qualifiedNameOf, resolveAlias } from '../../api/surface/symbols.js';
import type { Anchor, Mismatch } from '../../api/compare/note.js';
import type { Comparison } from '../../api/compare/position.js';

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
  /** For a declaration that nobody edited: the edited ones that its type derives from. */
  readonly suspects?: readonly Cause[];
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
  // A constructor has the type parameters of its class, and their faults.
  if (!member || ts.isConstructorDeclaration(member)) return '';
  return (member as ts.NamedDeclaration).name?.getText() ?? ts.SyntaxKind[member.kind];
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

function isRewritten({ impact }: Comparison, anchor: Anchor): boolean {
  const { before, after } = anchor;
  const isSameText =
    before && after && !ts.isSourceFile(before) && !isJavaScript(before) && isSpelledAlike(before, after);
  return !isSameText && nodesOf(anchor).some((node) => impact.edits(node));
}

export function causeOf(comparison: Comparison, { anchors }: Mismatch): Cause | undefined {
  const ours = anchors.filter((anchor) => nodesOf(anchor).length > 0);
  const rewritten = ours.filter((anchor) => isRewritten(comparison, anchor));
  // A base that came or went whole is the doing of the declaration that names it.
  const edited =
    rewritten.find((anchor) => nodesOf(anchor).some((node) => isOnBothSides(comparison, node))) ??
    rewritten[0];
  const anchor = edited ?? ours[0];
  const [node] = anchor ? nodesOf(anchor) : [];
  if (!anchor || !node) return undefined;

  const afters = ours.flatMap(({ after }) => (after && !isLibraryNode(after) ? [after] : []));
  const after =
    afters.find((candidate) => keyOfOwner(candidate) === keyOfOwner(anchor.after ?? node)) ?? afters.at(-1);
  const sources = edited || !after ? [] : editsBehind(comparison, ownerNodeOf(after));
  return {
    key: keyOfOwner(node) + memberNameOf(node),
    symbol: declaredNameOf(node),
    before: anchor.before,
    after,
    indirect: false,
    suspects: sources.map((source) => ({
      key: keyOfOwner(source),
      symbol: declaredNameOf(source),
      after: source,
      indirect: true,
    })),
  };
}

/** The top-level declarations that the type of a declaration may come from. */
export function declarationsNamedIn(
  checker: Checker,
  declaration: ts.Node,
  skips: (node: ts.Node) => boolean = () => false,
): ts.Node[] {
  const owners: ts.Node[] = [];
  walk(declaration, (node) => {
    if (node !== declaration && (skips(node) || isHiddenByAnnotation(node))) return false;
    const symbol = isName(node) ? checker.getSymbolAtLocation(node) : undefined;
    owners.push(...((symbol && resolveAlias(checker, symbol).declarations) ?? []).map(ownerNodeOf));
    return true;
  });
  return owners.filter((owner) => !ts.isSourceFile(owner));
}

/** The edited declarations that an untouched one takes its type from, nearest first. */
function editsBehind({ sides, impact }: Comparison, start: ts.Node): ts.Node[] {
  const visited = new Set([start]);
  const edits = new Map<string, ts.Node>();
  for (const declaration of visited) {
    for (const owner of declarationsNamedIn(sides.after.checker, declaration)) {
      if (!impact.reaches(owner)) continue;
      if (impact.edits(owner)) edits.set(keyOfOwner(owner), owner);
      else visited.add(owner);
    }
  }
  return [...edits.values()];
}
