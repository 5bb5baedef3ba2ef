import { isBuiltin } from 'node:module';
import type * as Semver from 'semver';
import { lazyLibrary } from '../support/lazy.js';
import { once, remember } from '../support/memo.js';
import { isRecord } from '../support/record.js';
import { ancestorsOf, directoryOf, isInstalledPath } from '../files/paths.js';
import type { Tree } from '../files/tree.js';
import { exportMapOf, lookUpSubpath, mainFieldsOf, sourceConditionOf } from './subpaths.js';
import {
  declaredRanges,
  packageAt,
  packageNameOf,
  type WorkspacePackage,
  workspacePackages,
} from './workspaces.js';

/** What a package of the project offers under a specifier. */
export interface Offer {
  readonly owner: WorkspacePackage;
  /** `.`, `./cart` or `#cart`. */
  readonly subpath: string;
  /** Paths in the package, the best first. For `#cart`, they may be names of other packages. */
  readonly targets: readonly string[];
}

const semver = lazyLibrary<typeof Semver>('semver');

/** Reads the project's own package.json files, to follow names that need no install. */
export class LocalPackages {
  readonly #tree: Tree;
  readonly #scopes = new Map<string, WorkspacePackage | undefined>();
  readonly #byName = once(() => new Map(this.all().map((found) => [found.name, found])));

  constructor(tree: Tree) {
    this.#tree = tree;
  }

  all(): readonly WorkspacePackage[] {
    return workspacePackages(this.#tree);
  }

  /** The package whose package.json is nearest above a file. */
  scopeOf(path: string): WorkspacePackage | undefined {
    const directory = directoryOf(path);
    return remember(
      this.#scopes,
      directory,
      () =>
        packageAt(this.#tree, directory) ??
        (ancestorsOf(path).length > 1 ? this.scopeOf(directory) : undefined),
    );
  }

  /** Undefined unless the specifier is a `#name`, the importer's own package or a member of the workspace. */
  offerFor(importer: string, specifier: string, conditions: readonly string[]): Offer | undefined {
    if (isInstalledPath(importer) || isBuiltin(specifier)) return undefined;
    const scope = this.scopeOf(importer);
    if (specifier.startsWith('#')) {
      const map = scope?.manifest.imports;
      if (!scope || !isRecord(map)) return undefined;
      return { owner: scope, subpath: specifier, targets: choose(lookUpSubpath(map, specifier), conditions) };
    }
    const name = packageNameOf(specifier);
    const owner = scope?.name === name && exportMapOf(scope.manifest) ? scope : this.#member(name, scope);
    if (!owner) return undefined;
    const subpath = `.${specifier.slice(name.length)}`;
    const map = exportMapOf(owner.manifest);
    if (map) return { owner, subpath, targets: choose(lookUpSubpath(map, subpath), conditions) };
    const main = choose(mainFieldsOf(owner.manifest), [...conditions, 'module']);
    return { owner, subpath, targets: subpath === '.' ? [...main, './index.js'] : [subpath] };
  }

  /** The member that an install would link. A dependency on another version gets that from the registry. */
  #member(name: string, scope: WorkspacePackage | undefined): WorkspacePackage | undefined {
    const member = this.#byName().get(name);
    if (!member) return undefined;
    const wanted = declaredRanges(scope?.manifest ?? {}, name)[0]?.range;
    if (/^(workspace|link|file|portal):/.test(wanted ?? '')) return member;
    if (member.directory === '' || wanted?.startsWith('npm:')) return undefined;
    const { version } = member.manifest;
    if (wanted === undefined || wanted === '*' || typeof version !== 'string') return member;
    const isOther =
      semver().validRange(wanted) && !semver().satisfies(version, wanted, { includePrerelease: true });
    return isOther ? undefined : member;
  }
}

/** The paths that a target gives under the conditions, in order and up to the first `null`. */
function choose(target: unknown, conditions: readonly string[]): string[] {
  const options = (value: unknown): (string | null)[] => {
    if (typeof value === 'string' || value === null) return [value];
    if (Array.isArray(value)) return value.flatMap(options);
    if (!isRecord(value)) return [];
    const active = Object.keys(value).filter((key) => conditions.includes(key));
    const isChosen = sourceConditionOf(Object.fromEntries(active.map((key) => [key, value[key]])));
    return [isChosen ? undefined : sourceConditionOf(value), ...active.map((key) => value[key])].flatMap(
      options,
    );
  };
  const found = options(target);
  return found
    .slice(0, found.includes(null) ? found.indexOf(null) : undefined)
    .filter((path) => path !== null);
}
