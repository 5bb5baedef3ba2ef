import { ts } from './ts.js';

/** A declaration of a value, and the part of the file in which its name means that value. */
export interface Binding {
  readonly name: string;
  readonly declaration: ts.Node;
  readonly scope: ts.Node;
}

const BLOCK_SCOPES = new Set([
  ts.SyntaxKind.Block,
  ts.SyntaxKind.CaseBlock,
  ts.SyntaxKind.CatchClause,
  ts.SyntaxKind.ForStatement,
  ts.SyntaxKind.ForInStatement,
  ts.SyntaxKind.ForOfStatement,
]);

function isFunctionScope(node: ts.Node): boolean {
  return ts.isFunctionLike(node) || ts.isModuleBlock(node) || ts.isClassStaticBlockDeclaration(node);
}

function scopeAbove(node: ts.Node, isHoisted: boolean): ts.Node {
  const isScope = (above: ts.Node): boolean =>
    isFunctionScope(above) || (!isHoisted && BLOCK_SCOPES.has(above.kind));
  return ts.findAncestor(node.parent, isScope) ?? node.getSourceFile();
}

function scopeOf(declaration: ts.Node): ts.Node | undefined {
  if (ts.isParameter(declaration)) return declaration.parent;
  if (ts.isFunctionExpression(declaration) || ts.isClassExpression(declaration)) return declaration;
  if (ts.isVariableDeclaration(declaration)) {
    const { parent } = declaration;
    return scopeAbove(
      declaration,
      !ts.isCatchClause(parent) && (parent.flags & ts.NodeFlags.BlockScoped) === 0,
    );
  }
  const isStatement =
    ts.isFunctionDeclaration(declaration) ||
    ts.isClassDeclaration(declaration) ||
    ts.isEnumDeclaration(declaration);
  return isStatement ? scopeAbove(declaration, false) : undefined;
}

/** What an identifier declares, if it is the name of a variable, parameter, function, class or enum. */
export function bindingOf(identifier: ts.Identifier): Binding | undefined {
  const { parent } = identifier;
  if ((parent as ts.NamedDeclaration).name !== identifier) return undefined;
  const declaration = ts.isBindingElement(parent) ? ts.walkUpBindingElementsAndPatterns(parent) : parent;
  const scope = scopeOf(declaration);
  return scope && { name: identifier.text, declaration, scope };
}

/** The innermost of the bindings that a use of a name sees. They must be in source order. */
export function bindingSeenBy(use: ts.Identifier, bindings: readonly Binding[]): Binding | undefined {
  return bindings
    .filter(({ name, scope }) => name === use.text && scope.pos <= use.pos && use.end <= scope.end)
    .reduce<Binding | undefined>(
      (inner, next) => (inner && inner.scope.pos >= next.scope.pos ? inner : next),
      undefined,
    );
}
