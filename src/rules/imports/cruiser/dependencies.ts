import { isBuiltin } from 'node:module';
import { isInstalledPath, isOwn } from '../../../files/paths.js';
import type { Codebase } from '../../../project/codebase.js';
import { type Link, linksOf, writtenPathOf } from '../../../project/links.js';
import { implementationOf } from '../../../project/retargeting.js';
import { remember } from '../../../support/memo.js';
import { valuesAskedFor } from '../../../syntax/elision.js';
import type { CruiserOptions } from './config.js';
import { formTypesOf, placeTypesOf } from './dependency-types.js';
import { finds } from './patterns.js';

/** An import as dependency-cruiser describes it. */
export interface Dependency {
  readonly link: Link;
  /** A path, or the name itself for a core module or one that cannot be resolved. */
  readonly resolved: string;
  readonly types: readonly string[];
  readonly couldNotResolve: boolean;
  readonly dynamic: boolean;
  /** Known only under `tsPreCompilationDeps: 'specify'`. */
  readonly preCompilationOnly: boolean | undefined;
}

/** One side of a change, as dependency-cruiser would see it under the given options. */
export class Cruise {
  readonly #codebase: Codebase;
  readonly #options: CruiserOptions;
  readonly #dependencies = new Map<string, readonly Dependency[]>();

  constructor(codebase: Codebase, options: CruiserOptions) {
    this.#codebase = codebase;
    this.#options = options;
  }

  /** Whether there is such a file, and its imports are followed. */
  visits(path: string): boolean {
    const unfollowed = this.#options.doNotFollow?.path;
    return (
      isOwn(path) &&
      this.#shows(path) &&
      !(unfollowed && finds(unfollowed, path)) &&
      this.#codebase.tree.isFile(path)
    );
  }

  dependenciesOf(path: string): readonly Dependency[] {
    return remember(this.#dependencies, path, () =>
      (this.visits(path) ? linksOf(this.#codebase, path) : [])
        .flatMap((link) => this.#describe(link) ?? [])
        .filter(
          ({ resolved, dynamic }) => this.#shows(resolved) && this.#options.exclude?.dynamic !== dynamic,
        ),
    );
  }

  #shows(path: string): boolean {
    const [excluded, included] = [this.#options.exclude?.path, this.#options.includeOnly?.path];
    return !(excluded && finds(excluded, path)) && (!included || finds(included, path));
  }

  #describe(link: Link): Dependency | undefined {
    const { site, importer } = link;
    const forms = formTypesOf(link);
    const { options } = this.#codebase.resolver.tsconfigs.governing(importer);
    const isEmitted = (): boolean => typeof site !== 'string' && valuesAskedFor(site, options).length > 0;
    if (!this.#extracts(forms, isEmitted)) return undefined;
    const preCompilationOnly = this.#options.tsPreCompilationDeps === 'specify' ? !isEmitted() : undefined;
    const common = {
      link,
      preCompilationOnly,
      dynamic: forms.includes('dynamic-import'),
      couldNotResolve: false,
    };
    if (preCompilationOnly) forms.push('pre-compilation-only');
    const core = this.#coreNameOf(link.specifier);
    if (core !== undefined) return { ...common, resolved: core, types: ['core', ...forms] };
    const resolved = this.#fileOf(link);
    if (resolved !== undefined)
      return {
        ...common,
        resolved,
        types: [...placeTypesOf(this.#codebase, link, resolved, this.#options), ...forms],
      };
    // It may be one of webpack's aliases, which are not read.
    if (this.#options['webpackConfig'] && writtenPathOf(link) === undefined) return undefined;
    return { ...common, resolved: link.specifier, types: ['unknown'], couldNotResolve: true };
  }

  #extracts(forms: readonly string[], isEmitted: () => boolean): boolean {
    const {
      tsPreCompilationDeps,
      parser,
      detectJSDocImports,
      detectProcessBuiltinModuleCalls,
      moduleSystems,
    } = this.#options;
    if (forms.length === 0 || moduleSystems?.includes(moduleSystemOf(forms)) === false) return false;
    if (forms.includes('jsdoc')) return detectJSDocImports === true;
    if (forms.includes('process-get-builtin-module')) return detectProcessBuiltinModuleCalls === true;
    return (
      Boolean(tsPreCompilationDeps || detectJSDocImports) ||
      parser === 'tsc' ||
      parser === 'swc' ||
      isEmitted()
    );
  }

  #coreNameOf(specifier: string): string | undefined {
    const { add = [], override } = this.#options.builtInModules ?? {};
    const bare = specifier.replace(/^node:/, '');
    const name = isBuiltin(bare) ? bare : specifier;
    const isCore = override
      ? override.includes(name)
      : isBuiltin(name) || /^(node|bun):/.test(name) || add.includes(name);
    return isCore ? name : undefined;
  }

  /** The code that runs, where the compiler would take its declarations. */
  #fileOf({ importer, specifier, site, resolved }: Link): string | undefined {
    if (resolved !== undefined && !isInstalledPath(resolved))
      return implementationOf(this.#codebase, resolved);
    if (typeof site === 'string') return resolved;
    return this.#codebase.resolver.resolveImplementation(importer, specifier, site.kind) ?? resolved;
  }
}

function moduleSystemOf(forms: readonly string[]): string {
  if (forms.includes('triple-slash-directive')) return 'tsd';
  return forms.some((form) => /^(require|import-equals|process-get-builtin-module)$/.test(form))
    ? 'cjs'
    : 'es6';
}
