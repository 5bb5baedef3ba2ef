import { ts } from '../../syntax/ts.js';
import { mapPair, type Pair } from '../surface/side.js';
import { publicNamesIn } from '../surface/surface.js';
import { isSealed, isUnreleased } from '../surface/symbols.js';
import { isExtensible } from './callables.js';
import { isAbstract, isClassMember, isMethod, isOptional, visibilityOf } from './member-traits.js';
import { isStripped, pairMembers } from './members.js';
import { FITS, mismatch, type Notes, onlyFor } from './note.js';
import type { TypePosition, Types } from './position.js';
import { propertyMismatch, relateProperties } from './properties.js';

type MemberPair = Partial<Pair<ts.Symbol>>;

function canBeExtended(symbol: ts.Symbol, { comparison: { sides } }: TypePosition): boolean {
  const isExported =
    publicNamesIn(sides.before)
      .get(symbol)
      ?.some((name) => name.export.hasValue) ?? false;
  return isExported && isExtensible(sides.before, symbol);
}

function membersOf(types: Types, position: TypePosition): MemberPair[] {
  const pairs = pairMembers(
    mapPair(types, (type) => type.getProperties()),
    position,
  );
  return pairs.filter(({ before }) => !before || !isUnreleased(before));
}

/** What a subclass reads and calls beside the public members. */
export function relateProtected(symbol: ts.Symbol, types: Types, position: TypePosition): Notes {
  const pairs = membersOf(types, position).filter(
    ({ before }) => before && visibilityOf(before) === 'protected',
  );
  if (pairs.length === 0 || !canBeExtended(symbol, position)) return FITS;
  return pairs.flatMap(({ before, after }) =>
    before && after
      ? relateProperties({ before, after }, position)
      : propertyMismatch('removed', { before }, position),
  );
}

/** Whether an object can pass for an instance. It may leave out a private member that is optional. */
function isImitable(type: ts.Type): boolean {
  return type.getProperties().every((member) => visibilityOf(member) === 'public' || isOptional(member));
}

/** What consumers supply when they extend a class, or write an object that passes for one. */
export function relateImplementers(symbol: ts.Symbol, types: Types, position: TypePosition): Notes {
  const extensible = canBeExtended(symbol, position);
  const imitable = isImitable(types.before) && !isSealed(symbol);
  if (!extensible && !imitable) return FITS;

  const notes = membersOf(types, position).flatMap((pair) =>
    relateImplemented(pair, { extensible, imitable }, position),
  );
  const madeNominal = imitable && !isImitable(types.after) && !position.comparison.exact;
  return madeNominal
    ? [...notes, ...mismatch('made-nominal', 'in', { audience: 'class-implementers' })]
    : notes;
}

function relateImplemented(
  { before, after }: MemberPair,
  { extensible, imitable }: { extensible: boolean; imitable: boolean },
  position: TypePosition,
): Notes {
  if (!after)
    return imitable && before && visibilityOf(before) === 'public'
      ? onlyFor('class-implementers', propertyMismatch('removed', { before }, position))
      : FITS;
  if (visibilityOf(after) === 'private') return FITS;
  const wasAbstract = before !== undefined && isAbstract(before);
  if (extensible && isAbstract(after) && !wasAbstract) {
    return propertyMismatch(before ? 'made-abstract' : 'abstract-added', { before, after }, position);
  }
  if (!before || visibilityOf(before) === 'private') {
    const isDemanded =
      imitable && !isOptional(after) && visibilityOf(after) === 'public' && !isStripped(after, position);
    return isDemanded
      ? onlyFor('class-implementers', propertyMismatch('required-added', { after }, position))
      : FITS;
  }
  const found = extensible
    ? relateOverride({ before, after }, position)
    : relateProperties({ before, after }, position);
  return wasAbstract ? found : onlyFor('class-implementers', found);
}

function relateOverride(members: Pair<ts.Symbol>, position: TypePosition): Notes {
  const becameProperty = isMethod(members.before) && !isMethod(members.after) && isClassMember(members.after);
  return becameProperty
    ? propertyMismatch('method-to-property', members, position)
    : relateProperties(members, position);
}

export function isClass(symbol: ts.Symbol): boolean {
  return (symbol.flags & ts.SymbolFlags.Class) !== 0;
}
