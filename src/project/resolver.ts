import { manifestCache } from '../checker/internals/configuration.js';
import type { Change } from '../files/change.js';
import { absolutePath, directoryOf, isInstalledPath, isScriptPath, relativePath } from '../files/paths.js';
import type { Tree } from '../files/tree.js';
import { recentPer } from '../support/cache.js';
import { once, remember } from '../support/memo.js';
import type { ImportKind } from '../syntax/imports.js';
import { ts } from '../syntax/ts.js';
import { BuildOutput } from './build-output.js';
import { flavourOf } from './extensions.js';
import { LocalPackages, type Offer } from './local-packages.js';
import { structuralChangeOf } from './structure.js';
import { treeHost } from './tree-host.js';
import { type Tsconfig, Tsconfigs } from './tsconfig.js';
import type { WorkspacePackage } from './workspaces.js';

export interface Resolution {
  readonly path: string | undefined;
  /** The project's paths that were tried. While none of them comes or goes, the answer stands. */
  readonly probes: readonly string[];
}

/** A resolver for a tree that is configured alike, and the paths at which the two differ. */
interface Origin {
  readonly resolver: Resolver;
  readonly touched: ReadonlySet<string>;
  readonly keepsManifests: boolean;
}

const BUNDLER = { module: ts.ModuleKind.Preserve, moduleResolution: ts.ModuleResolutionKind.Bundler };
const RUN_TIME: ts.CompilerOptions = { ...BUNDLER, noDtsResolution: true, customConditions: ['node'] };
/** The steps of one piece of work keep adding the same files, so a few are enough. */
const SUCCESSORS_KEPT = 4;

const successorsOf = recentPer<Resolver, Resolver>(SUCCESSORS_KEPT);

export function isRelative(specifier: string): boolean {
  return /^\.\.?(\/|$)/.test(specifier);
}

/**
 * Resolves module names as the compiler does, except that the project's own packages lead to their source.
 * It depends on which files exist and on the configuration among them.
 */
export class Resolver {
  readonly tsconfigs: Tsconfigs;
  readonly localPackages: LocalPackages;
  readonly buildOutput: BuildOutput;
  readonly origin: Origin | undefined;
  readonly #tree: Tree;
  readonly #caches = new Map<ts.CompilerOptions, ts.ModuleResolutionCache>();
  readonly #lenientOptions = new Map<Tsconfig, ts.CompilerOptions>();
  readonly #resolutions = new Map<string, Map<string, Resolution>>();

  #probes = new Set<string>();

