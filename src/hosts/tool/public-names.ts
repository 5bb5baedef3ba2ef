import { codebaseOf } from '../../compiler/codebase.js';
import { publishedEntries } from '../../compiler/entry-points.js';
import { pathOf } from '../../compiler/project.js';
import { symbolsOf } from '../../compiler/symbols.js';
import { sideOf } from '../../rules/signature/api/side.js';
import { publicNamesIn } from '../../rules/signature/api/surface.js';
import { matchesGlobs } from '../../support/globs.js';
import { sorted } from '../../support/order.js';
import { isSourcePath } from '../../tree/paths.js';
import type { Standing } from './session.js';

/** The declarations of a file that an entry point exports. The base decides, since a newer export is still free. */
export function publicSymbolsIn({ base, policy }: Standing, path: string): string[] {
  const codebase = codebaseOf(base);
  const file = codebase.syntax(path);
  if (!file) return [];
  const globs = policy.api?.entryPoints;
  const entries = globs
    ? base.paths().filter((entry) => isSourcePath(entry) && matchesGlobs(entry, globs))
    : sorted(new Set(publishedEntries(codebase).flatMap(({ sources }) => sources)));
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
