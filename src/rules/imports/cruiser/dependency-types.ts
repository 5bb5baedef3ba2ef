import type { Codebase } from '../../../project/codebase.js';
import { starIn } from '../../../project/subpaths.js';
import { ts } from '../../../syntax/ts.js';
import { declaredRanges, type Manifest, packageAt, packageNameOf } from '../../../project/workspaces.js';
import { ancestorsOf, isInstalledPath } from '../../../files/paths.js';
import { type Link, writtenPathOf } from '../../../project/links.js';
import type { CruiserOptions } from './config.js';

const TYPE_OF_FIELD = {
  dependencies: 'npm',
  devDependencies: 'npm-dev',
  optionalDependencies: 'npm-optional',
  peerDependencies: 'npm-peer',
};

/** dependency-cruiser's names for the way that an import is written. */
export function formTypesOf({ site }: Link): string[] {
  if (site === 'augmentation') return [];
  if (typeof site === 'string')
    return [
      'triple-slash-directive',
      `triple-slash-${site === 'path-reference' ? 'file' : 'type'}-reference`,
    ];
  const { node, kind } = site;
  if (node.flags & ts.NodeFlags.JSDoc) {
    return [
      'type-only',
      'import',
      'jsdoc',
      ts.isJSDocImportTag(node) ? 'jsdoc-import-tag' : 'jsdoc-bracket-import',
    ];
  }
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) {
    return [...(isMarkedTypeOnly(node) ? ['type-only'] : []), kind === 'import' ? 'import' : 'export'];
  }
  if (kind === 'require' && node.getText().includes('getBuiltinModule'))
    return ['process-get-builtin-module'];
  return [{ type: 'type-import', dynamic: 'dynamic-import' }[kind as string] ?? kind];
}

function isMarkedTypeOnly(node: ts.ImportDeclaration | ts.ExportDeclaration): boolean {
  const isImport = ts.isImportDeclaration(node);
  if (isImport ? node.importClause?.phaseModifier === ts.SyntaxKind.TypeKeyword : node.isTypeOnly)
    return true;
  if (isImport && node.importClause?.name) return false;
  const names = isImport ? node.importClause?.namedBindings : node.exportClause;
  return names !== undefined && 'elements' in names && names.elements.every(({ isTypeOnly }) => isTypeOnly);
}

/** dependency-cruiser's names for where a resolved import leads. */
export function placeTypesOf(
  codebase: Codebase,
  link: Link,
  resolved: string,
  options: CruiserOptions,
): string[] {
  if (writtenPathOf(link) !== undefined) return ['local'];
  const aliases = aliasTypesOf(codebase, link, resolved);
  if (!isInstalledPath(resolved)) return aliases.length > 0 ? [...aliases, 'local'] : ['undetermined'];
  const name = packageNameOf(link.specifier);
  const manifests = manifestsAbove(codebase, link.importer, options);
  if (manifests.length === 0) return [...aliases, 'npm-unknown'];
  const declaredAs = (wanted: string): string[] =>
    manifests
      .map((manifest) => declaredRanges(manifest, wanted).map(({ field }) => TYPE_OF_FIELD[field]))
      .find((types) => types.length > 0) ?? [];
  const types = [declaredAs(name), declaredAs(`@types/${name}`)].find((found) => found.length > 0) ?? [
    'npm-no-pkg',
  ];
  const bundled = manifests.flatMap(
    (manifest) => manifest.bundledDependencies ?? manifest.bundleDependencies ?? [],
  );
  const folder = /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(resolved)?.[0] ?? '';
  return [
    ...aliases,
    ...types,
    ...(bundled.includes(name) ? ['npm-bundled'] : []),
    ...(packageAt(codebase.tree, folder)?.manifest.deprecated ? ['deprecated'] : []),
  ];
}

function manifestsAbove({ tree, resolver }: Codebase, path: string, options: CruiserOptions): Manifest[] {
  const packages = options.combinedDependencies
    ? ancestorsOf(path).map((folder) => packageAt(tree, folder))
    : [resolver.localPackages.scopeOf(path)];
  return packages.flatMap((found) => (found ? [found.manifest] : []));
}

function aliasTypesOf({ resolver }: Codebase, { importer, specifier }: Link, resolved: string): string[] {
  const { options } = resolver.tsconfigs.governing(importer);
  const matches = (pattern: string): boolean =>
    pattern === specifier || starIn(specifier, pattern) !== undefined;
  if (Object.keys(options.paths ?? {}).some(matches))
    return ['aliased', 'aliased-tsconfig', 'aliased-tsconfig-paths'];
  if (specifier.startsWith('#')) return ['aliased', 'aliased-subpath-import'];
  if (isInstalledPath(resolved)) return [];
  const named = resolver.packages().find(({ name }) => name === packageNameOf(specifier));
  if (named) return named.directory === '' ? [] : ['aliased', 'aliased-workspace'];
  return options['baseUrl'] === undefined ? [] : ['aliased', 'aliased-tsconfig', 'aliased-tsconfig-base-url'];
}
