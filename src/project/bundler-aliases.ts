import { directoryOf, isInside } from '../files/paths.js';
import { perObject } from '../support/memo.js';
import { descendants, literalText, nameText } from '../syntax/expressions.js';
import { ts } from '../syntax/ts.js';
import type { Codebase } from './codebase.js';

const BUNDLER_CONFIG =
  /(^|\/)(vite|vitest|webpack|rspack|rsbuild|rollup|svelte|nuxt|astro|vue)\.config\.[cm]?[jt]s$/;

/** The keys of `alias: { … }`, and each `find` of its form as a list. */
function aliasesIn(file: ts.SourceFile): string[] {
  return descendants(file, ts.isPropertyAssignment).flatMap(({ name, initializer, parent }) => {
    if (nameText(name) === 'find') return literalText(initializer) ?? [];
    const owner = parent.parent;
    const isNamed = ts.isPropertyAssignment(owner) || ts.isVariableDeclaration(owner);
    return isNamed && nameText(owner.name) === 'alias' ? (nameText(name) ?? []) : [];
  });
}

const declaredAliases = perObject((codebase: Codebase) =>
  codebase.tree
    .paths()
    .filter((path) => BUNDLER_CONFIG.test(path))
    .flatMap((path) => {
      const file = codebase.syntax(path);
      return (file ? aliasesIn(file) : []).map((name) => ({
        folder: directoryOf(path),
        prefix: name.replace(/\/?$/, '/'),
      }));
    }),
);

/** Whether a bundler's configuration above a file names the alias. Where it leads is computed, and so not known. */
export function isBundlerAlias(codebase: Codebase, importer: string, specifier: string): boolean {
  return declaredAliases(codebase).some(
    ({ folder, prefix }) => isInside(importer, folder) && `${specifier}/`.startsWith(prefix),
  );
}
