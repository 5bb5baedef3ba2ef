import { isInstalledPath } from '../files/paths.js';
import { perObject } from '../support/memo.js';
import { hasModifier } from '../syntax/nodes.js';
import { type Alias, type Outline, outlineOf } from '../syntax/outline.js';
import { WHOLE } from '../syntax/shape.js';
import { ts } from '../syntax/ts.js';
import type { Codebase } from './codebase.js';

/** What a name leaves in emitted code. A constant enum is inlined, unless files are compiled one by one. */
export type Meaning = 'value' | 'constant' | 'type';

type Origin = Meaning | { readonly specifier: string; readonly name: string };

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

function originsOfLocal(outline: Outline, name: string): Origin[] {
  const imported = outline.imports.get(name);
  const declared = (outline.units.get(name)?.statements ?? []).flatMap((statement) => {
    if (!ts.isExportAssignment(statement)) return meaningOfDeclaration(statement);
    return ts.isIdentifier(statement.expression)
      ? originsOfLocal(outline, statement.expression.text)
      : 'value';
  });
  const origins = [...declared, ...(imported ? originsOf(outline, imported) : [])];
  return origins.length > 0 ? origins : ['value'];
}

/** Merged declarations give a name several origins. */
function originsOf(outline: Outline, { specifier, name, typeOnly }: Alias): Origin[] {
  if (typeOnly) return ['type'];
  if (specifier === undefined) return originsOfLocal(outline, name);
  return [name === WHOLE ? 'value' : { specifier, name }];
}

/** The origins of each export. Those of `export *` are under `*`, and `export =` is the default. */
const tableOf = perObject((file: ts.SourceFile): ReadonlyMap<string, readonly Origin[]> => {
  const outline = outlineOf(file);
  const table = new Map(
    [...outline.exports].map(([name, alias]) => [
      name === WHOLE ? 'default' : name,
      originsOf(outline, alias),
    ]),
  );
  const stars = outline.stars.map(({ specifier = '', typeOnly }): Origin =>
    typeOnly ? 'type' : { specifier, name: WHOLE },
  );
  return stars.length > 0 ? table.set(WHOLE, stars) : table;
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
