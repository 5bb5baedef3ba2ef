import { branchesOf, hidden, ownSymbolOf, partOf } from '../../../compiler/internals.js';
import { ts } from '../../../compiler/ts.js';
import { mapPair, type Side } from '../api/side.js';
import { binding } from './generics.js';
import { isGenericMapped, relateMapped } from './mapped.js';
import { at, fits, type Notes, within } from './note.js';
import { assign, bothWays, type Position, roles, type Types } from './position.js';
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
export function isDeferred(side: Side, type: ts.Type): boolean {
  return (type.flags & COMPUTED) !== 0 || isGenericMapped(side, type);
}

/** A type less the wrappers that never change it, such as `[T] extends [unknown] ? … : never`, which only defers. */
export function simplified(side: Side, type: ts.Type): ts.Type {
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

/** The alias in which a conditional or mapped type is written. Its uses often lose that name, or have another. */
function homeOf(type: ts.Type): ts.TypeAliasDeclaration | undefined {
  const node =
    type.flags & TypeFlags.Conditional ? (type as ts.ConditionalType).root.node : hidden(type).declaration;
  return ts.findAncestor(node, ts.isTypeAliasDeclaration);
}

export function relateDeferred(types: Types, position: Position): Notes {
  const notes = relateParts(types, position);
  if (fits(notes)) return notes;
  const homes = mapPair(types, homeOf);
  const { before, after } = mapPair(homes, (home) => home && ownSymbolOf(home));
  return position.comparison.correspondence.same(before, after) ? within(homes, notes) : notes;
}

function relateParts(types: Types, position: Position): Notes {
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

function equivalent(types: Types, position: Position): Notes {
  return bothWays(types, { ...position, loose: true });
}

function relateTemplates(
  types: { before: ts.TemplateLiteralType; after: ts.TemplateLiteralType },
  position: Position,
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

function relateConditionals(
  types: { before: ts.ConditionalType; after: ts.ConditionalType },
  outer: Position,
): Notes {
  const inferred = mapPair(types, ({ root }) => root.inferTypeParameters ?? []);
  const position = binding(outer, inferred);
  const { sides } = position.comparison;
  const constraints = inferred.before.flatMap((before, index) => {
    const pair = { before, after: inferred.after[index] ?? before };
    return equivalent(
      mapPair(pair, (type, side) => writtenConstraint(sides[side], types[side], type)),
      position,
    );
  });
  const tests = [
    ...equivalent(
      mapPair(types, ({ checkType }) => checkType),
      position,
    ),
    ...equivalent(
      mapPair(types, ({ extendsType }) => extendsType),
      position,
    ),
    ...constraints,
  ];
  if (!fits(tests)) return asWhole(tests, types, position);
  if (types.before.root.isDistributive !== types.after.root.isDistributive) return differs(types, position);
  const branches = mapPair(types, (type, side) => branchesOf(sides[side].checker, type));
  return [
    ...at({ kind: 'part', label: 'condition' }, tests),
    ...at(
      { kind: 'part', label: 'true branch' },
      position.relate(
        mapPair(branches, ([first]) => first),
        position,
      ),
    ),
    ...at(
      { kind: 'part', label: 'false branch' },
      position.relate(
        mapPair(branches, ([, second]) => second),
        position,
      ),
    ),
  ];
}

/** The `extends` of an `infer`. */
function writtenConstraint({ checker }: Side, owner: ts.Type, parameter: ts.Type): ts.Type {
  const written = parameter.symbol.declarations?.find(ts.isTypeParameterDeclaration)?.constraint;
  return written ? partOf(checker, owner, written) : checker.getUnknownType();
}

function relateToOtherKind(types: Types, position: Position): Notes {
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
