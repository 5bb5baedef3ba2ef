import { posix } from 'node:path';
import {
  absolutePath,
  directoryOf,
  isInstalledPath,
  isScriptPath,
  joinPath,
  relativePath,
} from '../../files/paths.js';
import type { Codebase } from '../../project/codebase.js';
import type { Tsconfig } from '../../project/tsconfig.js';
import { packageNameOf } from '../../project/workspaces.js';
import { once, perObject, remember } from '../../support/memo.js';
import { sorted } from '../../support/order.js';
import { CompiledTree } from '../components/compiled-tree.js';
import { hasDefaultInclude } from '../internals/configuration.js';
import { OVERLAY_PREFIX } from './diagnostic.js';
import { aliasesOf, translate, versionAt } from './dialect.js';
import type { SeenSpecifiers } from './specifiers.js';

/** A tsconfig as the native compiler is given it: a file beside it that extends it. */
export interface CompilerProject {
  /** The path of that file. */
  readonly name: string;
  readonly config: Tsconfig;
  /** The version of TypeScript that the configuration was written for. */
  readonly version: number;
  /** The text of that file, and of all that it refers to, by path. */
  readonly overlays: () => ReadonlyMap<string, string>;
}

interface Overlay {
  readonly text: string;
  readonly references: readonly Tsconfig[];
}

export function isTypeScriptPath(path: string): boolean {
  return /\.([cm]?ts|tsx)$/.test(path);
}

/** For files under no tsconfig: whatever a bundler or a runtime that strips types would load. */
const DEFAULT_OPTIONS = {
  target: 'esnext',
  module: 'preserve',
  moduleDetection: 'force',
  jsx: 'preserve',
  allowJs: true,
  allowImportingTsExtensions: true,
  skipLibCheck: true,
  types: ['*'],
};

/** The check reads sources and never writes. With `stripInternal`, equal declarations would prove less. */
const FIXED_OPTIONS = { noEmit: true, stripInternal: false, disableSourceOfProjectReferenceRedirect: false };

/** Lets `X.d.vue.ts` stand for `X.vue`. */
const COMPONENT_OPTIONS = { allowArbitraryExtensions: true };

const RESOLUTION_OPTIONS = ['module', 'moduleResolution', 'customConditions', 'rootDirs', 'jsx'] as const;

function nameOf({ path = 'loose.json' }: Tsconfig): string {
  return joinPath(directoryOf(path), OVERLAY_PREFIX + posix.basename(path));
}

/**
 * The compiler lists a layered folder in no fixed order, and the order of files decides which of two clashing
 * declarations gets the error. So the tree's files are named, and `include` is left to find the git-ignored ones.
 */
function rootsOf(config: Tsconfig): object {
  const { path = '', options } = config;
  const include = hasDefaultInclude(options) ? ['**/*'] : undefined;
  const named = [...config.files()].map((file) => relativePath(`/${directoryOf(path)}`, `/${file}`));
  return named.length > 0 ? { files: named, include } : {};
}

function overlaps(left: Tsconfig, right: Tsconfig): boolean {
  const holds = (outer: string, inner: string): boolean =>
    outer === '' || `${inner}/`.startsWith(`${outer}/`);
  return left.inputFolders.some((a) => right.inputFolders.some((b) => holds(a, b) || holds(b, a)));
}

/** The projects of all the trees that share one resolver. */
export class CompilerProjects {
  readonly seenCount: number;
  /** Not the codebase itself, which would keep one proposal's checkers for as long as its resolver serves. */
  readonly #codebase: Pick<Codebase, 'tree' | 'resolver'>;
  readonly #seen: SeenSpecifiers;
  readonly #packageNames = once(() => new Set(this.#codebase.resolver.packages().map(({ name }) => name)));
  readonly #versions = new Map<string, number>();
  readonly #overlayOf = perObject((config: Tsconfig) => this.#overlay(config, false));

  constructor({ tree, resolver }: Codebase, seen: SeenSpecifiers) {
    this.#codebase = { tree, resolver };
    this.#seen = seen;
    this.seenCount = seen.count;
  }

