import { posix } from 'node:path';
import { perObject, remember } from '../support/memo.js';
import { directoryOf, isSourcePath } from '../tree/paths.js';
import type { Codebase } from './codebase.js';

/** Finds every module name of a text, and some more in comments and strings, far faster than parsing it. */
const MODULE_NAME =
  /\b(?:from|import|require|module)(?:[\s(]|\/\*[^*]*\*+(?:[^/*][^*]*\*+)*\/|\/\/.*\n){0,200}?(['"`])([^'"`\n]+)\1/g;

export interface Reference {
  readonly importer: string;
  readonly specifier: string;
  readonly resolved: string | undefined;
}

/** Who may import what, in one whole tree. It can name too many importers, never too few. */
export interface Importers {
  readonly all: readonly Reference[];
  of(path: string): readonly Reference[];
  /** The references that a new file at this path could capture. */
  contestedBy(path: string): readonly Reference[];
}

/** `a/b.ts`, `a/b.d.ts` and `a/b/index.js` all answer to `b`. */
function stemOf(path: string): string {
  const stem = posix.basename(path).replace(/\..*/, '');
  return stem === 'index' && path.includes('/') ? stemOf(directoryOf(path)) : stem;
}

export const importersIn: (codebase: Codebase) => Importers = perObject((codebase: Codebase) => {
  const byTarget = new Map<string | undefined, Reference[]>();
  const byStem = new Map<string, Reference[]>();
  for (const importer of codebase.tree.paths().filter(isSourcePath)) {
    const matches = codebase.tree.read(importer)?.matchAll(MODULE_NAME) ?? [];
    for (const specifier of new Set(Array.from(matches, (match) => match[2] ?? ''))) {
      for (const resolved of targetsOf(codebase, importer, specifier)) {
        const reference = { importer, specifier, resolved };
        remember(byTarget, resolved, () => []).push(reference);
        if (resolved === undefined) continue;
        for (const stem of new Set([stemOf(resolved), stemOf(specifier)]))
          remember(byStem, stem, () => []).push(reference);
      }
    }
  }
  return {
    all: [...byTarget.values()].flat(),
    of: (path) => byTarget.get(path) ?? [],
    contestedBy: (path) => [...(byTarget.get(undefined) ?? []), ...(byStem.get(stemOf(path)) ?? [])],
  };
});

/** Export conditions can lead `require` elsewhere than `import`. */
export function targetsOf(
  { resolver }: Codebase,
  importer: string,
  specifier: string,
): Set<string | undefined> {
  const imported = resolver.resolve(importer, specifier, 'import');
  const isSettled = imported !== undefined && specifier.startsWith('.');
  return new Set(isSettled ? [imported] : [imported, resolver.resolve(importer, specifier, 'require')]);
}
