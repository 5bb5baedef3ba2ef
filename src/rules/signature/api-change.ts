import { compareExports } from '../../api/compare/exports.js';
import { type Comparison, comparisonOf } from '../../api/compare/position.js';
import { forgetSides, mapPair, sideOf } from '../../api/surface/side.js';
import { keyOf, type Surface } from '../../api/surface/surface.js';
import { firstDeclarationOf, symbolNameOf } from '../../api/surface/symbols.js';
import { placeholderOrigin } from '../../checker/js/placeholders.js';
import type { Change } from '../../files/change.js';
import { isSourcePath } from '../../files/paths.js';
import { impactOf } from '../../project/impact.js';
import { packageOwning } from '../../project/workspaces.js';
import { once, perObject, remember } from '../../support/memo.js';
import { sorted } from '../../support/order.js';
import { proseList } from '../../support/words.js';
import { pathOf } from '../../syntax/parse.js';
import { isPastLimits } from '../../syntax/readable.js';
import type { Skipped } from '../../verdict/verdict.js';
import type { RuleContext } from '../context.js';
import { type Break, breaksIn, isLeftUncompared, type Root } from './breaks.js';
import { declaredNameOf } from './causes.js';
import { type EntryPoint, entryPointsOf } from './entries.js';
import { compareFrom, type Vertex } from './graph.js';
import { changedNames, type NameChange, released, surfacesOf } from './names.js';
import { forgetComparisons, unlessComparedBefore } from './reuse.js';
import { isUnparsed } from './unparsed.js';

/** What a change does to the entry points. */
export interface ApiChange {
  readonly breaks: readonly Break[];
  /** Entry points that are gone, with the names that they had. */
  readonly removedEntries: readonly { readonly entry: EntryPoint; readonly exports: readonly string[] }[];
  /** The names that came, went or changed in any way. */
  readonly names: () => readonly NameChange[];
  readonly skipped: readonly Skipped[];
}

const NOTHING: ApiChange = { breaks: [], removedEntries: [], names: () => [], skipped: [] };

const results = perObject((_change: Change) => new Map<string, ApiChange>());

export function apiChangeOf(context: RuleContext): ApiChange {
  const whole = wholeChangeOf(context);
  return context.packageName === undefined ? whole : shareOf(context, whole);
}

function wholeChangeOf(context: RuleContext): ApiChange {
  const key = JSON.stringify(context.policy.api?.entryPoints ?? null);
  try {
    return remember(results(context.change), key, () => compareApis(context));
  } catch (error) {
    // A comparison that was cut short leaves its checkers unusable.
    forgetSides(context.before);
    forgetSides(context.after);
    forgetComparisons(context.before);
    throw error;
  }
}

/** One package's share. A break belongs to each package whose entry points lead to it. */
function shareOf({ change, packageName }: RuleContext, whole: ApiChange): ApiChange {
  const isOwn = ({ entry: { manifest, before, after } }: { entry: EntryPoint }): boolean => {
    const tree = before === undefined && after !== undefined ? change.after : change.before;
    return packageOwning(tree, manifest ?? before ?? after ?? '')?.name === packageName;
  };
  return {
    breaks: whole.breaks
      .map((found) => ({ ...found, roots: found.roots.filter(isOwn) }))
      .filter(({ roots }) => roots.length > 0),
    removedEntries: whole.removedEntries.filter(isOwn),
    names: () => whole.names().filter(isOwn),
    skipped: whole.skipped,
  };
}

function compareApis(context: RuleContext): ApiChange {
  const { change } = context;
  if (!change.files.some(({ path }) => isSourcePath(path) || /\.jsonc?$|pnpm-workspace\.yaml$/.test(path)))
    return NOTHING;
  const { entries, skipped } = entryPointsOf(context);
  const explained = change.files.some(({ path }) => isSourcePath(path)) ? skipped : [];
  if (entries.length === 0) return { ...NOTHING, skipped: explained };
  const tooLarge = context.authored.find(isPastLimits);
  if (tooLarge)
    return {
      ...NOTHING,
      skipped: [
        {
          path: tooLarge.path,
          reason: 'One side of the file is past the limits, so signatures were not compared.',
        },
      ],
    };

  const impact = impactOf(change);
  const mayDiffer = ({ before, after }: EntryPoint): boolean =>
    before !== after || before === undefined || impact.reachesExportsOf(before);
  const parts = (entries.some(mayDiffer) ? packagesOf(context, entries) : [])
    .filter((group) => group.some(mayDiffer))
    .map((group) =>
      unlessComparedBefore(context, group, () => comparePackage(context, group, group.filter(mayDiffer))),
    );
  return {
    breaks: parts.flatMap((part) => part.breaks),
    removedEntries: parts.flatMap((part) => part.removedEntries),
    names: once(() => parts.flatMap((part) => part.names())),
    skipped: [...explained, ...parts.flatMap((part) => part.skipped)],
  };
}

