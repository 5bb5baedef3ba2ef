import { isBuiltin } from 'node:module';
import type { Codebase, ResolvedImport } from '../../compiler/codebase.js';
import { lookupFolders } from '../../compiler/native/dialect.js';
import type { Project } from '../../compiler/native/projects.js';
import { dependenciesOf } from '../../compiler/native/links.js';
import { isRelative } from '../../compiler/resolver.js';
import { packageAt, packageNameOf } from '../../compiler/workspaces.js';
import { remember } from '../../support/memo.js';
import { sorted } from '../../support/order.js';
import { directoryOf, isInstalledPath, joinPath } from '../../tree/paths.js';

const COMPONENT = /\.(vue|svelte|astro|mdx|marko|gts|gjs)$/;
/** Style sheets, images and virtual modules, for which a bundler's package has the declarations. */
const BUNDLER_MODULE = /^[\w-]+:|\?\w+|\.(s?[ac]ss|less|svg|png|jpe?g|gif|webp|avif|ico|woff2?|md|txt|wasm)$/;

/** `@types/scope__name` as `@scope/name`. */
export function typedPackageOf(name: string): string {
  return name.replace(/^@types\/(.+)__/, '@$1/').replace(/^@types\//, '');
}

/** What the compiler cannot see in a tree: packages that are not installed, and components in other formats. */
export class BlindSpots {
  readonly #codebase: Codebase;
  readonly #declared = new Map<string, readonly string[]>();
  readonly #missing = new Map<string, readonly string[]>();
  readonly #reaches = new Map<string, boolean>();

  constructor(codebase: Codebase) {
    this.#codebase = codebase;
  }

  /** The packages that the manifests above a file ask for, and that are not installed. */
  missingAt(path: string): readonly string[] {
    return remember(this.#missing, directoryOf(path), () =>
      this.#declaredAt(path).filter((name) => this.#isAbsent(path, name)),
    );
  }

  /** Whether the globals of some package may be missing from a project. */
  lacksGlobals(path: string, { config }: Project): boolean {
    return config.path === undefined || this.missingAt(path).length > 0;
  }

  /** The package that a specifier names, if it or its types are declared and not installed. */
  missingBehind(path: string, specifier: string): string | undefined {
    if (isRelative(specifier)) return undefined;
    const wanted = isBuiltin(specifier) ? 'node' : packageNameOf(specifier);
    return this.#declaredAt(path).find(
      (name) => typedPackageOf(name) === wanted && this.#isAbsent(path, name),
    );
  }

  /** Whether the compiler's failure to load a module says nothing about the code that imports it. */
  hides(path: string, specifier: string, project: Project): boolean {
    if (this.missingBehind(path, specifier) !== undefined) return true;
    const resolved = this.#codebase.resolver.resolve(path, specifier);
    if (COMPONENT.test(resolved ?? '')) return true;
    const isDeclaredElsewhere = isBuiltin(specifier) || BUNDLER_MODULE.test(specifier);
    return (
      (isDeclaredElsewhere && this.lacksGlobals(path, project)) ||
      (COMPONENT.test(specifier) && !isRelative(specifier))
    );
  }

  /** Whether a type in a file can come from a module that the compiler could not load. */
  reaches(path: string, project: Project): boolean {
    return remember(this.#reaches, path, () => {
      const reached = new Set([path]);
      for (const file of reached) {
        if (this.#reaches.get(file) === true) return true;
        const imports = this.#codebase.imports(file);
        const isHidden = ({ specifier, resolved }: ResolvedImport): boolean =>
          (resolved === undefined || !isRelative(specifier) || COMPONENT.test(resolved)) &&
          this.hides(file, specifier, project);
        if (imports.some(isHidden)) return true;
        for (const { resolved } of imports) if (resolved && !isInstalledPath(resolved)) reached.add(resolved);
      }
      return false;
    });
  }

  #declaredAt(path: string): readonly string[] {
    const { tree, resolver } = this.#codebase;
    return remember(this.#declared, resolver.localPackages.scopeOf(path)?.directory ?? '', () => {
      const manifests = lookupFolders(tree.root, path).map(
        (folder) => packageAt(tree, folder)?.manifest ?? {},
      );
      return sorted(new Set(manifests.flatMap(dependenciesOf)));
    });
  }

  #isAbsent(path: string, name: string): boolean {
    const { tree, resolver } = this.#codebase;
    return (
      !resolver.localPackages.offerFor(path, name, []) &&
      !lookupFolders(tree.root, path).some((folder) =>
        tree.isDirectory(joinPath(folder, 'node_modules', name)),
      )
    );
  }
}
