import { remember } from '../support/memo.js';
import { absolutePath, directoryOf, relativePath } from '../tree/paths.js';
import type { Tree } from '../tree/tree.js';
import type { ImportKind } from './imports.js';
import { treeHost } from './tree-host.js';
import { ts } from './ts.js';
import { type Tsconfig, Tsconfigs } from './tsconfig.js';
import { type WorkspacePackage, workspacePackages } from './workspaces.js';

/** Resolves module names as the compiler does. It depends on which files exist and on the JSON among them. */
export class Resolver {
  readonly tsconfigs: Tsconfigs;
  readonly #tree: Tree;
  readonly #caches = new Map<Tsconfig, ts.ModuleResolutionCache>();

  constructor(tree: Tree) {
    this.#tree = tree;
    this.tsconfigs = new Tsconfigs(tree);
  }

  packages(): readonly WorkspacePackage[] {
    return workspacePackages(this.#tree);
  }

  /** The file that an import leads to, which may be an installed one. */
  resolve(importer: string, specifier: string, kind: ImportKind = 'import'): string | undefined {
    const { root } = this.#tree;
    const host = treeHost(this.#tree);
    const config = this.tsconfigs.governing(importer);
    const { options } = config;
    const cache = remember(this.#caches, config, () =>
      ts.createModuleResolutionCache(root, (name) => name, options),
    );
    const from = absolutePath(root, importer);
    const mode =
      kind === 'require' || kind === 'import-equals'
        ? ts.ModuleKind.CommonJS
        : ts.getImpliedNodeFormatForFile(from, cache.getPackageJsonInfoCache(), host, options);
    const { resolvedModule } = ts.resolveModuleName(specifier, from, options, host, cache, undefined, mode);
    return resolvedModule && relativePath(root, resolvedModule.resolvedFileName);
  }

  /** The file behind `/// <reference types="…" />`, or an entry of `types`. */
  resolveTypes(importer: string, name: string): string | undefined {
    const { root } = this.#tree;
    const { options } = this.tsconfigs.governing(importer);
    const from = absolutePath(root, `${directoryOf(importer)}/index.ts`);
    const resolved = ts.resolveTypeReferenceDirective(name, from, options, treeHost(this.#tree));
    const fileName = resolved.resolvedTypeReferenceDirective?.resolvedFileName;
    return fileName === undefined ? undefined : relativePath(root, fileName);
  }
}
