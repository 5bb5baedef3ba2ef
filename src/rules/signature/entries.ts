import { isCodeTarget } from '../../project/build-output.js';
import type { Codebase } from '../../project/codebase.js';
import {
  type Branch,
  entriesOfPackage,
  type PublishedEntry,
  publishedEntries,
} from '../../project/entry-points.js';
import { flavourOf } from '../../project/extensions.js';
import type { Resolver } from '../../project/resolver.js';
import {
  exportMapOf,
  leavesOf,
  lookUpSubpath,
  mainFieldsOf,
  resolveConditions,
} from '../../project/subpaths.js';
import { distinctBy } from '../../support/collections.js';
import { matchesGlobs } from '../../support/globs.js';
import { perObject, remember } from '../../support/memo.js';
import { compareText } from '../../support/order.js';
import { isSourcePath } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import type { Skipped } from '../../verdict/verdict.js';
import type { RuleContext } from '../context.js';

/** One entry point, with its source file on each side that has one. */
export interface EntryPoint {
  /** What consumers import, or the path where the policy names the file. */
  readonly name: string;
  /** The package.json that publishes it, if one does. */
  readonly manifest?: string;
  readonly before?: string;
  readonly after?: string;
  /** Whether consumers can no longer import it at all. */
  readonly removed: boolean;
  /** Set where it is removed only for the consumers who resolve with this condition. */
  readonly shutOut?: { readonly specifier: string; readonly condition: string };
}

export interface EntryPoints {
  readonly entries: readonly EntryPoint[];
  readonly skipped: readonly Skipped[];
}

const matchesIn = perObject((_tree: Tree) => new Map<string, string[]>());

function fromGlobs({ change }: RuleContext, globs: readonly string[]): EntryPoints {
  const isEntry = (path: string): boolean => isSourcePath(path) && matchesGlobs(path, globs);
  const old = remember(matchesIn(change.before), globs.join('\0'), () =>
    change.before.paths().filter(isEntry),
  );
  const added = change.files.filter((file) => file.before === null && isEntry(file.path));
  const entries = [
    ...old.map((path) => {
      const removed = !change.after.isFile(path);
      return { name: path, before: path, after: removed ? undefined : path, removed };
    }),
    ...added.map(({ path }) => ({ name: path, after: path, removed: false })),
  ];
  const isMistaken = entries.length === 0 && globs.length > 0;
  return {
    entries,
    skipped: isMistaken ? [{ reason: `api.entryPoints matches no source file: ${globs.join(', ')}.` }] : [],
  };
}

/** The source that the users of an old branch get now. Where their condition is gone, they fall through to another. */
function successorOf({ conditions }: Branch, { branches }: PublishedEntry): string | undefined {
  const theirs = conditions.includes('require') ? [...conditions, 'node'] : [...conditions, 'import'];
  const same = branches.find((branch) => branch.conditions.join() === conditions.join());
  const next = branches.find((branch) => branch.conditions.every((name) => theirs.includes(name)));
  const underNode = branches.find((branch) =>
    branch.conditions.every(
      (name) => (name === 'node' && !conditions.includes('browser')) || theirs.includes(name),
    ),
  );
  return (same ?? next ?? underNode)?.source;
}

function pairSources(old: PublishedEntry, now: PublishedEntry | undefined): EntryPoint[] {
  const common = { name: old.specifier, manifest: old.manifest };
  if (!now || (now.sources.length === 0 && old.sources.length > 0))
    return [{ ...common, before: old.sources[0], removed: true }];
  const pairs = old.branches.map((branch) => ({
    ...common,
    before: branch.source,
    after: successorOf(branch, now),
    removed: false,
  }));
  // Users who are shut out altogether are told of by `removedFormats`.
  const served = pairs.filter(({ after }) => after !== undefined);
  const compared = served.length > 0 ? served : pairs.map((pair) => ({ ...pair, after: now.sources[0] }));
  return distinctBy(compared, ({ before, after }) => `${before}\0${after}`).sort((a, b) =>
    compareText(a.before, b.before),
  );
}

interface Subpath {
  readonly entry: EntryPoint;
  readonly old: unknown;
  readonly now: unknown;
  /** Whether the package's `.js` files were ES modules. */
  readonly wasModule: boolean;
}

