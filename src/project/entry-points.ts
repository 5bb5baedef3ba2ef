import { isInside, isScriptPath, joinPath } from '../files/paths.js';
import type { Tree } from '../files/tree.js';
import { once, perObject, remember } from '../support/memo.js';
import { sorted } from '../support/order.js';
import { isRecord } from '../support/record.js';
import { type BuildOutput, isCodeTarget } from './build-output.js';
import type { Codebase } from './codebase.js';
import { isTypeScriptSource, withoutExtension } from './extensions.js';
import type { Resolver } from './resolver.js';
import { exportMapOf, leavesOf, lookUpSubpath, mainFieldsOf, sourceConditionOf, starIn } from './subpaths.js';
import type { Manifest, WorkspacePackage } from './workspaces.js';

/** One thing that consumers can import from a package. */
export interface PublishedEntry {
  /** What a consumer writes, such as `shop` or `shop/cart`. */
  readonly specifier: string;
  /** The package.json that publishes it. */
  readonly manifest: string;
  /** The source files behind it: more than one where conditions differ, none if it could not be mapped. */
  readonly sources: readonly string[];
  /** The same files, each with the conditions that lead to it, in the order that a resolver tries them. */
  readonly branches: readonly Branch[];
}

export interface Branch {
  readonly conditions: readonly string[];
  readonly source: string;
}

/** Files that a pattern such as `./*` matches, and that no build ships. */
const NEVER_SHIPPED =
  /\.(test|spec|test-d|stories|bench)\.\w+$|(^|\/)(__\w+__|\.[^/]+)\/|^[^/]+\.config\.\w+$|^tests?\//;

const entriesByManifest = perObject((_resolver: Resolver) => new Map<string, readonly PublishedEntry[]>());
const publishedByResolver = new WeakMap<Resolver, readonly PublishedEntry[]>();

/** What the package.json files of a tree publish. Private packages and applications publish nothing. */
export function publishedEntries(codebase: Codebase): readonly PublishedEntry[] {
  return remember(publishedByResolver, codebase.resolver, () =>
    codebase.resolver
      .packages()
      .filter(
        ({ manifest }) =>
          manifest.private !== true && manifest.private !== 'true' && !isApplication(manifest),
      )
      .flatMap((owner) => entriesOfPackage(codebase, owner)),
  );
}

/** What can be imported from a package, whether or not it is published. */
export function entriesOfPackage(
  { resolver, tree }: Codebase,
  owner: WorkspacePackage,
): readonly PublishedEntry[] {
  return remember(entriesByManifest(resolver), owner.manifestPath, () => {
    const { origin } = resolver;
    const isAlike =
      origin?.keepsManifests && ![...origin.touched].some((path) => isInside(path, owner.directory));
    const known = isAlike ? entriesByManifest(origin.resolver).get(owner.manifestPath) : undefined;
    return known ?? new Publication(owner, tree, resolver.buildOutput).entries();
  });
}

/** A package with only a `main`, which starts a program. */
function isApplication(manifest: Manifest): boolean {
  const { default: main, types, module } = mainFieldsOf(manifest);
  if (exportMapOf(manifest) || types !== undefined || module !== undefined) return false;
  if (typeof main !== 'string') return true;
  const has = (field: string, key: string): boolean => isRecord(manifest[field]) && key in manifest[field];
  return (
    leavesOf(manifest.bin).some((command) => joinPath(command) === joinPath(main)) ||
    has('engines', 'vscode') ||
    (has('scripts', 'start') && !manifest.files && !manifest.publishConfig && !manifest.peerDependencies)
  );
}

