import { ts } from '../../syntax/ts.js';
import { type ApiSide } from '../surface/side.js';
import { at, fits, type Notes, onlyFor } from './note.js';
import { onSides, assign, type TypePosition, roles, type Types } from './position.js';
import { differs } from './print.js';

const { ElementFlags } = ts;

/** The elements of an array or tuple, or the parameters of a function. */
export interface Slots {
  /** Those with a place of their own. An optional one's type holds `undefined`. */
  readonly fixed: readonly ts.Type[];
  readonly required: number;
  /** The type of each further one. */
  readonly rest?: ts.Type;
  /** Further ones that have no single type, such as `...args: A` or `[...string[], number]`. */
  readonly tail?: readonly { readonly type: ts.Type; readonly flags: ts.ElementFlags }[];
}

export function isList(checker: ts.TypeChecker, type: ts.Type): boolean {
  return checker.isArrayType(type) || checker.isTupleType(type);
}

export function slotsOf({ checker }: ApiSide, type: ts.Type): Slots | undefined {
  if (checker.isArrayType(type))
    return { fixed: [], required: 0, rest: checker.getTypeArguments(type as ts.TypeReference)[0] };
  if (!checker.isTupleType(type)) return undefined;
  const { elementFlags, fixedLength } = (type as ts.TupleTypeReference).target;
  const elements = checker.getTypeArguments(type as ts.TypeReference).slice(0, elementFlags.length);
  const head = {
    fixed: elements.slice(0, fixedLength),
    required: elementFlags.slice(0, fixedLength).filter((flags) => flags & ElementFlags.Required).length,
  };
  const tail = elements
    .map((element, index) => ({ type: element, flags: elementFlags[index] ?? ElementFlags.Required }))
    .slice(fixedLength);
  if (tail.length === 0) return head;
  return tail.length === 1 && tail[0]?.flags === ElementFlags.Rest
    ? { ...head, rest: tail[0].type }
    : { ...head, tail };
}

export function slotAt(slots: Slots, index: number): ts.Type | undefined {
  return slots.fixed[index] ?? slots.rest;
}

export function capacityOf(slots: Slots): number {
  return slots.rest || slots.tail ? Infinity : slots.fixed.length;
}

/** Undefined if the tails are of different builds. */
export function relateTails(
  slots: { before: Slots; after: Slots },
  position: TypePosition,
): Notes | undefined {
  const [source, target] = [slots[roles(position).source], slots[roles(position).target]];
  const { tail: sources = [] } = source;
  if (!target.tail) {
    const { rest } = target;
    const { checker } = position.comparison.sides[roles(position).source];
    const elementOf = ({ type, flags }: (typeof sources)[number]): ts.Type =>
      flags & ElementFlags.Variadic
        ? ((checker.getBaseConstraintOfType(type) ?? type).getNumberIndexType() ?? checker.getUnknownType())
        : type;
    return rest || sources.length === 0
      ? sources.flatMap((part) => (rest ? assign(elementOf(part), rest, position) : []))
      : undefined;
  }
  const isSameBuild =
    source.fixed.length === target.fixed.length &&
    sources.length === target.tail.length &&
    target.tail.every(({ flags }, index) => flags === sources[index]?.flags);
  return isSameBuild
    ? target.tail.flatMap(({ type }, index) => assign(sources[index]?.type ?? type, type, position))
    : undefined;
}

function isReadonlyList({ checker }: ApiSide, type: ts.Type): boolean {
  return checker.isTupleType(type)
    ? (type as ts.TupleTypeReference).target.readonly
    : type.symbol.name === 'ReadonlyArray';
}

/** Undefined unless both are arrays or tuples. */
export function relateLists(types: Types, position: TypePosition): Notes | undefined {
  const { sides } = position.comparison;
  const { before, after } = onSides(position, types, slotsOf);
  if (!before || !after) return undefined;
  const slots = { before, after };
  const { source, target } = roles(position);
  const [from, to] = [slots[source], slots[target]];
  const inside = { ...position, writable: false };
  const tails = relateTails(slots, inside);
  const placesRead = before.fixed.length + (before.rest ? 1 : 0);
  const losesPlace = position.flow === 'out' && !position.loose && capacityOf(after) < placesRead;
  const losesWrites =
    isReadonlyList(sides[source], types[source]) && !isReadonlyList(sides[target], types[target]);
  const isLonger = capacityOf(from) > capacityOf(to);
  // A list of constants that grows is the value's form of a union that does.
  const gainsConstants =
    position.flow === 'out' &&
    !after.rest &&
    isReadonlyList(sides.before, types.before) &&
    after.fixed.every((type) => type.isLiteral());
  if (!tails || losesPlace || losesWrites || from.required < to.required || (isLonger && !gainsConstants))
    return differs(types, position);

  const places = Math.max(from.fixed.length, to.fixed.length) + 1;
  const notes = Array.from({ length: places }, (_, index) => {
    const [given, wanted] = [slotAt(from, index), slotAt(to, index)];
    return given && wanted
      ? at(
          { kind: 'element', index: index < before.fixed.length ? index : undefined },
          assign(given, wanted, inside),
        )
      : [];
  });
  if (isLonger) return onlyFor(fits(notes.flat()) ? 'switches' : 'everyone', differs(types, position));
  return [...notes.flat(), ...at({ kind: 'part', label: 'rest' }, tails)];
}
