import { isCodeTarget } from '../../project/build-output.js';
import type { Codebase } from '../../project/codebase.js';
import { entriesOfPackage, type PublishedEntry, publishedEntries } from '../../project/entry-points.js';
import type { Resolver } from '../../project/resolver.js';
import { exportMapOf, leavesOf, lookUpSubpath } from '../../project/subpaths.js';
import { matchesGlobs } from '../../support/globs.js';
import { perObject, remember } from '../../support/memo.js';
import { isRecord } from '../../support/record.js';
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

function pairSources(old: PublishedEntry, now: PublishedEntry | undefined): EntryPoint[] {
  const common = { name: old.specifier, manifest: old.manifest };
  if (!now || (now.sources.length === 0 && old.sources.length > 0))
    return [{ ...common, before: old.sources[0], removed: true }];
  const spare = now.sources.filter((path) => !old.sources.includes(path));
  return old.sources.map((before) => ({
    ...common,
    before,
    after: now.sources.includes(before) ? before : (spare.shift() ?? now.sources[0]),
    removed: false,
  }));
}

/** Each subpath of each published `exports`, with what it leads to on the two sides. */
function exportedSubpaths(
  before: Codebase,
  after: Codebase,
): { entry: EntryPoint; old: unknown; now: unknown }[] {
  if (before.resolver === after.resolver) return [];
  return before.resolver.packages().flatMap(({ manifest, manifestPath, name = '' }) => {
    const successor = after.resolver.packages().find((owner) => owner.name === name);
    const kept = successor && exportMapOf(successor.manifest);
    if (manifest.private || !kept) return [];
    return Object.entries(exportMapOf(manifest) ?? {}).map(([subpath, old]) => ({
      entry: { name: name + subpath.slice(1), manifest: manifestPath, removed: true },
      old,
      now: lookUpSubpath(kept, subpath),
    }));
  });
}

/** The `exports` that lead to something other than code, such as a style sheet, and that are gone. */
function removedAssets(before: Codebase, after: Codebase): EntryPoint[] {
  return exportedSubpaths(before, after)
    .filter(
      ({ old, now }) =>
        leavesOf(old).length > 0 && !leavesOf(old).some(isCodeTarget) && leavesOf(now).length === 0,
    )
    .map(({ entry }) => entry);
}

function serves(target: unknown, format: string): boolean {
  if (Array.isArray(target)) return target.some((option) => serves(option, format));
  if (!isRecord(target)) return typeof target === 'string';
  return [format, 'node', 'module-sync', 'default'].some((condition) => serves(target[condition], format));
}

/** The `exports` that are still there, but no longer for `import` or no longer for `require`. */
function removedFormats(before: Codebase, after: Codebase): EntryPoint[] {
  return exportedSubpaths(before, after).flatMap(({ entry, old, now }) =>
    ['import', 'require']
      .filter((format) => leavesOf(now).length > 0 && serves(old, format) && !serves(now, format))
      // A bare path serves `require` only in name where the package is an ES module.
      .filter((format) => JSON.stringify(old).includes(`"${format}":`))
      .map((format) => ({ ...entry, name: `${entry.name} (${format})` })),
  );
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
  if (!before.tree.isFile('package.json') && old.length === 0) {
    skipped.push({
      reason: 'There is no package.json and no api.entryPoints, so nothing is known to be public.',
    });
  }
  return {
    entries: [
      ...old.flatMap((entry) => pairSources(entry, now.get(entry.specifier))),
      ...added,
      ...removedAssets(before, after),
      ...removedFormats(before, after),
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
