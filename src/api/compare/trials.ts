import { instantiate } from '../../checker/internals/checker.js';
import { ts } from '../../syntax/ts.js';
import type { ApiSide } from '../surface/side.js';
import { capacityOf, slotAt } from './lists.js';
import { isOptional } from './member-traits.js';
import { parameterSlots } from './parameters.js';
import { expectedAt, isBuilt, type TypeSlot, placesIn } from './places.js';
import { flattened } from './kinds.js';

/* Two ways in which the compiler's trying of one overload changes what becomes of a call that was meant for another. */

const { TypeFlags } = ts;

const UNSETTLED = TypeFlags.InstantiableNonPrimitive | TypeFlags.Index;
const LITERAL_KINDS = [
  TypeFlags.StringLiteral | TypeFlags.TemplateLiteral | TypeFlags.StringMapping,
  TypeFlags.NumberLiteral,
  TypeFlags.BigIntLiteral,
  TypeFlags.BooleanLiteral,
];

/** The type of one of so many arguments. Undefined if the signature does not take that many. */
export function parameterAt(
  side: ApiSide,
  signature: ts.Signature,
  index: number,
  count: number,
): ts.Type | undefined {
  const slots = parameterSlots(side, signature);
  if (count < slots.required || count > capacityOf(slots)) return undefined;
  return slotAt(slots, index) ?? slots.tail?.[0]?.type;
}

/** A type of a signature, with `any` for its type parameters. */
export function erased({ checker }: ApiSide, signature: ts.Signature, type: ts.Type): ts.Type {
  const parameters = signature.typeParameters ?? [];
  const anything = parameters.map(() => checker.getAnyType());
  return instantiate(checker, type, parameters, anything);
}

/** Whether two overloads of one side can take the same value for one of so many arguments. */
export function shareArgument(
  side: ApiSide,
  signatures: readonly [ts.Signature, ts.Signature],
  index: number,
  count: number,
): boolean {
  const [one = [], other = []] = signatures.map((signature) => {
    const type = parameterAt(side, signature, index, count);
    return type ? flattened(erased(side, signature, type)) : [];
  });
  const { checker } = side;
  return one.some((a) =>
    other.some((b) => checker.isTypeAssignableTo(a, b) || checker.isTypeAssignableTo(b, a)),
  );
}

/** Whether a literal or a tuple keeps its type where one of these is expected. */
function isKeptBy(expected: readonly ts.Type[], narrow: ts.Type): boolean {
  const kind = LITERAL_KINDS.find((flags) => narrow.flags & flags);
  return expected.some(
    (type) => type.flags & UNSETTLED || (kind ? type.flags & kind : type.getProperty('0')),
  );
}

/** The literals and tuples that a place takes, and would refuse once widened to `string` or to an array. */
function narrowTypesOf({ checker }: ApiSide, { type }: TypeSlot): ts.Type[] {
  const members = flattened(type);
  const takesArrays = members.some((member) => checker.isArrayType(member));
  return members.filter((member) => {
    if (checker.isTupleType(member)) return !takesArrays && member.getProperty('0') !== undefined;
    const isLiteral = LITERAL_KINDS.some((flags) => member.flags & flags);
    return (
      isLiteral &&
      !(member.flags & TypeFlags.EnumLike) &&
      !checker.isTypeAssignableTo(checker.getBaseTypeOfLiteralType(member), type)
    );
  });
}

export interface Expecting {
  readonly side: ApiSide;
  readonly type: ts.Type;
}

/**
 * The result of `() => 'a'` is inferred once, under the first overload that is tried on it, and is `string` unless
 * that one expects a literal. Finds a place where it was kept by all that were tried `earlier`, and is not by `first`.
 */
export function widenedResult(
  { side, type }: Expecting,
  earlier: readonly ts.Type[],
  first: Expecting,
  firstTakesCalls: boolean,
): TypeSlot | undefined {
  return placesIn(side, type).find((place) => {
    const narrow = place.isReturned ? narrowTypesOf(side, place) : [];
    if (narrow.length === 0) return false;
    const expected = expectedAt(first.side, first.type, place);
    // The call goes no further than an overload that accepts the wider type.
    if (firstTakesCalls && expected.length > 0) return false;
    return narrow.some(
      (member) =>
        !isKeptBy(expected, member) &&
        earlier.every((other) => isKeptBy(expectedAt(side, other, place), member)),
    );
  });
}

/**
 * The compiler first looks for an overload of whose parameters the arguments are subtypes, and a value that lacks an
 * optional property is none. Finds a place in the type where a value can lack one.
 */
export function optionalPlace(side: ApiSide, type: ts.Type): TypeSlot | undefined {
  return placesIn(side, type).find((place) =>
    flattened(place.type).some((member) => isBuilt(member) && member.getProperties().some(isOptional)),
  );
}