/** Each subpath of each published package that has `exports` now, with what it leads to on the two sides. */
function exportedSubpaths(before: Codebase, after: Codebase): Subpath[] {
  if (before.resolver === after.resolver) return [];
  return before.resolver.packages().flatMap(({ manifest, manifestPath, name = '' }) => {
    const successor = after.resolver.packages().find((owner) => owner.name === name);
    const kept = successor && exportMapOf(successor.manifest);
    if (manifest.private || !kept) return [];
    const hadEntry = publishedEntries(before).some((entry) => entry.manifest === manifestPath);
    const map = exportMapOf(manifest) ?? (hadEntry ? { '.': mainFieldsOf(manifest).default } : {});
    return Object.entries(map).map(([subpath, old]) => ({
      entry: { name: name + subpath.slice(1), manifest: manifestPath, removed: true },
      old,
      now: lookUpSubpath(kept, subpath),
      wasModule: manifest.type === 'module',
    }));
  });
}

/** The `exports` that lead to something other than code, such as a style sheet, and that are gone. */
function removedAssets(subpaths: readonly Subpath[]): EntryPoint[] {
  return subpaths
    .filter(
      ({ old, now }) =>
        leavesOf(old).length > 0 && !leavesOf(old).some(isCodeTarget) && leavesOf(now).length === 0,
    )
    .map(({ entry }) => entry);
}

/** The conditions that each kind of consumer resolves with. */
const CONSUMERS = {
  import: ['import', 'node', 'module-sync'],
  require: ['require', 'node', 'module-sync'],
  browser: ['import', 'browser', 'module'],
};

/** The subpaths that are still there, but no longer for `import`, for `require` or for browsers. */
function removedFormats(subpaths: readonly Subpath[]): EntryPoint[] {
  return subpaths.flatMap(({ entry, old, now, wasModule }) => {
    if (leavesOf(now).length === 0) return [];
    const lost = Object.entries(CONSUMERS).flatMap(([consumer, conditions]) => {
      const path = resolveConditions(old, conditions);
      if (!path || resolveConditions(now, conditions)) return [];
      if (JSON.stringify(old).includes(`"${consumer}":`)) return [consumer];
      // Where nothing was made for them, browsers were not promised the code, nor `require` an ES module.
      const isModule = isCodeTarget(path) && (flavourOf(path) || (wasModule ? 'm' : 'c')) === 'm';
      return consumer === 'import' || (consumer === 'require' && !isModule) ? [consumer] : [];
    });
    return lost.map((condition) => ({
      ...entry,
      name: `${entry.name} (${condition})`,
      shutOut: { specifier: entry.name, condition },
    }));
  });
}

function fromManifests(before: Codebase, after: Codebase): EntryPoints {
  const old = publishedEntries(before);
  // A package stays published until it is marked private, however much it comes to look like an application.
  const kept = after.resolver
    .packages()
    .filter(
      ({ manifest, manifestPath }) =>
        !manifest.private && old.some((entry) => entry.manifest === manifestPath),
    );
  const offered = [...publishedEntries(after), ...kept.flatMap((owner) => entriesOfPackage(after, owner))];
  const now = new Map(offered.map((entry) => [entry.specifier, entry]));
  const known = new Set(old.map(({ specifier }) => specifier));
  const added = [...now.values()]
    .filter(({ specifier }) => !known.has(specifier))
    .flatMap(({ specifier, manifest, sources }) =>
      sources.map((path) => ({ name: specifier, manifest, after: path, removed: false })),
    );
  const skipped: Skipped[] = old
    .filter(({ specifier, sources }) => sources.length === 0 && now.has(specifier))
    .map(({ specifier, manifest }) => ({
      path: manifest,
      reason: `The published entry '${specifier}' could not be mapped to a source file. Name that file under api.entryPoints.`,
    }));
  const root = before.tree.read('package.json');
  if (old.length === 0 && !root?.includes('{')) {
    const state = root === undefined ? 'is no package.json' : 'are no settings in package.json';
    skipped.push({ reason: `There ${state} and no api.entryPoints, so nothing is known to be public.` });
  }
  const subpaths = exportedSubpaths(before, after);
  return {
    entries: [
      ...old.flatMap((entry) => pairSources(entry, now.get(entry.specifier))),
      ...added,
      ...removedAssets(subpaths),
      ...removedFormats(subpaths),
    ],
    skipped,
  };
}

/** A body edit keeps the resolver, and so costs nothing here however many packages there are. */
const fromResolvers = perObject((_before: Resolver) => new WeakMap<Resolver, EntryPoints>());

export function entryPointsOf(context: RuleContext): EntryPoints {
  const globs = context.policy.api?.entryPoints;
  if (globs) return fromGlobs(context, globs);
  const { before, after } = context;
  return remember(fromResolvers(before.resolver), after.resolver, () => fromManifests(before, after));
}
