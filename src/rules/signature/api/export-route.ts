import type { Codebase } from '../../../compiler/codebase.js';
import { type Link, outlineOf } from '../../../compiler/outline.js';
import { WHOLE } from '../../../compiler/shape.js';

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
  const onward = (link: Link, taken: string): Route | undefined => {
    const target = link.specifier === undefined ? undefined : codebase.resolver.resolve(path, link.specifier);
    return target === undefined || taken === WHOLE ? undefined : routeOf(codebase, target, taken, visited);
  };
  const through = (rest: Route | undefined, ...links: Link[]): Route => ({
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
  // Stars that keep the value come first, and win.
  for (const star of outline.stars.toSorted((a, b) => Number(a.typeOnly) - Number(b.typeOnly))) {
    const rest = onward(star, name);
    if (rest) return through(rest, star);
  }
  return undefined;
}
