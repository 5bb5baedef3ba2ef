import { isBuiltin } from 'node:module';
import { directoryOf, joinPath, relativePath } from '../../files/paths.js';
import type { Codebase } from '../../project/codebase.js';
import type { Link } from '../../project/links.js';
import { starIn } from '../../project/subpaths.js';
import { packageNameOf, type WorkspacePackage } from '../../project/workspaces.js';
import { lastName } from '../../syntax/expressions.js';
import { ts } from '../../syntax/ts.js';

/** A name that a registry could hold. That leaves out `$lib`, `~/`, `@/`, `#app`, `virtual:` and URLs. */
const PACKAGE_NAME = /^(@[a-z\d][\w.-]*\/)?[a-z\d][\w.-]*$/i;
/** Code that is written to be wrong, or to be copied elsewhere. */
const SAMPLE = /(^|\/)(_*fixtures?_*|__testfixtures__|testdata|templates?|snippets)\//;

/** The paths that a tsconfig's `paths` offer for a specifier. A bare `*` may just as well mean a package. */
export function aliasedPaths({ resolver, tree }: Codebase, importer: string, specifier: string): string[] {
  const { paths = {}, baseUrl, pathsBasePath } = resolver.tsconfigs.governing(importer).options;
  const base = relativePath(tree.root, baseUrl ?? (pathsBasePath as string | undefined) ?? tree.root);
  return Object.entries(paths).flatMap(([pattern, targets]) => {
    const star = starIn(specifier, pattern);
    if ((star === undefined && pattern !== specifier) || pattern === '*') return [];
    return targets.map((target) => {
      const path = target.replace('*', () => star ?? '');
      return /^([a-z]:)?\//i.test(path) ? relativePath(tree.root, path) : joinPath(base, path);
    });
  });
}

/** The package that a specifier asks an install for; undefined for a path, an alias or a core module. */
export function packageAskedFor(codebase: Codebase, importer: string, specifier: string): string | undefined {
  const name = packageNameOf(specifier.replace(/\?.*/, ''));
  if (!PACKAGE_NAME.test(name) || specifier.includes('!') || isBuiltin(name) || name === 'bun')
    return undefined;
  return aliasedPaths(codebase, importer, specifier).length > 0 ? undefined : name;
}

/** The package.json files above a file, the nearest first. */
export function scopesOf({ resolver }: Codebase, path: string): WorkspacePackage[] {
  const scopes: WorkspacePackage[] = [];
  for (let scope = resolver.localPackages.scopeOf(path); scope;) {
    scopes.push(scope);
    scope =
      scope.directory === ''
        ? undefined
        : resolver.localPackages.scopeOf(joinPath(directoryOf(scope.directory), 'package.json'));
  }
  return scopes;
}

/** Whether an import has to work: it is in a project, is no sample, and nothing catches its failure. */
export function mustResolve(codebase: Codebase, { importer, site }: Link): boolean {
  if (typeof site === 'string' || SAMPLE.test(importer) || !codebase.resolver.localPackages.scopeOf(importer))
    return false;
  const catches = (node: ts.Node): boolean =>
    ts.isTryStatement(node) || (ts.isPropertyAccessExpression(node) && lastName(node) === 'catch');
  return !ts.findAncestor(site.node, catches);
}

/** Whether the type check reports it if the import leads nowhere. */
export function isTypeChecked({ resolver }: Codebase, { importer, site }: Link): boolean {
  if (typeof site === 'string') return true;
  const isBare = site.kind === 'require' || (ts.isImportDeclaration(site.node) && !site.node.importClause);
  return (
    !isBare &&
    (/\.[cm]?tsx?$/.test(importer) || resolver.tsconfigs.governing(importer).options.checkJs === true)
  );
}
