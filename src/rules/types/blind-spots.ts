import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { transformFor } from '../../checker/components/compiled-tree.js';
import { aliasesOf } from '../../checker/native/dialect.js';
import type { CompilerProject } from '../../checker/native/projects.js';
import { isIgnored } from '../../files/ignored.js';
import {
  directoryOf,
  isComponentPath,
  isInstalledPath,
  isOwn,
  isSourcePath,
  joinPath,
  lookupFolders,
  relativePath,
} from '../../files/paths.js';
import { isBundlerAlias } from '../../project/bundler-aliases.js';
import type { Codebase } from '../../project/codebase.js';
import { mentionsIn } from '../../project/import-scan.js';
import { isRelative } from '../../project/resolver.js';
import { starIn } from '../../project/subpaths.js';
import {
  dependenciesOf,
  type Manifest,
  packageAt,
  packageNameOf,
  typedPackageOf,
} from '../../project/workspaces.js';
import { remember } from '../../support/memo.js';

const COMPONENT = /\.(vue|svelte|astro|mdx|marko|gts|gjs)$/;
/** A bundler's package has the declarations for these two. */
const VIRTUAL_MODULE = /^[\w-]+:|\?\w+|\.(svg|md|wasm)$/;
const STYLE_OR_ASSET = /\.(s?[ac]ss|less|png|jpe?g|gif|webp|avif|ico|woff2?|txt)$/;

/** What the compiler cannot see in a tree: packages that are not installed, and components in other formats. */
export class BlindSpots {
  readonly #codebase: Codebase;
  readonly #manifests = new Map<string, readonly Manifest[]>();
  readonly #missing = new Map<string, readonly string[]>();
  readonly #importsHidden = new Map<string, boolean>();

  constructor(codebase: Codebase) {
    this.#codebase = codebase;
  }

  /** The packages that the manifests above a file require, and that are not installed. */
  missingAt(path: string): readonly string[] {
    return remember(this.#missing, directoryOf(path), () =>
      this.#manifestsAbove(path)
        .flatMap(({ dependencies, devDependencies }) => dependenciesOf({ dependencies, devDependencies }))
        .filter((name) => this.#isAbsent(path, name)),
    );
  }

  /** Whether the globals of some package may be missing from a project. */
  lacksGlobals(path: string, { config }: CompilerProject): boolean {
    return config.path === undefined || !this.#hasInstalled(path, '') || this.missingAt(path).length > 0;
  }

  /** The package that a specifier names, if it or its types are declared and not installed. */
  missingBehind(path: string, specifier: string): string | undefined {
    if (isRelative(specifier)) return undefined;
    const wanted = isBuiltin(specifier) ? 'node' : packageNameOf(specifier);
    return this.#manifestsAbove(path)
      .flatMap(dependenciesOf)
      .find((name) => typedPackageOf(name) === wanted && this.#isAbsent(path, name));
  }

  /** Whether the compiler's failure to load a module says nothing about the code that imports it. */
  hides(path: string, specifier: string, project: CompilerProject): boolean {
    if (this.missingBehind(path, specifier) !== undefined) return true;
    // With a tsconfig, the project's own compiler would not find the module either.
    if (project.config.path === undefined && isBundlerAlias(this.#codebase, path, specifier)) return true;
    const resolved = this.#codebase.resolver.resolve(path, specifier);
    if (resolved !== undefined && this.#isUnread(resolved, resolved)) return true;
    if (resolved === undefined && this.#mayComeWithInstall(path, specifier, project)) return true;
    const isDeclaredElsewhere =
      isBuiltin(specifier) || VIRTUAL_MODULE.test(specifier) || STYLE_OR_ASSET.test(specifier);
    return (
      (isDeclaredElsewhere && (this.lacksGlobals(path, project) || this.#awaitsDeclarations(project))) ||
      (!isRelative(specifier) && this.#isUnread(specifier, path))
    );
  }

  /** Whether a type in a file can come from a module that the compiler could not load. */
  reaches(path: string, project: CompilerProject): boolean {
    const importsHidden = (file: string): boolean =>
      mentionsIn(this.#codebase, file).some(
        ({ specifier }) =>
          this.#canLoseTypes(file, specifier) &&
          this.hides(file, specifier, project) &&
          this.#codebase.imports(file).some((site) => site.specifier === specifier),
      );
    return this.someReachedFrom([path], (file) =>
      remember(this.#importsHidden, file, () => importsHidden(file)),
    );
  }

  /** Whether one of some files, or of the project's that they lead to, passes a test. It parses none of them. */
  someReachedFrom(paths: readonly string[], test: (file: string) => boolean): boolean {
    const reached = new Set(paths);
    for (const file of reached) {
      if (test(file)) return true;
      for (const { specifier, kind } of mentionsIn(this.#codebase, file)) {
        const resolved = this.#codebase.resolver.resolve(file, specifier, kind);
        if (resolved !== undefined && isSourcePath(resolved) && !isInstalledPath(resolved))
          reached.add(resolved);
      }
    }
    return false;
  }

  /** Whether the tsconfig names a declaration file that a framework has yet to write, such as `next-env.d.ts`. */
  #awaitsDeclarations({ config }: CompilerProject): boolean {
    const { tree } = this.#codebase;
    return config.includedFiles.some(
      (file) => file.endsWith('.d.ts') && !tree.isFile(file) && isIgnored(tree, file),
    );
  }

  /** No missing package takes away Node's types where they are installed, and an asset has none that others rest on. */
  #canLoseTypes(path: string, specifier: string): boolean {
    return isBuiltin(specifier) ? !this.#hasInstalled(path, '@types/node') : !STYLE_OR_ASSET.test(specifier);
  }

  /** Whether a name is that of a component which the compiler cannot read from a place. */
  #isUnread(name: string, place: string): boolean {
    const sample = joinPath(directoryOf(place), posix.basename(name));
    return (
      COMPONENT.test(name) && !(isComponentPath(name) && isOwn(place) && transformFor(this.#codebase, sample))
    );
  }

  /** Before any install, a package that nobody declares may yet arrive with another. An alias will not. */
  #mayComeWithInstall(path: string, specifier: string, { config: { options } }: CompilerProject): boolean {
    const { tree } = this.#codebase;
    const name = packageNameOf(specifier);
    const isAlias = Object.entries(aliasesOf(options)).some(([pattern, [target = '']]) =>
      pattern === '*'
        ? tree.isDirectory(
            relativePath(
              tree.root,
              target.replace('*', () => name),
            ),
          )
        : pattern === specifier || starIn(specifier, pattern) !== undefined,
    );
    return /^@?\w/.test(name) && !isAlias && !this.#hasInstalled(path, '') && this.#isAbsent(path, name);
  }

  #manifestsAbove(path: string): readonly Manifest[] {
    const { tree, resolver } = this.#codebase;
    return remember(this.#manifests, resolver.localPackages.scopeOf(path)?.directory ?? '', () =>
      lookupFolders(tree.root, path).map((folder) => packageAt(tree, folder)?.manifest ?? {}),
    );
  }

  #isAbsent(path: string, name: string): boolean {
    return !this.#codebase.resolver.localPackages.offerFor(path, name, []) && !this.#hasInstalled(path, name);
  }

  /** With no name, whether there is a node_modules at all. */
  #hasInstalled(path: string, name: string): boolean {
    const { tree } = this.#codebase;
    return lookupFolders(tree.root, path).some((folder) =>
      tree.isDirectory(joinPath(folder, 'node_modules', name)),
    );
  }
}
