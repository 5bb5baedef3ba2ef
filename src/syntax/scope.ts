import { perObject, remember } from '../support/memo.js';
import { nameText } from './expressions.js';
import { isReference, walk } from './nodes.js';
import { ts } from './ts.js';

function isScope(node: ts.Node): boolean {
  return (
    ts.isSourceFile(node) ||
    ts.isBlock(node) ||
    ts.isFunctionLike(node) ||
    ts.isModuleBlock(node) ||
    ts.isCaseBlock(node) ||
    ts.isCatchClause(node) ||
    ts.isIterationStatement(node, false)
  );
}

function declaresValue(node: ts.Node): node is ts.NamedDeclaration {
  return (
    ts.isVariableDeclaration(node) ||
    ts.isParameter(node) ||
    ts.isBindingElement(node) ||
    ts.isFunctionDeclaration(node) ||
    ts.isClassDeclaration(node) ||
    ts.isEnumDeclaration(node) ||
    ts.isImportClause(node) ||
    ts.isImportSpecifier(node) ||
    ts.isNamespaceImport(node) ||
    ts.isImportEqualsDeclaration(node)
  );
}

const declarationsIn = perObject((scope: ts.Node) => {
  const declarations = new Map<string, ts.NamedDeclaration>();
  walk(scope, (node) => {
    if (node === scope && !ts.isFunctionExpression(node)) return true;
    if (
      (declaresValue(node) || (node === scope && ts.isFunctionExpression(node))) &&
      node.name &&
      ts.isIdentifier(node.name)
    )
      declarations.set(node.name.text, node);
    return (
      node === scope ||
      (!isScope(node) && !ts.isExpression(node) && !ts.isTypeNode(node) && !ts.isClassLike(node))
    );
  });
  return declarations;
});

function isHoisting(node: ts.Node): boolean {
  return ts.isSourceFile(node) || ts.isFunctionLike(node) || ts.isModuleBlock(node);
}

function isVar(node: ts.Node): boolean {
  return (
    ts.isVariableDeclaration(node) &&
    ts.isVariableDeclarationList(node.parent) &&
    !(node.parent.flags & ts.NodeFlags.BlockScoped)
  );
}

function scopeOf(node: ts.Node): ts.Node | undefined {
  return ts.findAncestor(node.parent, isVar(node) ? isHoisting : isScope);
}

const hasVar = perObject((file: ts.SourceFile) => /\bvar\s/.test(file.text));

/** A `var` belongs to its function, in whichever block it stands. */
const hoistedIn = perObject((scope: ts.Node) => {
  const declarations = new Map<string | undefined, ts.NamedDeclaration>();
  if (!isHoisting(scope) || !hasVar(scope.getSourceFile())) return declarations;
  walk(scope, (node) => {
    if (ts.isVariableDeclaration(node) && isVar(node)) declarations.set(nameText(node.name), node);
    return node === scope || !(ts.isFunctionLike(node) || ts.isExpression(node));
  });
  return declarations;
});

/** Where a variable is declared in its own file. This needs no checker, and no binding of the whole file. */
export function declarationOf(variable: ts.Identifier): ts.NamedDeclaration | undefined {
  for (let scope = scopeOf(variable); scope; scope = scopeOf(scope)) {
    const declaration = declarationsIn(scope).get(variable.text) ?? hoistedIn(scope).get(variable.text);
    if (declaration) return declaration;
  }
  return undefined;
}

/** Whether a name means what an import declares, and no variable that hides it. */
export function isImported(variable: ts.Identifier): boolean {
  const declaration = declarationOf(variable);
  const isImport = (node: ts.Node): boolean =>
    ts.isImportDeclaration(node) || ts.isImportEqualsDeclaration(node);
  return ts.findAncestor(declaration, isImport) !== undefined;
}

const referencesByName = perObject((scope: ts.Node) => {
  const references = new Map<string, ts.Identifier[]>();
  walk(scope, (node) => {
    if (isReference(node)) remember(references, node.text, () => []).push(node);
  });
  return references;
});

/** The uses of a declaration in its own file, in source order. */
export const referencesTo: (declaration: ts.NamedDeclaration) => readonly ts.Identifier[] = perObject(
  (declaration: ts.NamedDeclaration) => {
    const named = referencesByName(scopeOf(declaration) ?? declaration).get(nameText(declaration.name) ?? '');
    return named?.filter((reference) => declarationOf(reference) === declaration) ?? [];
  },
);
