import { sideOf } from '../../api/surface/side.js';
import { publicNamesIn } from '../../api/surface/surface.js';
import { isInstalledPath, isSourcePath } from '../../files/paths.js';
import { type Codebase, codebaseOf } from '../../project/codebase.js';
import { publishedEntries } from '../../project/entry-points.js';
import { matchesGlobs } from '../../support/globs.js';
import { sorted } from '../../support/order.js';
import { outlineOf } from '../../syntax/outline.js';
import { pathOf } from '../../syntax/parse.js';
import { WHOLE } from '../../syntax/shape.js';
import { symbolsOf } from '../../syntax/symbols.js';
import { ts } from '../../syntax/ts.js';
import type { SessionState } from '../session.js';

/** The project's files that a module takes exports from. Where it exports an expression, that may be any. */
function passedOnBy(codebase: Codebase, path: string): string[] {
  const file = codebase.syntax(path);
  if (!file) return [];
  const { exports, imports, stars } = outlineOf(file);
  const specifiers = new Set(
    [...exports.values(), ...stars].map(({ specifier, name }) => specifier ?? imports.get(name)?.specifier),
  );
  const mayBeAny = exports.has(WHOLE) || file.statements.some(ts.isExportAssignment);
  return codebase
    .imports(path)
    .filter(({ specifier }) => mayBeAny || specifiers.has(specifier))
    .flatMap(({ resolved }) => (resolved === undefined || isInstalledPath(resolved) ? [] : resolved));
}

/** From syntax alone, which spares most files a checker. */
function leadsTo(codebase: Codebase, entry: string, path: string): boolean {
  const reached = new Set([entry]);
  for (const module of reached) for (const next of passedOnBy(codebase, module)) reached.add(next);
  return reached.has(path);
}

/** The declarations of a file that an entry point exports. The base decides, since a newer export is still free. */
export function publicSymbolsIn({ base, policy }: SessionState, path: string): string[] {
  const codebase = codebaseOf(base);
  const file = codebase.syntax(path);
  if (!file) return [];
  const globs = policy.api?.entryPoints;
  const allEntries = globs
    ? base.paths().filter((entry) => isSourcePath(entry) && matchesGlobs(entry, globs))
    : sorted(new Set(publishedEntries(codebase).flatMap(({ sources }) => sources)));
  const entries = allEntries.filter((entry) => leadsTo(codebase, entry, path));
  if (entries.length === 0) return [];
  const exported = new Set(
    [...publicNamesIn(sideOf(codebase, entries)).keys()]
      .flatMap(({ declarations = [] }) => declarations)
      .filter((node) => pathOf(node) === path)
      .map(({ pos, end }) => `${pos}-${end}`),
  );
  return [...symbolsOf(file)]
    .filter(([, nodes]) => nodes.some(({ pos, end }) => exported.has(`${pos}-${end}`)))
    .map(([name]) => name);
}
