import { instantiate } from '../../checker/internals/checker.js';
import { ts } from '../../syntax/ts.js';
import { mapPair, type Pair, type ApiSide } from '../surface/side.js';
import { isLibrarySymbol } from '../surface/symbols.js';
import { typeParametersOf } from './arguments.js';
import type { Inferred, TypePattern } from './conditions.js';
import { binding } from './generics.js';
import { flattened, instanceSymbolOf } from './kinds.js';
import { isList } from './lists.js';
import { fits, type Notes } from './note.js';
import { typeArgumentsOf } from './objects.js';
import { parameterSlots } from './parameters.js';
import { onSides, equivalent, type TypePosition, type Types } from './position.js';
import { literalKey } from './primitives.js';
import { differs } from './print.js';
import { discriminants } from './unions.js';

const { TypeFlags } = ts;

/** More `infer` types than this are lined up only by their places and by their names. */
const MOST_SHUFFLED = 3;

function permutations<Item>(items: readonly Item[]): Item[][] {
  if (items.length === 0) return [[]];
  return items.flatMap((item, index) =>
    permutations(items.toSpliced(index, 1)).map((rest) => [item, ...rest]),
  );
}

/** The orders in which the after side's `infer` types may continue the before side's. */
function linings({ before, after }: Pair<readonly Inferred[]>): (readonly Inferred[])[] {
  if (after.length <= MOST_SHUFFLED) return permutations(after);
  const placeOf = ({ parameter }: Inferred): number =>
    before.findIndex((old) => old.parameter.symbol.name === parameter.symbol.name);
  return [after, after.toSorted((a, b) => placeOf(a) - placeOf(b))];
}

function loneCall(type: ts.Type): ts.Signature | undefined {
  const [signature, ...others] = [...type.getCallSignatures(), ...type.getConstructSignatures()];
  return others.length === 0 && type.getProperties().length === 0 ? signature : undefined;
}

/** The result of `(...args: any[]) => R` or `(...args: never[]) => R`, which match a function whatever it takes. */
function resultOfAnyFunction(side: ApiSide, type: ts.Type): ts.Type | undefined {
  const signature = loneCall(type);
  if (!signature || signature.thisParameter || side.checker.getTypePredicateOfSignature(signature))
    return undefined;
  const { fixed, rest } = parameterSlots(side, signature);
  return fixed.length === 0 && rest && rest.flags & (TypeFlags.Any | TypeFlags.Never)
    ? signature.getReturnType()
    : undefined;
}

/** The types between a function type's parentheses, or a generic type's angle brackets. */
function givenTo(side: ApiSide, type: ts.Type): readonly (ts.Type | undefined)[] {
  const signature = loneCall(type);
  if (!signature) return instanceSymbolOf(type) ? typeArgumentsOf(side, type) : [];
  const { fixed, rest } = parameterSlots(side, signature);
  return [...fixed, rest];
}

/** Whether values of the type take in what it is given in this place, by the compiler's own measure. */
function takesIn(side: ApiSide, type: ts.Type, index: number): boolean {
  if (loneCall(type)) return true;
  const { checker } = side;
  const having = (argument: ts.Type): ts.Type =>
    instantiate(
      checker,
      checker.getDeclaredTypeOfSymbol(type.symbol),
      typeParametersOf(side, type.symbol),
      typeArgumentsOf(side, type).with(index, argument),
    );
  return !checker.isTypeAssignableTo(having(checker.getStringType()), having(checker.getUnknownType()));
}

/** As an input, `any` matches whatever a function takes, and `unknown` only one that takes everything. */
function swapsAnyAndUnknown(types: Types, { comparison: { sides } }: TypePosition): boolean {
  const { before, after } = mapPair(types, (type, side) => givenTo(sides[side], type));
  return before.some(
    (given, index) =>
      ((given?.flags ?? 0) | (after[index]?.flags ?? 0)) === (TypeFlags.Any | TypeFlags.Unknown) &&
      takesIn(sides.before, types.before, index),
  );
}