/** The entries of one package. */
class Publication {
  readonly #owner: WorkspacePackage;
  readonly #tree: Tree;
  readonly #output: BuildOutput;
  /** The package's source files. Git-ignored ones are left out, as no change would ever show in them. */
  readonly #listed = once(
    () =>
      new Set(
        this.#tree.paths().filter((path) => isInside(path, this.#owner.directory) && isScriptPath(path)),
      ),
  );

  constructor(owner: WorkspacePackage, tree: Tree, output: BuildOutput) {
    this.#owner = owner;
    this.#tree = tree;
    this.#output = output;
  }

  entries(): PublishedEntry[] {
    const { manifest } = this.#owner;
    const map = exportMapOf(manifest);
    if (!map) return this.#mainEntry();
    const subpaths = Object.keys(map).flatMap((key) => (key.includes('*') ? this.#expand(key, map) : [key]));
    return sorted(new Set(subpaths)).flatMap((subpath) => this.#entry(subpath, lookUpSubpath(map, subpath)));
  }

  #mainEntry(): PublishedEntry[] {
    const { manifest, directory } = this.#owner;
    const fields = mainFieldsOf(manifest);
    // `npm init` writes this into every package.json, whether or not there is such a file.
    const isBoilerplate =
      leavesOf(fields).join() === 'index.js' &&
      !['index.js', 'index.ts'].some((name) => this.#tree.isFile(joinPath(directory, name)));
    return isBoilerplate ? [] : this.#entry('.', fields);
  }

  #entry(subpath: string, target: unknown): PublishedEntry[] {
    if (subpath.endsWith('/') || !leavesOf(target).some(isCodeTarget)) return [];
    const { name, directory, manifestPath, manifest } = this.#owner;
    const mapped = this.#branchesOf(target, subpath);
    const branches =
      mapped.length === 0 && subpath === '.' ? this.#branchesOf(manifest.source, subpath) : mapped;
    const specifier = (name ?? (directory || '.')) + subpath.slice(1);
    const sources = sorted(new Set(branches.map(({ source }) => source)));
    return [{ specifier, manifest: manifestPath, sources, branches }];
  }

  #branchesOf(target: unknown, subpath: string, conditions: readonly string[] = []): Branch[] {
    if (typeof target === 'string') {
      const source = this.#output.sourceOf(this.#owner, target, subpath);
      if (source === undefined || !isScriptPath(source)) return [];
      return isTypeScriptSource(source) || this.#listed().has(source) ? [{ conditions, source }] : [];
    }
    const firstMapped = (options: readonly unknown[]): Branch[] =>
      options.reduce<Branch[]>(
        (found, option) => (found.length > 0 ? found : this.#branchesOf(option, subpath, conditions)),
        [],
      );
    if (Array.isArray(target)) return firstMapped(target);
    if (!isRecord(target)) return [];
    // Consumers see the declarations, whichever other condition they run under.
    const decisive = firstMapped([sourceConditionOf(target), target.types]);
    return decisive.length > 0
      ? decisive
      : Object.entries(target).flatMap(([key, value]) =>
          this.#branchesOf(value, subpath, key === 'default' ? conditions : [...conditions, key]),
        );
  }

  /** The subpaths that a pattern gives for the source files that there are; itself if it gives none. */
  #expand(key: string, map: Manifest): string[] {
    const { directory } = this.#owner;
    const shipped = [...this.#listed()].filter(
      (path) =>
        !NEVER_SHIPPED.test(path.slice(directory.length).replace(/^\//, '')) &&
        !this.#output.leavesOut(this.#owner, path),
    );
    const matches = leavesOf(map[key])
      .filter(isCodeTarget)
      .flatMap((target) => {
        // After a final `*`, the consumer writes the extension.
        const extension = target.endsWith('*') ? '.js' : '';
        const asWritten = withoutExtension(joinPath(directory, target));
        const patterns = [...this.#output.stemsOf(this.#owner, target + extension, key), asWritten];
        return firstMatches(patterns, shipped).map((star) => key.split('*').join(star + extension));
      });
    const subpaths = [...new Set(matches)].filter(
      (subpath) => this.#branchesOf(lookUpSubpath(map, subpath), subpath).length > 0,
    );
    return subpaths.length > 0 || !leavesOf(map[key]).some(isScriptPath) ? subpaths : [key];
  }
}

/** What `*` stands for, under the first pattern that matches any file. */
function firstMatches(patterns: readonly string[], paths: readonly string[]): string[] {
  const stems = paths.map(withoutExtension);
  for (const pattern of patterns) {
    const stars = stems.flatMap((stem) => starIn(stem, pattern) ?? []);
    if (stars.length > 0) return stars;
  }
  return [];
}
