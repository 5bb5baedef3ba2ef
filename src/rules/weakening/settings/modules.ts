import { isOwn } from '../../../files/paths.js';
import type { Codebase } from '../../../project/codebase.js';
import { isRecord } from '../../../support/record.js';
import { valueOf } from '../../../syntax/constants.js';
import { isAccess, isAssignment, lastName, nameText } from '../../../syntax/expressions.js';
import { hasModifier } from '../../../syntax/nodes.js';
import { declarationOf } from '../../../syntax/scope.js';
import { COMPUTED, staticValueOf } from '../../../syntax/static-value.js';
import { ts } from '../../../syntax/ts.js';

export type ReadExport = (path: string, name: string) => unknown;

function exportIn(statement: ts.Statement, name: string): ts.Node | undefined {
  if (ts.isExportAssignment(statement)) return name === 'default' ? statement.expression : undefined;
  if (ts.isExportDeclaration(statement)) {
    const list = statement.exportClause;
    const found =
      list && ts.isNamedExports(list) ? list.elements.find((item) => item.name.text === name) : undefined;
    return statement.moduleSpecifier ? found : (found?.propertyName ?? found?.name);
  }
  if (ts.isExpressionStatement(statement) && isAssignment(statement.expression)) {
    const { left, right } = statement.expression;
    return left.getText().replace(/^module\./, '') === (name === 'default' ? 'exports' : `exports.${name}`)
      ? right
      : undefined;
  }
  return hasModifier(statement, ts.SyntaxKind.ExportKeyword) ? declaredIn(statement, name) : undefined;
}

function declaredIn(statement: ts.Statement, name: string): ts.Node | undefined {
  if (ts.isVariableStatement(statement))
    return statement.declarationList.declarations.find((item) => nameText(item.name) === name)?.initializer;
  if (!ts.isFunctionDeclaration(statement)) return undefined;
  return name === (hasModifier(statement, ts.SyntaxKind.DefaultKeyword) ? 'default' : statement.name?.text)
    ? statement
    : undefined;
}

/** The import or `require` that a node stands for, and the export that it takes. It takes none if it is the module. */
function importOf(expression: ts.Node): { site: ts.Node | undefined; name?: string } {
  const node = valueOf(expression);
  if (isAccess(node)) {
    const { site, name } = importOf(node.expression);
    return { site: name === undefined ? site : undefined, name: lastName(node) };
  }
  const declaration = ts.isIdentifier(node) ? declarationOf(node) : node;
  if (!declaration || ts.isCallExpression(declaration)) return { site: declaration };
  const { propertyName, name } = declaration as ts.ImportSpecifier;
  if (ts.isBindingElement(declaration))
    return { site: declaration.parent.parent.initializer, name: nameText(propertyName ?? name) };
  const site = ts.findAncestor(
    declaration,
    (outer) => ts.isImportDeclaration(outer) || ts.isExportDeclaration(outer),
  );
  if (!site || ts.isNamespaceImport(declaration)) return { site };
  return { site, name: ts.isImportClause(declaration) ? 'default' : nameText(propertyName ?? name) };
}

/** A plugin is code, whatever objects it is made of. */
function isPlugin(node: ts.Node): boolean {
  return !!ts.findAncestor(
    node,
    (outer) => ts.isPropertyAssignment(outer) && nameText(outer.name) === 'plugins',
  );
}

/** What a script exports under a name, with the values that it imports from the project's other files. */
export function exportedValue(codebase: Codebase, path: string, name: string, read: ReadExport): unknown {
  const member = (owner: unknown, key: string = ''): unknown =>
    isRecord(owner) && Object.hasOwn(owner, key) ? owner[key] : undefined;
  const imported = (node: ts.Node): unknown => {
    const { site, name: taken = 'default' } = importOf(node);
    if (!site) return isAccess(node) ? member(imported(node.expression), lastName(node)) : undefined;
    const { resolved } = codebase.imports(path).find((other) => other.node === site) ?? {};
    const value = isOwn(resolved) && !isPlugin(node) ? read(resolved, taken) : undefined;
    // What is not spelled out there either is best known by its name here.
    return typeof value === 'string' && value.startsWith(COMPUTED) ? undefined : (value ?? undefined);
  };
  const node = codebase
    .syntax(path)
    ?.statements.map((statement) => exportIn(statement, name))
    .findLast(Boolean);
  if (node) return staticValueOf(node, imported);
  if (name === 'default') return COMPUTED;
  const passedOn = codebase
    .imports(path)
    .flatMap(({ kind, resolved }) => (kind === 're-export' && isOwn(resolved) ? [resolved] : []));
  return member(read(path, 'default'), name) ?? passedOn.map((file) => read(file, name)).find(Boolean);
}
