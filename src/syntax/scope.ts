import { isReference, walk } from './nodes.js';
import { ts } from './ts.js';
import { perObject, remember } from '../support/memo.js';
import {
  type FunctionWithBody,
  isAccess,
  isAssignment,
  isFunction,
  lastName,
  nameText,
  unwrap,
} from './expressions.js';

/** Aliases of aliases end somewhere, and a circle of them must too. */
export const MOST_ALIASES = 8;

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
    if (node === scope) return true;
    if (declaresValue(node) && node.name && ts.isIdentifier(node.name))
      declarations.set(node.name.text, node);
    return !isScope(node) && !ts.isExpression(node) && !ts.isTypeNode(node) && !ts.isClassLike(node);
  });
  return declarations;
});

function isHoisting(node: ts.Node): boolean {
  return ts.isSourceFile(node) || ts.isFunctionLike(node);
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

const referencesByName = perObject((scope: ts.Node) => {
  const references = new Map<string, ts.Identifier[]>();
  walk(scope, (node) => {
    if (isReference(node)) remember(references, node.text, () => []).push(node);
    else if (ts.isExportSpecifier(node)) {
      const local = node.propertyName ?? node.name;
      if (ts.isIdentifier(local)) remember(references, local.text, () => []).push(local);
    }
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

function isWritten(reference: ts.Identifier): boolean {
  const { parent } = reference;
  if (isAssignment(parent)) return parent.left === reference;
  if (ts.isPrefixUnaryExpression(parent)) return /^(\+\+|--)$/.test(ts.tokenToString(parent.operator) ?? '');
  return ts.isPostfixUnaryExpression(parent);
}

const isConstant = perObject(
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
    if (!isConstant(declaration)) break;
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
