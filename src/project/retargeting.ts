import { perObject, remember } from '../support/memo.js';
import { sorted } from '../support/order.js';
import type { Change } from '../files/change.js';
import { ancestorsOf, directoryOf, isDeclarationPath, isSourcePath, joinPath } from '../files/paths.js';
import { type Codebase, codebasesOf } from './codebase.js';
import { ELISION_OPTIONS } from '../syntax/elision.js';
import { flavourOf, withoutExtension } from './extensions.js';
import { type Mention, mentionsIn } from './import-scan.js';
import { isRelative, type Resolver } from './resolver.js';
import { comesOrGoes, isManifestPath } from './structure.js';
import { packageNameOf } from './workspaces.js';

/** A mention, with the files in which it resolves alike. */
interface Use extends Mention {
  readonly importers: [string, ...string[]];
}

const DECIDING_OPTIONS = [...ELISION_OPTIONS, 'rootDirs', 'moduleSuffixes'];

/** A path up to the first dot of its name, which `./db.js` shares with db.ts, db.d.ts and db.ios.ts. */
function placeOf(path: string): string {
  const dot = path.indexOf('.', path.lastIndexOf('/') + 2);
  return dot < 0 ? path : path.slice(0, dot);
}

/** The file that runs when an import is followed: a declaration file stands for the JavaScript beside it. */
export function implementationOf({ tree }: Codebase, path: string): string {
  if (!isDeclarationPath(path)) return path;
  const beside = [`.${flavourOf(path)}js`, '.jsx'].map((extension) => withoutExtension(path) + extension);
  return beside.find((candidate) => tree.isFile(candidate)) ?? path;
}

/** Finds the files that may import a path, without parsing them or resolving their relative imports. */
class ImporterIndex {
  /** The uses that configuration steers: packages and aliases. */
  readonly indirect: readonly Use[];
  readonly #byPlace = new Map<string, Use[]>();
  /** The index of the codebase's origin, which answers for all files but the `#rescanned`. */
  readonly #origin: ImporterIndex | undefined;
  readonly #rescanned: ReadonlySet<string>;

  constructor(codebase: Codebase) {
    const { resolver, tree, origin } = codebase;
    const indirect = new Map<string, Use>();
    this.#origin = origin && indexOf(origin.codebase);
    this.#rescanned = origin ? alteredBy(origin.change) : new Set(tree.paths());
    for (const importer of [...this.#rescanned].filter(isSourcePath)) {
      const config = resolver.tsconfigs.governing(importer);
      const directory = directoryOf(importer);
      for (const { specifier: written, kind } of mentionsIn(codebase, importer)) {
        // A bundler's `?raw` or `?url` does not change which file is meant.
        const specifier = written.replace(/\?.*/, '');
        if (isRelative(specifier) && !config.options.rootDirs) {
          this.#add(joinPath(directory, specifier), {
            specifier,
            kind,
            importers: [importer],
          });
          continue;
        }
        const scope = isRelative(specifier) ? directory : resolver.localPackages.scopeOf(importer)?.directory;
        const key = [config.path, scope, flavourOf(importer), kind, specifier].join('\0');
        const known = indirect.get(key);
        if (known) known.importers.push(importer);
        else indirect.set(key, { specifier, kind, importers: [importer] });
      }
    }
    this.indirect = [...(this.#origin?.indirect.flatMap(this.#kept) ?? []), ...indirect.values()];
    for (const use of indirect.values()) {
      const { probes } = resolver.resolution(use.importers[0], use.specifier, use.kind);
      for (const place of new Set(probes.map(placeOf))) this.#add(place, use);
    }
  }

  /** The uses that can lead to a path, whether or not there is such a file. A folder leads to any file in it. */
  usesNear(path: string): Use[] {
    const own = [path, ...ancestorsOf(path)].flatMap((place) => this.#byPlace.get(placeOf(place)) ?? []);
    return [...(this.#origin?.usesNear(path).flatMap(this.#kept) ?? []), ...own];
  }

  readonly #kept = perObject((use: Use): Use[] => {
    const [first, ...rest] = use.importers.filter((path) => !this.#rescanned.has(path));
    return first === undefined ? [] : [{ ...use, importers: [first, ...rest] }];
  });

  #add(path: string, use: Use): void {
    remember(this.#byPlace, placeOf(path), () => []).push(use);
  }
}

const indexOf: (codebase: Codebase) => ImporterIndex = perObject(
  (codebase: Codebase) => new ImporterIndex(codebase),
);
const retargetedByResolver = new WeakMap<Resolver, ReadonlySet<string>>();
const NONE: ReadonlySet<string> = new Set();

/** The files of the before side whose imports a change may lead elsewhere, or have emitted otherwise. */
export function retargetedBy(change: Change): ReadonlySet<string> {
  const { before, after } = codebasesOf(change);
  if (before.resolver === after.resolver) return NONE;
  return remember(retargetedByResolver, after.resolver, () => {
    const { origin } = after.resolver;
    const moved = change.files.filter((file) => comesOrGoes(file) || (!origin && isManifestPath(file.path)));
    const near = moved.flatMap(({ path }) => indexOf(before).usesNear(path));
    const destination = (side: Codebase, { importers: [importer], specifier, kind }: Use): string => {
      const path = side.resolver.resolve(importer, specifier, kind);
      return path === undefined
        ? (side.resolver.packageBehind(importer, specifier, kind) ?? '')
        : `${path}\0${implementationOf(side, path)}`;
    };
    const uses = [...new Set(origin ? near : [...near, ...indexOf(before).indirect])];
    const importers = uses
      .filter((use) => destination(before, use) !== destination(after, use))
      .flatMap((use) => use.importers);
    const governed = origin ? [] : governedOtherwise(before, after);
    return new Set(sorted([...importers, ...governed]));
  });
}

/** The files that come under another tsconfig or package, or whose tsconfig now treats every import otherwise. */
function governedOtherwise(before: Codebase, after: Codebase): string[] {
  const termsOf = ({ resolver }: Codebase, path: string): string => {
    const config = resolver.tsconfigs.governing(path);
    return JSON.stringify([
      config.path,
      resolver.localPackages.scopeOf(path)?.directory,
      DECIDING_OPTIONS.map((name) => config.options[name]),
    ]);
  };
  return before.tree
    .paths()
    .filter((path) => isSourcePath(path) && termsOf(before, path) !== termsOf(after, path));
}

/** The files whose imports a change may have altered. The before side's index cannot answer for those. */
function alteredBy(change: Change): Set<string> {
  return new Set([...change.files.map((file) => file.path), ...retargetedBy(change)]);
}

/** The altered files, by what they import. */
const newImportersOf = perObject((change: Change) => {
  const { after } = codebasesOf(change);
  const importers = new Map<string | undefined, string[]>();
  for (const path of alteredBy(change))
    for (const { specifier, kind } of mentionsIn(after, path))
      remember(importers, after.resolver.resolve(path, specifier, kind), () => []).push(path);
  return importers;
});

/** Every file that imports a path before or after a change, and maybe more. */
export function possibleImporters(change: Change, path: string): string[] {
  const uses = indexOf(codebasesOf(change).before).usesNear(path);
  return sorted(
    new Set([...uses.flatMap((use) => use.importers), ...(newImportersOf(change).get(path) ?? [])]),
  );
}

/** The files that may import one of the packages. */
export function possibleUsersOf(codebase: Codebase, isNamed: (name: string) => boolean): string[] {
  const uses = indexOf(codebase).indirect.filter(({ specifier }) => isNamed(packageNameOf(specifier)));
  return sorted(uses.flatMap((use) => use.importers));
}
