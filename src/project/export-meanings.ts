import { perObject, remember } from '../support/memo.js';
import { isInstalledPath } from '../files/paths.js';
import type { Codebase } from './codebase.js';
import { hasModifier } from '../syntax/nodes.js';
import { ts } from '../syntax/ts.js';
import { namesImportedBy } from '../syntax/value-uses.js';

/** What a name leaves in emitted code. A constant enum is inlined, unless files are compiled one by one. */
export type Meaning = 'value' | 'constant' | 'type';

type Origin = Meaning | { readonly specifier: string; readonly name: string };

/** Merged declarations give a name several origins. Those of `export *` are under `*`. */
type ExportTable = ReadonlyMap<string, readonly Origin[]>;

function meaningOfDeclaration(node: ts.Node): Meaning {
  if (ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node)) return 'type';
  if (ts.isEnumDeclaration(node) && hasModifier(node, ts.SyntaxKind.ConstKeyword)) return 'constant';
  if (!ts.isModuleDeclaration(node) || !node.body) return 'value';
  const members = ts.isModuleBlock(node.body) ? node.body.statements : [node.body];
  return strongest(members.map(meaningOfDeclaration)) ?? 'type';
}

function strongest(meanings: readonly (Meaning | undefined)[]): Meaning | undefined {
  return (['value', 'constant', 'type'] as const).find((meaning) => meanings.includes(meaning));
}

function namesDeclaredBy(statement: ts.Statement): string[] {
  const declarations = ts.isVariableStatement(statement)
    ? statement.declarationList.declarations
    : [statement];
  return declarations.flatMap((declaration) => {
    const { name } = declaration as ts.NamedDeclaration;
    return name && ts.isIdentifier(name) ? [name.text] : [];
  });
}

function specifierOf({ moduleSpecifier }: ts.ImportDeclaration | ts.ExportDeclaration): string | undefined {
  return moduleSpecifier && ts.isStringLiteral(moduleSpecifier) ? moduleSpecifier.text : undefined;
}

function localsOf(file: ts.SourceFile): Map<string, Origin[]> {
  const locals = new Map<string, Origin[]>();
  const add = (name: string, origin: Origin): void => void remember(locals, name, () => []).push(origin);
  for (const statement of file.statements) {
    for (const name of namesDeclaredBy(statement)) add(name, meaningOfDeclaration(statement));
    if (!ts.isImportDeclaration(statement)) continue;
    const specifier = specifierOf(statement) ?? '';
    for (const { local, exported, isTypeOnly } of namesImportedBy(statement)) {
      if (isTypeOnly) add(local, 'type');
      else add(local, exported === '*' ? 'value' : { specifier, name: exported });
    }
  }
  return locals;
}

function exportsOfStatement(
  statement: ts.Statement,
  locals: ReadonlyMap<string, Origin[]>,
): [string, Origin[]][] {
  const local = (name: string): Origin[] => locals.get(name) ?? ['value'];
  if (ts.isExportAssignment(statement)) {
    return [
      ['default', ts.isIdentifier(statement.expression) ? local(statement.expression.text) : ['value']],
    ];
  }
  if (!ts.isExportDeclaration(statement)) {
    if (!hasModifier(statement, ts.SyntaxKind.ExportKeyword)) return [];
    const names = hasModifier(statement, ts.SyntaxKind.DefaultKeyword)
      ? ['default']
      : namesDeclaredBy(statement);
    return names.map((name) => [name, [meaningOfDeclaration(statement)]]);
  }
  const { exportClause: clause, isTypeOnly } = statement;
  const specifier = specifierOf(statement);
  if (!clause) return [['*', [isTypeOnly ? 'type' : { specifier: specifier ?? '', name: '*' }]]];
  if (ts.isNamespaceExport(clause)) return [[clause.name.text, [isTypeOnly ? 'type' : 'value']]];
  return clause.elements.map((element) => {
    const name = (element.propertyName ?? element.name).text;
    if (isTypeOnly || element.isTypeOnly) return [element.name.text, ['type']];
    return [element.name.text, specifier === undefined ? local(name) : [{ specifier, name }]];
  });
}

const tableOf = perObject((file: ts.SourceFile): ExportTable => {
  const locals = localsOf(file);
  const table = new Map<string, Origin[]>();
  for (const statement of file.statements) {
    for (const [name, origins] of exportsOfStatement(statement, locals))
      remember(table, name, () => []).push(...origins);
  }
  return table;
});

/** What an export is, through any re-exports; undefined if it cannot be found. */
export function meaningOfExport(
  codebase: Codebase,
  path: string,
  name: string,
  seen = new Set<string>(),
): Meaning | undefined {
  const key = `${path}\0${name}`;
  const file = seen.has(key) || isInstalledPath(path) ? undefined : codebase.syntax(path);
  seen.add(key);
  if (!file) return undefined;
  const follow = (origin: Origin): Meaning | undefined => {
    if (typeof origin === 'string') return origin;
    const target = codebase.resolver.resolve(path, origin.specifier);
    return target === undefined
      ? undefined
      : meaningOfExport(codebase, target, origin.name === '*' ? name : origin.name, seen);
  };
  const own = tableOf(file).get(name);
  return strongest(
    own ? own.map((origin) => follow(origin) ?? 'value') : (tableOf(file).get('*') ?? []).map(follow),
  );
}

/** Whether an export that may have been a type is now declared otherwise, which can revive imports of it. */
export function redeclaresExports(before: ts.SourceFile, after: ts.SourceFile): boolean {
  return [...tableOf(before)].some(([name, origins]) => {
    const now = tableOf(after).get(name);
    return !origins.includes('value') && now !== undefined && JSON.stringify(origins) !== JSON.stringify(now);
  });
}
