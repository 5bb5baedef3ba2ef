import { remember } from '../../support/memo.js';
import type { ExportChange } from '../../verdict/verdict.js';
import { mapPair, type Pair, type ApiSide } from '../../api/surface/side.js';
import { entrySurface, type Export, keyOf, type Surface } from '../../api/surface/surface.js';
import type { Break } from './breaks.js';
import { compareExports } from '../../api/compare/exports.js';
import { type Comparison, reversed } from '../../api/compare/position.js';
import { describeSymbol } from '../../api/describe.js';
import type { EntryPoint } from './entries.js';
import { compareFrom, trailsTo } from './graph.js';

/** One public name on both sides. */
interface Name extends Partial<Pair<Export>> {
  readonly entry: EntryPoint;
  readonly breaks: readonly Break[];
}

export interface NameChange extends Pick<ExportChange, 'symbol' | 'change' | 'before' | 'after'> {
  readonly entry: EntryPoint;
  readonly breaks: readonly Break[];
}

export function surfacesOf({ sides }: Comparison, entry: EntryPoint): Pair<Surface> {
  return mapPair(sides, (side, key) =>
    entry[key] === undefined ? new Map() : entrySurface(side, entry[key]),
  );
}

export function released(surface: Surface): Export[] {
  return [...surface.values()].filter(({ unreleased }) => !unreleased);
}

/** The names of these entries that came, went or changed in any way. */
export function changedNames(
  comparison: Comparison,
  entries: readonly EntryPoint[],
  breaks: readonly Break[],
): NameChange[] {
  const { sides } = comparison;
  const breaksByExport = new Map<Export, Break[]>();
  for (const item of breaks)
    for (const root of item.roots) remember(breaksByExport, root.export, () => []).push(item);
  const names = entries.flatMap((entry): Name[] => {
    const { before, after } = surfacesOf(comparison, entry);
    const added = released(after).filter((now) => before.get(keyOf(now))?.unreleased ?? true);
    return [
      ...released(before).map((old) => ({
        entry,
        before: old,
        after: after.get(keyOf(old)),
        breaks: breaksByExport.get(old) ?? [],
      })),
      ...added.map((now) => ({ entry, after: now, breaks: [] })),
    ];
  });
  const isPlain = (name: Name): boolean => name.breaks.length > 0 || !name.before || name.entry.removed;
  const extended = extendedAmong(
    comparison,
    names.filter((name) => !isPlain(name)),
  );
  return names.filter((name) => isPlain(name) || extended.has(name)).map((name) => described(sides, name));
}

function kindOf({ before, after }: Name): ExportChange['change'] {
  if (!before) return 'added';
  return after && !after.unreleased ? 'changed' : 'removed';
}

function described(sides: Pair<ApiSide>, name: Name): NameChange {
  const { entry, breaks, before, after } = name;
  return {
    entry,
    breaks,
    symbol: (before ?? after)?.name ?? '',
    change: kindOf(name),
    before: before && describeSymbol(sides.before, before.symbol),
    after: after && describeSymbol(sides.after, after.symbol),
  };
}

/** The names that offer more than before: going back would be a break. */
function extendedAmong(comparison: Comparison, names: readonly Name[]): Set<Name> {
  const back = reversed(comparison);
  const roots = names.flatMap((root) =>
    root.before && root.after ? [{ root, notes: compareExports(back, root.after, root.before) }] : [],
  );
  const differing = compareFrom(back, roots).filter(({ notes }) =>
    notes.some((note) => note.is === 'mismatch' && note.kind !== 'too-complex'),
  );
  return new Set(trailsTo(differing).map(({ root }) => root));
}