function relateShapes(types: Types, position: TypePosition): Notes {
  const { before, after } = onSides(position, types, resultOfAnyFunction);
  if (before && after && types.before.getCallSignatures().length === types.after.getCallSignatures().length)
    return equivalent({ before, after }, position);
  const notes = equivalent(types, position);
  if (!fits(notes)) return notes;
  // `{}` and `object` are assignable to each other, but only `{}` matches a primitive.
  const takes = onSides(position, types, takesString);
  return takes.before !== takes.after || swapsAnyAndUnknown(types, position)
    ? differs(types, position)
    : notes;
}

/** Part by part, or the checker would first work out every member of every intersection. */
function takesString(side: ApiSide, type: ts.Type): boolean {
  if (type.flags & TypeFlags.Instantiable) return false;
  if (type.isUnion()) return type.types.some((part) => takesString(side, part));
  return type.isIntersection()
    ? type.types.every((part) => takesString(side, part))
    : side.checker.isTypeAssignableTo(side.checker.getStringType(), type);
}

export interface Match {
  readonly notes: Notes;
  /** Where the `infer` types are lined up. */
  readonly position: TypePosition;
  /** They are not in their old order. */
  readonly isShuffled?: boolean;
}

/** Whether two patterns match the same types. */
export function relatePatterns(patterns: Pair<TypePattern>, outer: TypePosition): Match {
  const types = mapPair(patterns, ({ type }) => type);
  const inferred = mapPair(patterns, (pattern) => pattern.inferred);
  const attempt = (order: readonly Inferred[]): Match => {
    const lists = { before: inferred.before, after: order };
    const position = binding(
      outer,
      mapPair(lists, (list) => list.map(({ parameter }) => parameter)),
    );
    const constraints = lists.before.flatMap(({ constraint }, index) =>
      equivalent({ before: constraint, after: order[index]?.constraint ?? constraint }, position),
    );
    return { notes: [...relateShapes(types, position), ...constraints], position };
  };
  if (inferred.before.length !== inferred.after.length)
    return { notes: differs(types, outer), position: outer };
  const inPlace = attempt(inferred.after);
  if (fits(inPlace.notes)) return inPlace;
  for (const order of linings(inferred).slice(1)) {
    const found = attempt(order);
    if (fits(found.notes)) return { ...found, isShuffled: true };
  }
  return inPlace;
}

const PRIMITIVE_KINDS = [
  TypeFlags.StringLike,
  TypeFlags.NumberLike,
  TypeFlags.BigIntLike,
  TypeFlags.BooleanLike,
  TypeFlags.ESSymbolLike,
  TypeFlags.VoidLike,
  TypeFlags.Null,
];
const BUILT_IN = /^(?:Readonly)?(Date|RegExp|Promise|Map|Set|Function)$/;

/** What sort of value a type holds, from the general to the particular. No value is of two sorts. */
function sortOf({ checker }: ApiSide, type: ts.Type): (string | number | undefined)[] {
  const primitive = PRIMITIVE_KINDS.find((flags) => type.flags & flags);
  if (primitive) return [primitive, type.flags & TypeFlags.Literal ? literalKey(type) : undefined];
  if (type.flags & TypeFlags.NonPrimitive) return ['object'];
  if (!(type.flags & TypeFlags.Object)) return [];
  if (isList(checker, type)) return ['object', 'Array'];
  if (loneCall(type)) return ['object', 'Function'];
  const builtIn = isLibrarySymbol(type.symbol) ? BUILT_IN.exec(type.symbol.name)?.[1] : undefined;
  return builtIn ? ['object', builtIn] : [];
}

function excludeEachOther(types: Types, sides: Pair<ApiSide>): boolean {
  const sorts = mapPair(types, (type, side) => sortOf(sides[side], type));
  const tags = mapPair(types, (type, side) => discriminants(type, sides[side].checker));
  return (
    sorts.before.some((sort, index) => sort !== undefined && (sorts.after[index] ?? sort) !== sort) ||
    [...tags.before].some(([name, key]) => (tags.after.get(name) ?? key) !== key)
  );
}

/** Whether it is plain that no type matches both patterns. */
export function areDisjoint(patterns: Pair<TypePattern>, { comparison: { sides } }: TypePosition): boolean {
  return flattened(patterns.before.type).every((before) =>
    flattened(patterns.after.type).every((after) => excludeEachOther({ before, after }, sides)),
  );
}