/** The entries that share a program. */
function packagesOf(context: RuleContext, entries: readonly EntryPoint[]): EntryPoint[][] {
  const groups = new Map<string | undefined, EntryPoint[]>();
  for (const entry of entries) {
    const key =
      entry.manifest ?? context.before.resolver.tsconfigs.governing(entry.before ?? entry.after ?? '').path;
    remember(groups, key, () => []).push(entry);
  }
  return [...groups.values()];
}

function comparePackage(
  context: RuleContext,
  all: readonly EntryPoint[],
  touched: readonly EntryPoint[],
): ApiChange {
  const sides = mapPair({ before: context.before, after: context.after }, (codebase, side) =>
    sideOf(codebase, [...new Set(all.flatMap((entry) => entry[side] ?? []))]),
  );
  const comparison = comparisonOf(impactOf(context.change), sides);

  const skipped: Skipped[] = [];
  const roots = touched
    .filter((entry) => !entry.removed)
    .flatMap((entry) => {
      const { before, after } = surfacesOf(comparison, entry);
      const unseen = newBlindStar(context, before, after);
      return released(before).flatMap((found) => {
        if (unseen === undefined || after.has(keyOf(found))) {
          return [
            {
              root: { entry, export: found },
              notes: compareExports(comparison, found, after.get(keyOf(found))),
            },
          ];
        }
        skipped.push({
          path: entry.after,
          reason: `'${found.name}' may now come from '${unseen}', which cannot be resolved.`,
        });
        return [];
      });
    });
  const vertices = compareFrom<Root>(comparison, roots);
  const found = breaksIn(comparison, vertices);
  const breaks = found.filter((candidate) => !isUnparsed(context, candidate));
  for (const { cause } of found.filter((candidate) => !breaks.includes(candidate))) {
    const node = cause.after ?? cause.before;
    skipped.push({
      path: node && pathOf(node),
      reason: `${cause.symbol} does not parse on one side, so its signature was not compared.`,
    });
  }

  const names = once(() => changedNames(comparison, touched, breaks));
  const removedEntries = touched
    .filter((entry) => entry.removed)
    .map((entry) => ({
      entry,
      exports: released(surfacesOf(comparison, entry).before).map(({ name }) => name),
    }));
  return {
    breaks,
    removedEntries,
    names,
    skipped: [...skipped, ...unknownsIn(comparison, vertices), ...tooComplexIn(vertices)],
  };
}

/** A new `export *` of a module that cannot be resolved, which could supply any name. */
function newBlindStar({ change }: RuleContext, before: Surface, after: Surface): string | undefined {
  const origins = [...after.values()].flatMap(({ name, symbol }) => {
    const declaration = name.startsWith('*') && !before.has(name) ? firstDeclarationOf(symbol) : undefined;
    return (declaration && placeholderOrigin(declaration)) ?? [];
  });
  return origins.find(
    (origin) =>
      !change.files.some(({ path, after: text }) => text === null && `./${path}`.startsWith(origin)),
  );
}

function unknownsIn({ impact }: Comparison, vertices: readonly Vertex<Root>[]): Skipped[] {
  return vertices.flatMap(({ notes, subject }) => {
    const declaration = firstDeclarationOf(subject?.symbols.after);
    if (!declaration || !notes.some((note) => note.is === 'unknown') || !impact.edits(declaration)) return [];
    return [
      {
        path: pathOf(declaration),
        reason: `Part of the type of ${declaredNameOf(declaration) || 'an export'} cannot be worked out, so it was not compared.`,
      },
    ];
  });
}

function tooComplexIn(vertices: readonly Vertex<Root>[]): Skipped[] {
  const names = vertices
    .filter((vertex) => vertex.notes.some((note) => isLeftUncompared(vertex, note)))
    .map(({ root, subject }) => (subject ? symbolNameOf(subject.symbols.before) : (root?.export.name ?? '')));
  const reason = `The edits reach ${proseList(sorted(new Set(names)))} through types that are too complex to compare.`;
  return names.length > 0 ? [{ reason }] : [];
}
