import { asInMember, hidden } from '../../checker/internals/checker.js';
import { placeholderOrigin } from '../../checker/js/placeholders.js';
import { ts } from '../../syntax/ts.js';
import { mapPair, type Pair, type ApiSide } from '../surface/side.js';
import { firstDeclarationOf, isUnreleased, symbolNameOf } from '../surface/symbols.js';
import { isMethod, isOptional, isReadonly, setterOf, VISIBILITIES, visibilityOf } from './member-traits.js';
import { at, FITS, mismatch, type MismatchKind, type Notes, type TypeStep, within } from './note.js';
import { onSides, type TypePosition, roles, turned, type Types } from './position.js';
import { printType } from './print.js';

type Members = Pair<ts.Symbol>;

export function stepInto(member: ts.Symbol): Extract<TypeStep, { kind: 'property' }> {
  return { kind: 'property', name: symbolNameOf(member), symbol: member };
}

function printMember(side: ApiSide, member: ts.Symbol): string {
  const visibility = visibilityOf(member) === 'public' ? '' : `${visibilityOf(member)} `;
  const type = printType(side, side.checker.getTypeOfSymbol(member));
  const written = isOptional(member)
    ? `?: ${type.replace(/^undefined \| | \| undefined$/, '')}`
    : `: ${type}`;
  return `${visibility}${isReadonly(member) ? 'readonly ' : ''}${symbolNameOf(member)}${written}`;
}

/** A mismatch of a member as a whole. */
export function propertyMismatch(
  kind: MismatchKind,
  members: Partial<Members>,
  position: TypePosition,
): Notes {
  const { sides } = position.comparison;
  const { before, after } = members;
  const forms = (): Partial<Pair<string>> =>
    mapPair({ before, after }, (member, side) => member && printMember(sides[side], member));
  const declaration = firstDeclarationOf(before ?? after);
  if (declaration && placeholderOrigin(declaration) !== undefined) {
    return mismatch('origin-changed', position.flow, {
      forms: () => ({ before: before?.name, after: after?.name }),
    });
  }
  const step = before
    ? stepInto(before)
    : { kind: 'property' as const, name: after ? symbolNameOf(after) : '' };
  return within(
    mapPair({ before, after }, firstDeclarationOf),
    at(step, mismatch(kind, position.flow, { forms })),
  );
}

function modifierChange(members: Members, position: TypePosition): MismatchKind | undefined {
  const { before, after } = members;
  const { source, target } = roles(position);
  if (VISIBILITIES.indexOf(visibilityOf(after)) > VISIBILITIES.indexOf(visibilityOf(before)))
    return 'less-visible';
  if (isUnreleased(after) && !isUnreleased(before)) return 'withdrawn';
  if (isOptional(members[source]) && !isOptional(members[target]))
    return position.flow === 'out' ? 'made-optional' : 'made-required';
  const losesWrites =
    position.flow === 'out' &&
    !position.loose &&
    !isMethod(before) &&
    !isReadonly(before) &&
    isReadonly(after);
  return losesWrites ? 'made-readonly' : undefined;
}

/** `const limit = 10` has a literal type only until it is used. Its value is no part of the API. */
export function differOnlyInValue(types: Types, symbols: Members): boolean {
  const widens = (type: ts.Type, symbol: ts.Symbol): boolean =>
    hidden(type).freshType === type &&
    !(type.flags & ts.TypeFlags.EnumLike) &&
    !(symbol.valueDeclaration as ts.VariableDeclaration | undefined)?.type;
  return (
    types.before.flags === types.after.flags &&
    widens(types.before, symbols.before) &&
    widens(types.after, symbols.after)
  );
}

export function writeTypeOf({ checker }: ApiSide, member: ts.Symbol): ts.Type {
  const setter = setterOf(member);
  const declared = setter && checker.getSymbolAtLocation(setter.name);
  const written = declared && checker.getTypeOfSymbolAtLocation(declared, setter.name);
  return declared && written && written !== checker.getTypeOfSymbol(declared)
    ? asInMember(checker, member, written)
    : checker.getTypeOfSymbol(member);
}

/** What consumers could assign to the member before, they must be able to assign after. */
function relateWrites(members: Members, position: TypePosition): Notes {
  const { before, after } = members;
  if (position.flow === 'in' || position.loose || isMethod(before) || isReadonly(before) || isReadonly(after))
    return FITS;
  const hasSetter = setterOf(before) !== undefined || setterOf(after) !== undefined;
  if (!hasSetter && !position.writable) return FITS;
  const types = onSides(position, members, writeTypeOf);
  const notes = position.relate(types, turned(position));
  // Short of a setter, replacing an object by a hand-made one is not what a property is there for.
  const isOutright = ({ is, steps }: Notes[number]): boolean =>
    is === 'mismatch' && steps.every(({ kind }) => kind === 'variant' || kind === 'element');
  return at({ ...stepInto(before), written: true }, hasSetter ? notes : notes.filter(isOutright));
}

export function relateProperties(members: Members, position: TypePosition): Notes {
  const change = modifierChange(members, position);
  if (change) return propertyMismatch(change, members, position);
  const types = onSides(position, members, ({ checker }, member) => checker.getTypeOfSymbol(member));
  if (differOnlyInValue(types, members)) return FITS;
  const notes = [
    ...at(stepInto(members.before), position.relate(types, position)),
    ...relateWrites(members, position),
  ];
  return within(mapPair(members, firstDeclarationOf), notes);
}
