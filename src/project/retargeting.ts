import { perObject, remember } from '../support/memo.js';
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
  readonly sources: readonly string[];
  /** The uses that configuration steers: packages and aliases. */
  readonly indirect: readonly Use[];
  readonly #byPlace = new Map<string, Use[]>();

  constructor(codebase: Codebase) {
    const { resolver, tree } = codebase;
    const indirect = new Map<string, Use>();
    this.sources = tree.paths().filter(isSourcePath);
    for (const importer of this.sources) {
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
    this.indirect = [...indirect.values()];
    for (const use of this.indirect) {
      const { probes } = resolver.resolution(use.importers[0], use.specifier, use.kind);
      for (const place of new Set(probes.map(placeOf))) this.#add(place, use);
    }
  }

  /** The uses that can lead to a path, whether or not there is such a file. A folder leads to any file in it. */
  usesNear(path: string): Use[] {
    return [path, ...ancestorsOf(path)].flatMap((place) => this.#byPlace.get(placeOf(place)) ?? []);
  }

  #add(path: string, use: Use): void {
    remember(this.#byPlace, placeOf(path), () => []).push(use);
  }
}

const indexOf = perObject((codebase: Codebase) => new ImporterIndex(codebase));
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
    return new Set([
      ...importers,
      ...(origin ? [] : governedOtherwise(indexOf(before).sources, before, after)),
    ]);
  });
}

/** The files that come under another tsconfig or package, or whose tsconfig now treats every import otherwise. */
function governedOtherwise(paths: readonly string[], before: Codebase, after: Codebase): string[] {
  const termsOf = ({ resolver }: Codebase, path: string): string => {
    const config = resolver.tsconfigs.governing(path);
    return JSON.stringify([
      config.path,
      resolver.localPackages.scopeOf(path)?.directory,
      DECIDING_OPTIONS.map((name) => config.options[name]),
    ]);
  };
  return paths.filter((path) => termsOf(before, path) !== termsOf(after, path));
}

/** By target, the files whose imports the change may have altered. The before side's index cannot answer for those. */
const newImportersOf = perObject((change: Change) => {
  const { after } = codebasesOf(change);
  const importers = new Map<string | undefined, string[]>();
  for (const path of new Set([...change.files.map((file) => file.path), ...retargetedBy(change)]))
    for (const { specifier, kind } of mentionsIn(after, path))
      remember(importers, after.resolver.resolve(path, specifier, kind), () => []).push(path);
  return importers;
});

/** Every file that imports a path before or after a change, and maybe more. */
export function possibleImporters(change: Change, path: string): string[] {
  const uses = indexOf(codebasesOf(change).before).usesNear(path);
  return [...new Set([...uses.flatMap((use) => use.importers), ...(newImportersOf(change).get(path) ?? [])])];
}

/** The files that may import one of the packages. */
export function possibleUsersOf(codebase: Codebase, isNamed: (name: string) => boolean): string[] {
  return indexOf(codebase)
    .indirect.filter(({ specifier }) => isNamed(packageNameOf(specifier)))
    .flatMap((use) => use.importers);
}