  readonly of: (config: Tsconfig) => CompilerProject = perObject((config: Tsconfig) => ({
    name: nameOf(config),
    config,
    version: this.#versionOf(config),
    overlays: once(() => {
      const all = new Set([config]);
      for (const member of all)
        for (const reference of this.#overlayOf(member).references) all.add(reference);
      return new Map([...all].map((member) => [nameOf(member), this.#overlayOf(member).text]));
    }),
  }));

  /** The project for files under no tsconfig, once more with `strict`. */
  readonly strictTwinOf: (project: CompilerProject) => CompilerProject = perObject(
    (project: CompilerProject) => {
      const name = `${OVERLAY_PREFIX}strict.json`;
      return {
        ...project,
        name,
        overlays: once(
          () => new Map([...project.overlays(), [name, this.#overlay(project.config, true).text]]),
        ),
      };
    },
  );

  /** The project whose tsconfig selects a file. A project does not check what one of its references selects too. */
  selecting(path: string): CompilerProject | undefined {
    const { tsconfigs } = this.#codebase.resolver;
    const governing = tsconfigs.governing(path);
    if (governing.path === undefined) return undefined;
    const selecting = tsconfigs.withReferences(governing).filter((config) => config.selects(path));
    const isInnermost = (config: Tsconfig): boolean =>
      !tsconfigs.withReferences(config).some((other) => other !== config && selecting.includes(other));
    const owner = selecting.find(isInnermost) ?? selecting[0];
    return owner && this.of(owner);
  }

  /** The project of the nearest tsconfig above a file, or the default one. */
  around(path: string): CompilerProject {
    return this.of(this.#codebase.resolver.tsconfigs.governing(path));
  }

  /** The default project, for TypeScript in a tree that has no other. */
  onlyDefaultFor(path: string): CompilerProject | undefined {
    const hasNone = isTypeScriptPath(path) && this.#codebase.resolver.tsconfigs.paths().length === 0;
    return hasNone ? this.around(path) : undefined;
  }

  #versionOf({ path = 'tsconfig.json' }: Tsconfig): number {
    return remember(this.#versions, directoryOf(path), () => versionAt(this.#codebase.tree, path));
  }

  #overlay(config: Tsconfig, strict: boolean): Overlay {
    const { tree, resolver } = this.#codebase;
    const absolute = (path: string): string => absolutePath(tree.root, path);
    const sources = this.#localSources(config);
    const needed = [...sources.values()].map((source) => resolver.tsconfigs.governing(source));
    const references = [
      ...new Set([
        ...config.references.filter((path) => tree.isFile(path)).map((path) => resolver.tsconfigs.at(path)),
        ...needed.filter((other) => this.#needsReference(config, other)),
      ]),
    ];
    const paths = {
      ...aliasesOf(config.options),
      ...Object.fromEntries([...sources].map(([specifier, source]) => [specifier, [absolute(source)]])),
    };
    const isLoose = (path: string): boolean =>
      isTypeScriptPath(path) && resolver.tsconfigs.governing(path) === config;
    const { allowJs, skipLibCheck, maxNodeModuleJsDepth } = config.options;
    const own =
      config.path === undefined
        ? {
            files: tree.paths().filter(isLoose).map(absolute),
            compilerOptions: { ...DEFAULT_OPTIONS, strict },
          }
        : {
            extends: absolute(config.path),
            ...rootsOf(config),
            // A jsconfig.json has these by its name, which `extends` does not pass on.
            compilerOptions: {
              allowJs,
              skipLibCheck,
              maxNodeModuleJsDepth,
              ...translate(config.options, this.#versionOf(config)),
            },
          };
    const text = JSON.stringify({
      ...own,
      compilerOptions: {
        ...own.compilerOptions,
        ...FIXED_OPTIONS,
        ...(tree instanceof CompiledTree && COMPONENT_OPTIONS),
        paths,
      },
      references: references.map((reference) => ({ path: absolute(nameOf(reference)) })),
    });
    return { text, references };
  }

  /** Whether a project resolves the imports in another's files rightly only through a reference to it. */
  #needsReference(config: Tsconfig, other: Tsconfig): boolean {
    const { path, options } = other;
    if (path === undefined || overlaps(config, other)) return false;
    return (
      Object.keys(aliasesOf(options)).length > 0 ||
      RESOLUTION_OPTIONS.some((name) => String(options[name]) !== String(config.options[name])) ||
      this.#codebase.resolver.localPackages.scopeOf(path)?.manifest.imports !== undefined
    );
  }

  /** The source behind each of the workspace's own packages that a project may reach, so that no build is read. */
  #localSources({ path = '', inputFolders, options }: Tsconfig): Map<string, string> {
    const { resolver } = this.#codebase;
    const packageOf = (file: string): string => resolver.localPackages.scopeOf(file)?.directory ?? '';
    const importer = joinPath(inputFolders[0] ?? directoryOf(path), 'index.ts');
    const folders = new Set([packageOf(path), ...inputFolders]);
    const runtime = options.jsxImportSource === undefined ? [] : [`${options.jsxImportSource}/jsx-runtime`];
    const sources = new Map<string, string>();
    for (const folder of folders) {
      for (const specifier of [...this.#seen.below(folder), ...runtime]) {
        if (sources.has(specifier) || !this.#packageNames().has(packageNameOf(specifier))) continue;
        const source = resolver.resolve(importer, specifier);
        if (source === undefined || isInstalledPath(source) || !isScriptPath(source)) continue;
        sources.set(specifier, source);
        folders.add(packageOf(source));
      }
    }
    return new Map(sorted(sources.keys()).map((specifier) => [specifier, sources.get(specifier) as string]));
  }
}
