import type { ts } from '../../syntax/ts.js';
import { mapPair, type Pair } from '../surface/side.js';
import { type Case, casesOf, type TypeCondition, conditionOf } from './conditions.js';
import { at, fits, type Notes } from './note.js';
import { areDisjoint, relatePatterns } from './patterns.js';
import { onSides, equivalent, type TypePosition } from './position.js';
import { asWhole, differs } from './print.js';

export function relateConditionals(types: Pair<ts.ConditionalType>, outer: TypePosition): Notes {
  const conditions = onSides(outer, types, conditionOf);
  const subjects = equivalent(
    mapPair(conditions, ({ subject }) => subject),
    outer,
  );
  if (!fits(subjects)) return asWhole(subjects, types, outer);
  if (conditions.before.distributes !== conditions.after.distributes) return differs(types, outer);
  const notes = relateBranches(conditions, types, outer);
  const byCases = fits(notes) ? undefined : relateChains(conditions, outer);
  return [...at({ kind: 'part', label: 'condition' }, subjects), ...(byCases ?? notes)];
}

function relateBranches(conditions: Pair<TypeCondition>, types: Pair<ts.Type>, outer: TypePosition): Notes {
  const { notes, position, isShuffled } = relatePatterns(
    mapPair(conditions, ({ pattern }) => pattern),
    outer,
  );
  if (!fits(notes)) return asWhole(notes, types, position);
  const branch = (label: string, key: 'yes' | 'no'): Notes =>
    at(
      { kind: 'part', label },
      position.relate(
        mapPair(conditions, (condition) => condition[key]),
        position,
      ),
    );
  const yes = branch('true branch', 'yes');
  return [
    ...at({ kind: 'part', label: 'condition' }, notes),
    // The names of `infer` types that changed places say nothing without their pattern.
    ...(isShuffled ? asWhole(yes, types, position) : yes),
    ...branch('false branch', 'no'),
  ];
}

/**
 * Cases may be merged, split and reordered, as long as any two that can be the first to match one type agree.
 * Undefined unless they do.
 */
function relateChains(conditions: Pair<TypeCondition>, outer: TypePosition): Notes | undefined {
  const { before, after } = onSides(outer, conditions, casesOf);
  if (!before || !after) return undefined;
  const patternsOf = (cases: Pair<Case>): Pair<Case['pattern']> => mapPair(cases, ({ pattern }) => pattern);
  const matches = before.map((old) =>
    after.map((now) => {
      const match = relatePatterns(patternsOf({ before: old, after: now }), outer);
      return fits(match.notes) ? match : undefined;
    }),
  );
  const notes: Notes[] = [];
  for (const [row, old] of before.entries()) {
    for (const [column, now] of after.entries()) {
      const isTakenEarlier =
        matches.slice(0, row).some((earlier) => earlier[column]) ||
        matches[row]?.slice(0, column).some(Boolean);
      const match = matches[row]?.[column];
      if (isTakenEarlier || (!match && areDisjoint(patternsOf({ before: old, after: now }), outer))) continue;
      if (!match && old.pattern.inferred.length + now.pattern.inferred.length > 0) return undefined;
      const position = match?.position ?? outer;
      const results = position.relate({ before: old.result, after: now.result }, position);
      if (!fits(results)) return undefined;
      notes.push(at({ kind: 'part', label: 'condition' }, match?.notes ?? []), results);
    }
  }
  return at({ kind: 'part', label: 'branch' }, notes.flat());
}
