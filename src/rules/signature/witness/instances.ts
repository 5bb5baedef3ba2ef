import { instantiate, objectType } from '../../../checker/internals/checker.js';
import { ts } from '../../../syntax/ts.js';
import { perObject, remember } from '../../../support/memo.js';
import type { ApiSide } from '../../../api/surface/side.js';
import { publicNamesIn } from '../../../api/surface/surface.js';
import { typeParametersOf } from '../../../api/compare/arguments.js';
import { declaredConstraint, isConst, type TypeParameters } from '../../../api/compare/generics.js';
import { isGenericMapped } from '../../../api/compare/mappings.js';
import { isOptional } from '../../../api/compare/member-traits.js';
import { instanceSymbolOf } from '../../../api/compare/kinds.js';
import { edgesOf, matchesOf } from './matches.js';
import { variantsOf } from './samples.js';

const TOP = ts.TypeFlags.Any | ts.TypeFlags.Unknown;

/** Choices of type arguments that a consumer might make, the plainest first. */
export function argumentChoices(side: ApiSide, parameters: TypeParameters, subject?: ts.Type): ts.Type[][] {
  if (parameters.length === 0) return [[]];
  const { checker } = side;
  const [number, text] = [checker.getNumberType(), checker.getStringType()];
  const record = objectType(checker, { id: number, name: text });
  const nested = objectType(checker, { inner: record });
  const takesKeys =
    (subject && isGenericMapped(side, subject)) ||
    parameters.some((parameter) => declaredConstraint(side, parameter)?.isIndexType());
  const seeds = [
    ...(takesKeys
      ? [
          [record, number],
          [nested, text],
        ]
      : []),
    [number, text],
    [record, number],
    [text, number],
    ...matchesOf(side, subject).map((type) => [type, number]),
    [nested, text],
    [checker.getUnionType([text, number]), text],
    [checker.getStringLiteralType('name'), number],
    [checker.getUnionType([text, checker.getNullType()]), text],
    ...edgesOf(side, subject).map((type) => [type, number]),
  ];
  return seeds.map((preferred, round) => {
    const chosen: ts.Type[] = [];
    for (const [index, parameter] of parameters.entries()) {
      const declared = declaredConstraint(side, parameter);
      const known = parameters.map((_, other) => chosen[other] ?? checker.getUnknownType());
      const constraint = declared && instantiate(checker, declared, parameters, known);
      const wanted =
        isConst(parameter) && round === 0
          ? literalWithin(side, constraint ?? record)
          : (preferred[index % 2] ?? number);
      const fallbacks = constraint ? [...examplesWithin(side, constraint), ...variantsOf(constraint)] : [];
      chosen.push(
        !constraint || checker.isTypeAssignableTo(wanted, constraint)
          ? wanted
          : (fallbacks[round % fallbacks.length] ?? constraint),
      );
    }
    return chosen;
  });
}

const examplesIn = perObject((_side: ApiSide) => new Map<ts.Type, ts.Type[]>());

/** Types that meet a constraint and say more than it does, since a constraint that is full of `any` hides a break. */
function examplesWithin(side: ApiSide, constraint: ts.Type): ts.Type[] {
  return remember(examplesIn(side), constraint, () => {
    const { checker } = side;
    const values = constraint.getStringIndexType();
    if (values && !constraint.isUnion()) {
      const [value = values.flags & TOP ? checker.getNumberType() : values] = subtypesOf(side, values);
      return [objectType(checker, { id: value, name: value })];
    }
    const members = constraint.flags & ts.TypeFlags.Object ? constraint.getProperties() : [];
    const [first] = members;
    if (first && members.every(isOptional))
      return [objectType(checker, { [first.name]: checker.getTypeOfSymbol(first).getNonNullableType() })];
    return subtypesOf(side, constraint);
  });
}

/** The first few exported classes and interfaces that extend a type. */
function subtypesOf(side: ApiSide, base: ts.Type): ts.Type[] {
  const wanted = instanceSymbolOf(base);
  if (!wanted) return [];
  const extendsIt = (type: ts.Type): boolean =>
    type.getBaseTypes()?.some(({ symbol }) => symbol === wanted) ?? false;
  return [...publicNamesIn(side).keys()]
    .filter(({ flags }) => flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface))
    .filter((symbol) => typeParametersOf(side, symbol).length === 0)
    .map((symbol) => side.checker.getDeclaredTypeOfSymbol(symbol))
    .filter(extendsIt)
    .slice(0, 2);
}

/** What a `const` type parameter infers from a literal. */
function literalWithin(side: ApiSide, type: ts.Type): ts.Type {
  const { checker } = side;
  if (type.flags & ts.TypeFlags.String) return checker.getStringLiteralType('text');
  if (!(type.flags & ts.TypeFlags.Object) || checker.isArrayLikeType(type)) return type;
  const literal = (member: ts.Symbol): ts.Type => {
    const declared = checker.getTypeOfSymbol(member);
    return declared.flags & ts.TypeFlags.String ? literalWithin(side, declared) : declared;
  };
  return objectType(
    checker,
    Object.fromEntries(type.getProperties().map((member) => [member.name, literal(member)])),
  );
}