  /** Has the compiler find `theme.css`, for which it looks only as `theme.d.css.ts`. */
  readonly #assetHost = once(() => {
    const host = treeHost(this.#tree);
    return { ...host, fileExists: (path: string) => host.fileExists(assetBehind(path)) };
  });

  constructor(tree: Tree, origin?: Origin) {
    const noted = (path: string, exists: boolean): boolean => {
      if (!isInstalledPath(`${path}/`)) this.#probes.add(path);
      return exists;
    };
    this.#tree = {
      root: tree.root,
      paths: () => tree.paths(),
      read: (path) => tree.read(path),
      realPath: (path) => tree.realPath(path),
      isFile: (path) => noted(path, tree.isFile(path)),
      isDirectory: (path) => tree.isDirectory(path) || noted(path, false),
    };
    this.origin = origin;
    this.tsconfigs = new Tsconfigs(tree, origin?.resolver.tsconfigs);
    this.localPackages = origin?.keepsManifests ? origin.resolver.localPackages : new LocalPackages(tree);
    this.buildOutput = new BuildOutput(this.#tree, this.tsconfigs);
  }

  /** The resolver for the after side of a change to this one's tree. It keeps every answer that still holds. */
  after(change: Change): Resolver {
    const structural = structuralChangeOf(change, () => this.packages());
    if (!structural) return this;
    const { key, reconfigures, ...differences } = structural;
    const origin = reconfigures ? undefined : { resolver: this, ...differences };
    return remember(successorsOf(this), key, () => new Resolver(change.after, origin));
  }

  /** Like `after`, but never shared, so that the tree can be the base of other changes. Undefined if nothing holds. */
  forBaseAfter(change: Change): Resolver | undefined {
    const {
      reconfigures,
      touched = new Set<string>(),
      keepsManifests = true,
    } = structuralChangeOf(change, () => this.packages()) ?? {};
    return reconfigures ? undefined : new Resolver(change.after, { resolver: this, touched, keepsManifests });
  }

  packages(): readonly WorkspacePackage[] {
    return this.localPackages.all();
  }

  /** The file that an import leads to, which may be an installed one, or not code. */
  resolve(importer: string, specifier: string, kind: ImportKind = 'import'): string | undefined {
    return this.resolution(importer, specifier, kind).path;
  }

  resolution(importer: string, specifier: string, kind: ImportKind): Resolution {
    const { origin } = this;
    const inherited = origin?.resolver.resolution(importer, specifier, kind);
    if (inherited && !inherited.probes.some((path) => origin?.touched.has(path))) return inherited;
    const config = this.tsconfigs.governing(importer);
    const place = `${config.path}\0${directoryOf(importer)}\0${flavourOf(importer)}\0${usageOf(kind)}`;
    return remember(
      remember(this.#resolutions, place, () => new Map<string, Resolution>()),
      specifier,
      () => {
        this.#probes = new Set();
        return { path: this.#find(importer, specifier, kind, config), probes: [...this.#probes] };
      },
    );
  }

  /** The JavaScript that an import of an installed package loads, where `resolve` gives its declarations. */
  resolveImplementation(importer: string, specifier: string, kind: ImportKind): string | undefined {
    const { root } = this.#tree;
    const mode = usageOf(kind) === 'require' ? ts.ModuleKind.CommonJS : ts.ModuleKind.ESNext;
    const found = this.#ask(importer, specifier, RUN_TIME, treeHost(this.#tree), mode);
    return found && relativePath(root, found.resolvedFileName);
  }

  /** The package that a `#name` stands for, installed or not. */
  packageBehind(importer: string, specifier: string, kind: ImportKind): string | undefined {
    if (!specifier.startsWith('#')) return undefined;
    const { options } = this.tsconfigs.governing(importer);
    const conditions = conditionsOf(options, this.#modeOf(importer, kind, options));
    return this.localPackages
      .offerFor(importer, specifier, conditions)
      ?.targets.find((name) => !isRelative(name));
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

  #find(importer: string, specifier: string, kind: ImportKind, config: Tsconfig): string | undefined {
    const mode = this.#modeOf(importer, kind, config.options);
    const compiled = this.#askCompiler(importer, specifier, config, mode);
    const offer = isRelative(specifier)
      ? undefined
      : this.localPackages.offerFor(importer, specifier, conditionsOf(config.options, mode));
    if (!offer) return compiled?.path;
    // `paths` comes before any package, but may lead to build output as well.
    if (compiled && !compiled.isExternal) return this.#sourceOfOutput(compiled.path, offer) ?? compiled.path;
    for (const target of offer.targets) {
      const source =
        offer.subpath.startsWith('#') && !isRelative(target)
          ? this.#findPackage(importer, target, kind, config)
          : this.buildOutput.sourceOf(offer.owner, target, offer.subpath);
      if (source !== undefined) return source;
    }
    return compiled?.path;
  }

  #findPackage(importer: string, name: string, kind: ImportKind, config: Tsconfig): string | undefined {
    return name.startsWith('#') ? undefined : this.#find(importer, name, kind, config);
  }

  #sourceOfOutput(path: string, { owner, subpath }: Offer): string | undefined {
    const target = relativePath(`/${owner.directory}`, `/${path}`);
    return target.startsWith('../') ? undefined : this.buildOutput.sourceOf(owner, target, subpath);
  }

  #askCompiler(
    importer: string,
    specifier: string,
    config: Tsconfig,
    mode: ts.ResolutionMode,
  ): { path: string; isExternal: boolean } | undefined {
    const { root } = this.#tree;
    // What the compiler refuses, such as a missing extension, a bundler or a test runner still loads.
    const lenient = remember(this.#lenientOptions, config, () => ({
      ...config.options,
      ...BUNDLER,
    }));
    const strict = this.#ask(importer, specifier, config.options, treeHost(this.#tree), mode);
    const found = strict ?? this.#ask(importer, specifier, lenient, this.#assetHost(), mode);
    if (!found) return undefined;
    const path = relativePath(root, strict ? found.resolvedFileName : assetBehind(found.resolvedFileName));
    return { path, isExternal: found.isExternalLibraryImport === true || path.startsWith('../') };
  }

  #ask(
    importer: string,
    specifier: string,
    options: ts.CompilerOptions,
    host: ts.ModuleResolutionHost,
    mode: ts.ResolutionMode,
  ): ts.ResolvedModuleFull | undefined {
    const from = absolutePath(this.#tree.root, importer);
    const cache = this.#cacheFor(options);
    return ts.resolveModuleName(specifier, from, options, host, cache, undefined, mode).resolvedModule;
  }

  #modeOf(importer: string, kind: ImportKind, options: ts.CompilerOptions): ts.ResolutionMode {
    const usage = usageOf(kind);
    if (usage !== 'static') return usage === 'require' ? ts.ModuleKind.CommonJS : ts.ModuleKind.ESNext;
    const from = absolutePath(this.#tree.root, importer);
    const manifests = this.#cacheFor(options).getPackageJsonInfoCache();
    return ts.getImpliedNodeFormatForFile(from, manifests, treeHost(this.#tree), options);
  }

  #cacheFor(options: ts.CompilerOptions): ts.ModuleResolutionCache {
    return remember(this.#caches, options, () => manifestCache(this.#tree.root, options));
  }
}

function usageOf(kind: ImportKind): 'require' | 'dynamic' | 'static' {
  if (kind === 'require' || kind === 'import-equals') return 'require';
  return kind === 'dynamic' ? 'dynamic' : 'static';
}

function conditionsOf(options: ts.CompilerOptions, mode: ts.ResolutionMode): string[] {
  const isNode = (options.module ?? 0) >= ts.ModuleKind.Node16 && options.module !== ts.ModuleKind.Preserve;
  const format = mode === ts.ModuleKind.CommonJS ? 'require' : 'import';
  return ['types', 'default', format, ...(isNode ? ['node'] : []), ...(options.customConditions ?? [])];
}

function assetBehind(path: string): string {
  const asset = path.replace(/\.d(\.[^./]+)\.ts$/, '$1');
  return isScriptPath(asset) ? path : asset;
}
