import { branchesOf, hidden, ownSymbolOf } from '../../checker/internals/checker.js';
import { ts } from '../../syntax/ts.js';
import { mapPair, type ApiSide } from '../surface/side.js';
import { relateConditionals } from './conditionals.js';
import { asIntersection, withoutNaming } from './conditions.js';
import { isConditional } from './kinds.js';
import { relateMapped } from './mapped.js';
import { Effect, isGenericMapped, mappingOf, originalOf } from './mappings.js';
import { fits, type Notes, within } from './note.js';
import { assign, equivalent, type TypePosition, roles, type Types } from './position.js';
import { isPrimitive, relatePrimitives } from './primitives.js';
import { asWhole, differs } from './print.js';

const { TypeFlags } = ts;

const COMPUTED =
  TypeFlags.Conditional |
  TypeFlags.IndexedAccess |
  TypeFlags.Index |
  TypeFlags.TemplateLiteral |
  TypeFlags.StringMapping;

/** A type that the checker cannot work out until its type parameters are known. It is compared part by part. */
export function isDeferred(side: ApiSide, type: ts.Type): boolean {
  return (type.flags & COMPUTED) !== 0 || isGenericMapped(side, type);
}

/** A type less the wrappers that never change it, such as `[T] extends [unknown] ? … : never`, which only defers. */
export function simplified(side: ApiSide, type: ts.Type): ts.Type {
  if (type.flags & TypeFlags.Substitution) return simplified(side, (type as ts.SubstitutionType).baseType);
  if (!(type.flags & TypeFlags.Conditional)) return type;
  const { checkType, extendsType } = type as ts.ConditionalType;
  const [checked, wanted] = [checkType, extendsType].map((part) =>
    side.checker.isTupleType(part) ? side.checker.getTypeArguments(part as ts.TypeReference) : [],
  );
  const alwaysHolds =
    checked?.length === 1 && wanted?.length === 1 && wanted.every(({ flags }) => flags & TypeFlags.Unknown);
  return alwaysHolds ? simplified(side, branchesOf(side.checker, type as ts.ConditionalType)[0]) : type;
}

/** A plainer way to write a type that only names a part of itself, narrows keys, or flattens an intersection. */
export function respelled(side: ApiSide, type: ts.Type): ts.Type {
  if (isConditional(type)) return withoutNaming(side, type) ?? asIntersection(side, type) ?? type;
  const mapping = mappingOf(side, type);
  const original =
    mapping?.optional === Effect.keeps && mapping.readonly === Effect.keeps && originalOf(mapping);
  return original && original.isIntersection() ? original : type;
}

/** The alias in which a conditional or mapped type is written. Its uses often lose that name, or have another. */
function homeOf(type: ts.Type): ts.TypeAliasDeclaration | undefined {
  const node =
    type.flags & TypeFlags.Conditional ? (type as ts.ConditionalType).root.node : hidden(type).declaration;
  return ts.findAncestor(node, ts.isTypeAliasDeclaration);
}

export function relateDeferred(types: Types, position: TypePosition): Notes {
  const notes = relateParts(types, position);
  if (fits(notes)) return notes;
  const homes = mapPair(types, homeOf);
  const { before, after } = mapPair(homes, (home) => home && ownSymbolOf(home));
  return position.comparison.correspondence.same(before, after) ? within(homes, notes) : notes;
}

function relateParts(types: Types, position: TypePosition): Notes {
  const { sides } = position.comparison;
  const shared = types.before.flags & types.after.flags;
  const inner = (pick: (type: never) => ts.Type): Types => mapPair(types, (type) => pick(type as never));
  if (shared & TypeFlags.Conditional)
    return relateConditionals(types as { before: ts.ConditionalType; after: ts.ConditionalType }, position);
  if (shared & TypeFlags.IndexedAccess) {
    const objects = position.relate(
      inner((type: ts.IndexedAccessType) => type.objectType),
      position,
    );
    return asWhole(
      [
        ...objects,
        ...equivalent(
          inner((type: ts.IndexedAccessType) => type.indexType),
          position,
        ),
      ],
      types,
      position,
    );
  }
  if (shared & TypeFlags.Index)
    return asWhole(
      equivalent(
        inner((type: ts.IndexType) => type.type),
        position,
      ),
      types,
      position,
    );
  if (shared & TypeFlags.StringMapping && types.before.symbol.name === types.after.symbol.name) {
    return asWhole(
      position.relate(
        inner((type: ts.StringMappingType) => type.type),
        position,
      ),
      types,
      position,
    );
  }
  const byHoles =
    shared & TypeFlags.TemplateLiteral
      ? relateTemplates(types as { before: ts.TemplateLiteralType; after: ts.TemplateLiteralType }, position)
      : undefined;
  if (byHoles) return byHoles;
  if (isGenericMapped(sides.before, types.before) || isGenericMapped(sides.after, types.after))
    return relateMapped(types, position);
  return relateToOtherKind(types, position);
}

function relateTemplates(
  types: { before: ts.TemplateLiteralType; after: ts.TemplateLiteralType },
  position: TypePosition,
): Notes | undefined {
  const { before, after } = types;
  if (
    before.texts.length !== after.texts.length ||
    before.texts.some((text, index) => text !== after.texts[index])
  )
    return undefined;
  const notes = before.types.flatMap((hole, index) =>
    position.relate({ before: hole, after: after.types[index] ?? hole }, position),
  );
  return fits(notes) ? notes : undefined;
}

function relateToOtherKind(types: Types, position: TypePosition): Notes {
  const { sides, exact } = position.comparison;
  const { source, target } = roles(position);
  // Whichever branch is taken must do.
  if (types[source].flags & TypeFlags.Conditional && !exact) {
    const branches = branchesOf(sides[source].checker, types[source] as ts.ConditionalType);
    return asWhole(
      branches.flatMap((branch) => assign(branch, types[target], position)),
      types,
      position,
    );
  }
  if (types[target].flags & TypeFlags.Conditional && !exact) {
    const branches = branchesOf(sides[target].checker, types[target] as ts.ConditionalType);
    return asWhole(
      branches.flatMap((branch) => assign(types[source], branch, position)),
      types,
      position,
    );
  }
  return isPrimitive(types[source]) && isPrimitive(types[target])
    ? relatePrimitives(types, position)
    : differs(types, position);
}
