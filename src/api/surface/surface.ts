import { globalStatementsOf } from '../../syntax/foreign-names.js';
import { ownSymbolOf } from '../../checker/internals/checker.js';
import { hasModifier } from '../../syntax/nodes.js';
import { filesReachedFrom } from '../../checker/js/program-files.js';
import { pathOf } from '../../syntax/parse.js';
import { ts } from '../../syntax/ts.js';
import { perObject, remember } from '../../support/memo.js';
import { isInstalledPath } from '../../files/paths.js';
import { routeOf } from './export-route.js';
import type { ApiSide } from './side.js';
import { firstDeclarationOf, isLibraryNode, isUnreleased, resolveAlias } from './symbols.js';

const { SymbolFlags } = ts;

/** One name that a module or namespace offers. */
export interface Export {
  readonly name: string;
  /** What the name finally refers to. */
  readonly symbol: ts.Symbol;
  readonly hasValue: boolean;
  readonly hasType: boolean;
  /** Tagged `@internal` or `@alpha`. */
  readonly unreleased: boolean;
  /** Declared in the global scope or in another module, so used without an import. */
  readonly ambient?: boolean;
}

/** By `keyOf`. */
export type Surface = ReadonlyMap<string, Export>;

/** A global and an export of one name are two things, and neither stands in for the other. */
export function keyOf({ name, ambient }: Export): string {
  return ambient ? `global ${name}` : name;
}

function exportOf(side: ApiSide, name: string, written: ts.Symbol, typeOnly: boolean): Export | undefined {
  const symbol = resolveAlias(side.checker, written);
  if (side.checker.isUnknownSymbol(symbol)) return undefined;
  return {
    name,
    symbol,
    hasValue: (symbol.flags & SymbolFlags.Value) !== 0 && !typeOnly,
    hasType: (symbol.flags & SymbolFlags.Type) !== 0,
    unreleased: isUnreleased(written) || isUnreleased(symbol),
  };
}

function toSurface(exports: readonly (Export | undefined)[]): Map<string, Export> {
  return new Map(exports.flatMap((found) => (found ? [[keyOf(found), found] as const] : [])));
}

const surfacesIn = perObject((_side: ApiSide) => new Map<ts.Symbol | string, Surface>());

/** What a module or namespace exports. The members of a class or enum that it merges with are not among them. */
export function surfaceOf(side: ApiSide, module: ts.Symbol): Surface {
  return remember(surfacesIn(side), module, () => {
    const { checker, codebase } = side;
    const file = module.declarations?.find(ts.isSourceFile);
    const path = file && pathOf(file);
    const assigned = checker.resolveExternalModuleSymbol(module);
    const isCallable = assigned !== module && isCalledOrBuilt(side, assigned);
    const members = isCallable
      ? checker.getExportsOfModule(module)
      : checker.getExportsAndPropertiesOfModule(module);
    const named = members
      .filter(
        ({ flags }) =>
          (assigned !== module && !isCallable) ||
          !(flags & (SymbolFlags.ClassMember | SymbolFlags.EnumMember)) ||
          file,
      )
      .filter(({ flags }) => !(flags & SymbolFlags.Prototype))
      .map((member) => {
        const typeOnly = path !== undefined && (routeOf(codebase, path, member.name)?.typeOnly ?? false);
        return exportOf(side, member.name, member, typeOnly);
      });
    const isWhole = isCallable || (assigned !== module && named.length === 0);
    return toSurface([...named, isWhole ? exportOf(side, 'default', assigned, false) : undefined]);
  });
}

function isCalledOrBuilt({ checker }: ApiSide, symbol: ts.Symbol): boolean {
  const type = checker.getTypeOfSymbol(symbol);
  return (
    !(type.flags & ts.TypeFlags.Object) ||
    type.getCallSignatures().length + type.getConstructSignatures().length > 0
  );
}

function ambientDeclarationsOf(file: ts.SourceFile): ts.Node[] {
  const forPackages = file.statements.filter(
    (node) =>
      ts.isModuleDeclaration(node) && ts.isStringLiteral(node.name) && !node.name.text.startsWith('.'),
  );
  // A script that exports nothing has no API, though the compiler makes globals of its top level.
  const globals = globalStatementsOf(file).filter(
    (node) =>
      file.isDeclarationFile || node.parent !== file || hasModifier(node, ts.SyntaxKind.DeclareKeyword),
  );
  return [...new Set([...globals, ...forPackages])].flatMap((statement): readonly ts.Node[] =>
    ts.isVariableStatement(statement) ? statement.declarationList.declarations : [statement],
  );
}

function ambientExports(side: ApiSide, entryPath: string): (Export | undefined)[] {
  return [...filesReachedFrom(side.codebase, [entryPath])]
    .filter(([path]) => !isInstalledPath(path))
    .flatMap(([, file]) => ambientDeclarationsOf(file))
    .map((declaration) => {
      const symbol = ownSymbolOf(declaration);
      const found = symbol && exportOf(side, symbol.name.replaceAll('"', ''), symbol, false);
      return found && { ...found, ambient: true };
    });
}

/** All that importing an entry point gives a consumer. */
export function entrySurface(side: ApiSide, path: string): Surface {
  return remember(surfacesIn(side), path, () => {
    const file = side.codebase.syntax(path);
    const module = file && ownSymbolOf(file);
    const exported = module ? surfaceOf(side, side.checker.getMergedSymbol(module)) : [];
    return new Map([...toSurface(ambientExports(side, path)), ...exported]);
  });
}

export function isNamespace(symbol: ts.Symbol): boolean {
  return (symbol.flags & SymbolFlags.Module) !== 0;
}

/** How a consumer reaches a symbol. */
export interface PublicName {
  readonly entryPath: string;
  readonly names: readonly string[];
  readonly export: Export;
}

/** Every symbol that consumers can name, with the ways to name it, shortest first. */
export const publicNamesIn: (side: ApiSide) => ReadonlyMap<ts.Symbol, readonly PublicName[]> = perObject(
  (side: ApiSide) => {
    const found = new Map<ts.Symbol, PublicName[]>();
    const queue = side.entryPaths.map((entryPath) => ({
      entryPath,
      names: [] as string[],
      surface: entrySurface(side, entryPath),
    }));
    for (const { entryPath, names, surface } of queue) {
      for (const member of surface.values()) {
        if (member.unreleased) continue;
        const { symbol } = member;
        const known = remember(found, symbol, () => []);
        known.push({ entryPath, names: [...names, member.name], export: member });
        const isOurs =
          symbol.declarations?.some((node) => !isLibraryNode(node)) && firstDeclarationOf(symbol);
        if (known.length === 1 && isOurs && isNamespace(symbol)) {
          queue.push({ entryPath, names: [...names, member.name], surface: surfaceOf(side, symbol) });
        }
      }
    }
    return found;
  },
);
