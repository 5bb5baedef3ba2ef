import { remember } from '../../support/memo.js';
import { mapPair, type Pair, type Side } from './api/side.js';
import { entrySurface, type Export, keyOf, type Surface } from './api/surface.js';
import type { Break } from './breaks.js';
import { compareExports } from './compare/exports.js';
import { fits } from './compare/note.js';
import { type Comparison, reversed } from './compare/position.js';
import type { Entry } from './entries.js';
import { compareFrom, trailsTo } from './graph.js';

/** One public name on both sides. */
export interface NameChange extends Partial<Pair<Export>> {
  readonly entry: Entry;
  readonly sides: Pair<Side>;
  readonly breaks: readonly Break[];
}

export function surfacesOf({ sides }: Comparison, entry: Entry): Pair<Surface> {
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
  entries: readonly Entry[],
  breaks: readonly Break[],
): NameChange[] {
  const { sides } = comparison;
  const breaksByExport = new Map<Export, Break[]>();
  for (const item of breaks)
    for (const root of item.roots) remember(breaksByExport, root.export, () => []).push(item);
  const names = entries.flatMap((entry): NameChange[] => {
    const { before, after } = surfacesOf(comparison, entry);
    const added = released(after).filter((now) => before.get(keyOf(now))?.unreleased ?? true);
    return [
      ...released(before).map((old) => ({
        entry,
        sides,
        before: old,
        after: after.get(keyOf(old)),
        breaks: breaksByExport.get(old) ?? [],
      })),
      ...added.map((now) => ({ entry, sides, after: now, breaks: [] })),
    ];
  });
  const isPlain = (name: NameChange): boolean => name.breaks.length > 0 || !name.before || name.entry.removed;
  const extended = extendedAmong(
    comparison,
    names.filter((name) => !isPlain(name)),
  );
  return names.filter((name) => isPlain(name) || extended.has(name));
}

/** The names that offer more than before: going back would be a break. */
function extendedAmong(comparison: Comparison, names: readonly NameChange[]): Set<NameChange> {
  const back = reversed(comparison);
  const roots = names.flatMap((root) =>
    root.before && root.after ? [{ root, notes: compareExports(back, root.after, root.before) }] : [],
  );
  const differing = compareFrom(back, roots).filter(({ notes }) => !fits(notes));
  return new Set(trailsTo(differing).map(({ root }) => root));
}
