import type { Codebase } from '../../project/codebase.js';
import { type Alias, type Outline, outlineOf } from '../../syntax/outline.js';
import { WHOLE } from '../../syntax/shape.js';
import { perObject, remember } from '../../support/memo.js';

/** How an export gets from its declaration to a module. */
export interface Route {
  /** From the module to the declaring file. */
  readonly paths: readonly string[];
  /** What the declaring file calls it. */
  readonly name: string;
  /** Whether some step drops its value. */
  readonly typeOnly: boolean;
}

export function routeOf(
  codebase: Codebase,
  path: string,
  name: string,
  visited: Set<string> = new Set(),
): Route | undefined {
  const file = codebase.syntax(path);
  const visit = `${path}\0${name}`;
  if (!file || visited.has(visit)) return undefined;
  visited.add(visit);
  const outline = outlineOf(file);
  const onward = (link: Alias, taken: string): Route | undefined => {
    const target = link.specifier === undefined ? undefined : codebase.resolver.resolve(path, link.specifier);
    return target === undefined || taken === WHOLE ? undefined : routeOf(codebase, target, taken, visited);
  };
  const through = (rest: Route | undefined, ...links: Alias[]): Route => ({
    paths: [path, ...(rest?.paths ?? [])],
    name: rest?.name ?? links.at(-1)?.name ?? name,
    typeOnly: links.some((link) => link.typeOnly) || (rest?.typeOnly ?? false),
  });

  const exported = outline.exports.get(name);
  if (exported) {
    const isImported = exported.specifier === undefined && !outline.units.has(exported.name);
    const source = (isImported ? outline.imports.get(exported.name) : undefined) ?? exported;
    return through(onward(source, source.name), exported, source);
  }
  for (const star of starsByName(codebase, path).get(name) ?? []) {
    const rest = onward(star, name);
    if (rest) return through(rest, star);
  }
  return undefined;
}

const starIndexes = perObject((_codebase: Codebase) => new Map<string, Map<string, Alias[]>>());

/** For each name, the `export *` of a file that can supply it, so that a large barrel is not searched once for each. */
function starsByName(codebase: Codebase, path: string): ReadonlyMap<string, readonly Alias[]> {
  return remember(starIndexes(codebase), path, () => {
    const index = new Map<string, Alias[]>();
    const starsOf = (from: string): readonly Alias[] => outlineAt(codebase, from)?.stars ?? [];
    const targetOf = (from: string, { specifier = '' }: Alias): string =>
      codebase.resolver.resolve(from, specifier) ?? '';
    // Stars that keep the value come first, and win.
    for (const star of starsOf(path).toSorted((a, b) => Number(a.typeOnly) - Number(b.typeOnly))) {
      const reached = new Set([targetOf(path, star)]);
      for (const file of reached) {
        for (const name of outlineAt(codebase, file)?.exports.keys() ?? [])
          remember(index, name, () => []).push(star);
        for (const next of starsOf(file)) reached.add(targetOf(file, next));
      }
    }
    return index;
  });
}

function outlineAt(codebase: Codebase, path: string): Outline | undefined {
  const file = codebase.syntax(path);
  return file && outlineOf(file);
}
