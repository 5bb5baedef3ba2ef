import { type Checker, hidden } from '../../checker/internals/checker.js';
import { ts } from '../../syntax/ts.js';
import { mapPair } from '../surface/side.js';
import { firstDeclarationOf, ownerOf } from '../surface/symbols.js';
import { at, FITS, mismatch, type Notes, within } from './note.js';
import { type TypePosition, roles, type Types } from './position.js';
import { differs } from './print.js';

const { TypeFlags } = ts;

const PRIMITIVE =
  TypeFlags.StringLike |
  TypeFlags.NumberLike |
  TypeFlags.BigIntLike |
  TypeFlags.BooleanLike |
  TypeFlags.ESSymbolLike |
  TypeFlags.EnumLike |
  TypeFlags.VoidLike |
  TypeFlags.Null;

export function isPrimitive(type: ts.Type): boolean {
  return (type.flags & PRIMITIVE) !== 0;
}

export function isEnumMember(type: ts.Type): boolean {
  return (type.flags & TypeFlags.EnumLike) !== 0 && !type.isUnion();
}

/** The same on both sides for the same plain literal or keyword type. */
export function literalKey(type: ts.Type): string | undefined {
  if (!isPrimitive(type) || type.flags & TypeFlags.EnumLike) return undefined;
  if (type.flags & TypeFlags.Undefined) return 'undefined';
  return type.isLiteral() ? JSON.stringify(type.value) : hidden(type).intrinsicName;
}

/** Values of a source type, rebuilt in the other checker. A pattern is stood in for by samples. */
function rebuilt(type: ts.Type, checker: Checker): ts.Type[] {
  if (type.isStringLiteral()) return [checker.getStringLiteralType(type.value)];
  if (type.isNumberLiteral()) return [checker.getNumberLiteralType(type.value)];
  if (type.flags & TypeFlags.BigIntLiteral)
    return [checker.getBigIntLiteralType((type as ts.BigIntLiteralType).value)];
  if (type.flags & TypeFlags.BooleanLiteral)
    return [literalKey(type) === 'true' ? checker.getTrueType() : checker.getFalseType()];
  if (type.flags & TypeFlags.TemplateLiteral)
    return samplesOf(type as ts.TemplateLiteralType).map((text) => checker.getStringLiteralType(text));
  const keywords: [ts.TypeFlags, ts.Type][] = [
    [TypeFlags.StringLike, checker.getStringType()],
    [TypeFlags.NumberLike, checker.getNumberType()],
    [TypeFlags.BigInt, checker.getBigIntType()],
    [TypeFlags.ESSymbolLike, checker.getESSymbolType()],
    [TypeFlags.Undefined, checker.getUndefinedType()],
    [TypeFlags.Void, checker.getVoidType()],
    [TypeFlags.Null, checker.getNullType()],
  ];
  return keywords.filter(([flags]) => type.flags & flags).map(([, keyword]) => keyword);
}

export function samplesOf({ texts, types }: ts.TemplateLiteralType): string[] {
  const fillings: ((hole: ts.Type) => string)[] = [
    ({ flags }) => (flags & (TypeFlags.Number | TypeFlags.BigInt) ? '1' : 'x'),
    ({ flags }) => {
      if (flags & TypeFlags.Number) return '-1.5';
      return flags & TypeFlags.BigInt ? '-1' : '§';
    },
  ];
  return fillings.map((fill) =>
    texts.map((text, index) => text + (types[index] ? fill(types[index]) : '')).join(''),
  );
}

/** The target is a primitive. */
export function relatePrimitives(types: Types, position: TypePosition): Notes {
  const { sides, correspondence } = position.comparison;
  const { source, target } = roles(position);
  if (types[target].flags & TypeFlags.UniqueESSymbol) {
    const isSame =
      types[source].flags & TypeFlags.UniqueESSymbol &&
      correspondence.sameOrRenamed(types.before.symbol, types.after.symbol);
    return isSame ? FITS : differs(types, position);
  }
  if (isEnumMember(types.before) && isEnumMember(types.after)) return relateEnumMembers(types, position);
  const { checker } = sides[target];
  const values = rebuilt(types[source], checker);
  // The compiler lets a `number` into a numeric enum, but not every number: neither 42 nor another enum's member.
  const losesEnum =
    isEnumMember(types[target]) && (position.flow === 'out' || !types[source].isNumberLiteral());
  const isFitting =
    !losesEnum &&
    values.length > 0 &&
    values.every((value) => checker.isTypeAssignableTo(value, types[target]));
  return isFitting ? FITS : differs(types, position);
}

function relateEnumMembers(types: Types, position: TypePosition): Notes {
  const { sides, correspondence } = position.comparison;
  const members = mapPair(types, ({ symbol }) => symbol);
  const enums = mapPair(members, (member, side) =>
    member.flags & ts.SymbolFlags.Enum ? member : ownerOf(sides[side].checker, member),
  );
  const isSameMember =
    members.before.name === members.after.name ||
    !(members.before.flags & members.after.flags & ts.SymbolFlags.EnumMember);
  if (!isSameMember || !correspondence.sameOrRenamed(enums.before, enums.after))
    return differs(types, position);
  return at({ kind: 'member', name: members.before.name }, relateEnumValues(members, position));
}

export function relateEnumValues(
  members: { before: ts.Symbol; after: ts.Symbol },
  position: TypePosition,
): Notes {
  const declarations = mapPair(members, firstDeclarationOf);
  const values = mapPair(declarations, (node, side) =>
    node && ts.isEnumMember(node)
      ? position.comparison.sides[side].checker.getConstantValue(node)
      : undefined,
  );
  if (values.before === undefined || values.before === values.after) return FITS;
  const forms = (): { before: string; after: string } =>
    mapPair(values, (value) => JSON.stringify(value) ?? 'a computed value');
  return within(declarations, mismatch('value-changed', position.flow, { forms }));
}
