import { isBuiltin } from 'node:module';
import { perObject, remember } from '../../support/memo.js';
import { directoryOf, isDeclarationPath, isInstalledPath, joinPath } from '../../files/paths.js';
import type { Codebase } from '../../project/codebase.js';
import { type ForeignName, foreignNamesIn, globalNamesOf } from '../../syntax/foreign-names.js';
import { parse } from '../../syntax/parse.js';
import { globalPlaceholder, modulePlaceholder, unresolvedOriginOf } from './placeholders.js';
import { browserLibrary, browserNames, languageLibrary } from './standard-library.js';
import type { ts } from '../../syntax/ts.js';

export interface ProgramFiles {
  readonly files: readonly ts.SourceFile[];
  /** By origin. */
  readonly placeholders: ReadonlyMap<string, ts.SourceFile>;
}

/** Installed JavaScript has no types to speak of, and can be huge. */
export function typedFileAt(codebase: Codebase, path: string | undefined): ts.SourceFile | undefined {
  if (path === undefined || (isInstalledPath(path) && /\.[cm]?jsx?$/.test(path))) return undefined;
  const data = path.endsWith('.json') ? codebase.text(path) : undefined;
  return data === undefined ? codebase.syntax(path) : parse(path, data);
}

/** The roots and all that they import or refer to, by path. */
export function filesReachedFrom(codebase: Codebase, roots: Iterable<string>): Map<string, ts.SourceFile> {
  const paths = new Set(roots);
  const files = new Map<string, ts.SourceFile>();
  for (const path of paths) {
    const file = typedFileAt(codebase, path);
    if (!file) continue;
    files.set(path, file);
    const reached = [
      ...codebase.imports(path).map(({ resolved }) => resolved),
      ...file.referencedFiles.map(({ fileName }) => joinPath(directoryOf(path), fileName)),
      ...file.typeReferenceDirectives.map(({ fileName }) => codebase.resolver.resolveTypes(path, fileName)),
    ];
    for (const next of reached) if (next !== undefined) paths.add(next);
  }
  return files;
}

/** Declaration files that take effect without being imported. */
const ambientPaths = perObject((codebase: Codebase) =>
  codebase.tree.paths().filter((path) => {
    const text = isDeclarationPath(path) ? codebase.text(path) : undefined;
    return (
      text !== undefined && (/^\s*declare (global|module)\b/m.test(text) || !/^(import|export)\b/m.test(text))
    );
  }),
);

/** What a program of the roots needs. The large libraries come in only when a name calls for them. */
export function programFiles(
  codebase: Codebase,
  roots: readonly string[],
  withBodies: boolean,
): ProgramFiles {
  const [first = ''] = roots;
  const { resolver } = codebase;
  const config = resolver.tsconfigs.governing(first);
  const ambient = ambientPaths(codebase).filter((path) => config.files().has(path));
  const reached = filesReachedFrom(codebase, [...roots, ...ambient]);
  const { globals, byOrigin } = unresolvedNames(codebase, reached, withBodies);

  const files = new Set([...languageLibrary(), ...reached.values()]);
  let missing = undeclared(globals, files);
  // A project can add to a browser type, such as `Window`, without otherwise naming it.
  const extended = [...reached].flatMap(([path, file]) =>
    isInstalledPath(path) ? [] : [...globalNamesOf(file)],
  );
  if (
    [...extended, ...missing.map(({ names: [name = ''] }) => name)].some((name) => browserNames().has(name))
  ) {
    files.add(browserLibrary());
    missing = undeclared(missing, [browserLibrary()]);
  }
  if (missing.length > 0 || [...byOrigin.keys()].some(isBuiltin)) {
    const packages = (config.options.types ?? ['*']).map((name) => (name === '*' ? 'node' : name));
    const typings = filesReachedFrom(
      codebase,
      packages.flatMap((name) => resolver.resolveTypes(first, name) ?? []),
    );
    for (const file of typings.values()) files.add(file);
    missing = undeclared(missing, typings.values());
  }
  if (missing.length > 0) files.add(globalPlaceholder(missing));
  const placeholders = new Map(
    [...byOrigin].map(([origin, uses]) => [origin, modulePlaceholder(origin, uses)]),
  );
  return { files: [...files, ...placeholders.values()], placeholders };
}

function undeclared(uses: readonly ForeignName[], files: Iterable<ts.SourceFile>): ForeignName[] {
  const scopes = [...files].map(globalNamesOf).filter((names) => names.size > 0);
  return uses.filter(({ names: [name = ''] }) => !scopes.some((scope) => scope.has(name)));
}

function unresolvedNames(
  codebase: Codebase,
  files: ReadonlyMap<string, ts.SourceFile>,
  withBodies: boolean,
): { globals: ForeignName[]; byOrigin: Map<string, ForeignName[]> } {
  const globals: ForeignName[] = [];
  const byOrigin = new Map<string, ForeignName[]>();
  for (const [path, file] of files) {
    if (isInstalledPath(path)) continue;
    const unresolved = new Map(
      codebase
        .imports(path)
        .filter(({ resolved }) => !typedFileAt(codebase, resolved))
        .map(({ specifier }) => [
          specifier,
          remember(byOrigin, unresolvedOriginOf(path, specifier), () => []),
        ]),
    );
    for (const use of foreignNamesIn(file, withBodies))
      (use.specifier === undefined ? globals : unresolved.get(use.specifier))?.push(use);
  }
  return { globals, byOrigin };
}
