import { ts } from '../../syntax/ts.js';
import { mapPair, type Pair } from '../surface/side.js';
import { binding } from './generics.js';
import { Effect, isGeneric, type Mapping, mappingOf, originalOf } from './mappings.js';
import { at, FITS, fits, mismatch, type MismatchKind, type Notes } from './note.js';
import { relateObjects } from './objects.js';
import { onSides, assign, bothWays, type TypePosition, roles, type Types } from './position.js';
import { asWhole, differs, printType } from './print.js';

const { TypeFlags } = ts;

type Modifiers = Pick<Mapping, 'optional' | 'readonly'>;

const UNCHANGED: Modifiers = { optional: Effect.keeps, readonly: Effect.keeps };

function modifiersFit(source: Modifiers, target: Modifiers, { flow, loose }: TypePosition): boolean {
  return source.optional <= target.optional && (flow === 'in' || loose || source.readonly <= target.readonly);
}

/** Whether the modifiers differ only as one of the types has no origin to take them from. */
function hasOneOrigin({ before, after }: Pair<Mapping>): boolean {
  const [follower, other] = before.origin ? [before, after] : [after, before];
  const agree = (key: keyof Modifiers): boolean =>
    follower[key] === other[key] || (follower[key] === Effect.keeps && other[key] === Effect.lacks);
  return !other.origin && agree('optional') && agree('readonly');
}

/** The two types may print alike, so the fault is told of the origin of the one that does what the other does not. */
function aboutOrigin(
  kind: MismatchKind,
  mappings: Pair<Mapping>,
  does: (mapping: Mapping) => boolean,
  types: Types,
  { flow, comparison }: TypePosition,
): Notes {
  const forms = (): Partial<Pair<string>> =>
    mapPair(mappings, (mapping, side) =>
      mapping.origin && does(mapping) ? printType(comparison.sides[side], mapping.origin) : undefined,
    );
  return mismatch(kind, flow, { types, forms });
}

/** At least one of the types is a generic mapped type. */
export function relateMapped(types: Types, outer: TypePosition): Notes {
  const { source, target } = roles(outer);
  const parts = onSides(outer, types, mappingOf);
  const { before, after } = parts;
  if (
    !modifiersFit(parts[source] ?? UNCHANGED, parts[target] ?? UNCHANGED, outer) &&
    (parts[target] ?? isGeneric(types[target]))
  ) {
    const isUnwritten = before && after && hasOneOrigin({ before, after });
    return isUnwritten
      ? aboutOrigin(
          'modifiers-followed',
          { before, after },
          ({ origin }) => origin !== undefined,
          types,
          outer,
        )
      : differs(types, outer);
  }
  if (before && after) return relateMappings({ before, after }, types, outer);
  const unmapped = mapPair(types, (type, side) => (parts[side] ? originalOf(parts[side]) : type));
  if (!parts[target] && types[target].flags & (TypeFlags.Object | TypeFlags.NonPrimitive))
    return relateObjects(types, outer);
  const notes =
    unmapped.before &&
    unmapped.after &&
    assign(unmapped[source] as ts.Type, unmapped[target] as ts.Type, outer);
  return notes && fits(notes) ? notes : differs(types, outer);
}

function relateMappings(mappings: Pair<Mapping>, types: Types, outer: TypePosition): Notes {
  const { before, after } = mappings;
  const position = binding(outer, { before: [before.parameter], after: [after.parameter] });
  const loosely = { ...position, loose: true };
  const keys = [
    ...bothWays({ before: before.keys, after: after.keys }, loosely),
    ...(before.renamed && after.renamed
      ? bothWays({ before: before.renamed, after: after.renamed }, loosely)
      : FITS),
  ];
  if (!fits(keys)) return asWhole(keys, types, position);
  if (!before.renamed !== !after.renamed) return differs(types, position);
  if (before.takesApart !== after.takesApart)
    return aboutOrigin('mapping-distributed', mappings, ({ takesApart }) => takesApart, types, position);
  return [
    ...at({ kind: 'part', label: 'keys' }, keys),
    ...at({ kind: 'index', key: before.parameter.symbol.name }, relateValues(mappings, position)),
  ];
}

function relateValues(mappings: Pair<Mapping>, position: TypePosition): Notes {
  const { source, target } = roles(position);
  const notes = assign(mappings[source].value, mappings[target].value, position);
  if (fits(notes) || mappings[target].optional !== Effect.adds) return notes;
  const { checker } = position.comparison.sides[target];
  const optional = checker.getNullableType(mappings[target].value, TypeFlags.Undefined);
  const withUndefined = assign(mappings[source].value, optional, position);
  return fits(withUndefined) ? withUndefined : notes;
}
