import { MOST_ALIASES } from './constants.js';
import { isAccess, lastName, literalText, nameText, unwrap } from './expressions.js';
import { declarationOf } from './scope.js';
import { ts } from './ts.js';

const GLOBAL_OBJECTS = new Set(['globalThis', 'window', 'self', 'global']);

function moduleName(specifier: ts.Node | undefined): string {
  return (specifier && literalText(specifier))?.replace(/^node:/, '') ?? '';
}

function declaredName(declaration: ts.NamedDeclaration, aliases: number): string[] | undefined {
  const imported = ts.findAncestor(declaration, ts.isImportDeclaration);
  if (imported) {
    const member = ts.isImportSpecifier(declaration)
      ? (declaration.propertyName ?? declaration.name).text
      : 'default';
    return [moduleName(imported.moduleSpecifier), ...(member === 'default' ? [] : [member])];
  }
  if (
    ts.isImportEqualsDeclaration(declaration) &&
    ts.isExternalModuleReference(declaration.moduleReference)
  ) {
    return [moduleName(declaration.moduleReference.expression)];
  }
  if (ts.isBindingElement(declaration) && ts.isObjectBindingPattern(declaration.parent)) {
    const owner = declaredName(declaration.parent.parent, aliases);
    return owner && [...owner, nameText(declaration.propertyName ?? declaration.name) ?? '?'];
  }
  const initializer = ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined;
  const name = initializer && importedNameOf(initializer, aliases + 1);
  return name?.[0] === '?' ? undefined : name;
}

/**
 * The dotted name of an expression, through imports, `require`, destructuring and aliases: `read` may be
 * `['fs', 'readFile']`. A part that has no name is `?`.
 */
export function importedNameOf(expression: ts.Node, aliases: number = 0): string[] {
  const node = unwrap(expression);
  if (isAccess(node)) {
    const owner = importedNameOf(node.expression, aliases);
    const isGlobal = owner.length === 1 && GLOBAL_OBJECTS.has(owner[0] ?? '');
    return [...(isGlobal ? [] : owner), lastName(node) ?? '?'];
  }
  if (
    ts.isCallExpression(node) &&
    (node.expression.kind === ts.SyntaxKind.ImportKeyword || nameText(node.expression) === 'require')
  ) {
    return [moduleName(node.arguments[0])];
  }
  if (ts.isBindingElement(node))
    return declaredName(node, aliases) ?? ['?', nameText(node.propertyName ?? node.name) ?? '?'];
  if (!ts.isIdentifier(node)) return [node.kind === ts.SyntaxKind.ThisKeyword ? 'this' : '?'];
  const declaration = aliases < MOST_ALIASES ? declarationOf(node) : undefined;
  return (declaration && declaredName(declaration, aliases)) ?? [node.text];
}

/** The dotted name of an expression just as it is written. */
export function writtenName(expression: ts.Node): string {
  const node = unwrap(expression);
  if (isAccess(node)) return `${writtenName(node.expression)}.${lastName(node) ?? '?'}`;
  return ts.isIdentifier(node) ? node.text : '?';
}

/** Whether an expression goes by one of the dotted names, as written or at its origin, with any prefix. */
export function isNamed(expression: ts.Node, names: readonly string[]): boolean {
  if (names.length === 0) return false;
  const spellings = [`.${writtenName(expression)}`, `.${importedNameOf(expression).join('.')}`];
  return names.some((name) =>
    spellings.some((spelling) => spelling.endsWith(name.startsWith('.') ? name : `.${name}`)),
  );
}
