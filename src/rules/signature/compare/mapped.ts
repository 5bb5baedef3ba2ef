import { hidden, ownSymbolOf, partOf } from '../../../compiler/internals.js';
import { ts } from '../../../compiler/ts.js';
import { mapPair, type Side } from '../api/side.js';
import { binding } from './generics.js';
import { at, FITS, fits, type Notes } from './note.js';
import { relateObjects } from './objects.js';
import { assign, bothWays, type Position, roles, type Types } from './position.js';
import { asWhole, differs } from './print.js';

const { TypeFlags } = ts;

interface MappedParts {
  readonly parameter: ts.TypeParameter;
  readonly keys: ts.Type;
  readonly renamed: ts.Type | undefined;
  readonly value: ts.Type;
  /** 1 adds the modifier, -1 takes it away and 0 keeps the original's. */
  readonly optional: number;
  readonly readonly: number;
}

function effectOf(token: ts.Node | undefined): number {
  if (!token) return 0;
  return token.kind === ts.SyntaxKind.MinusToken ? -1 : 1;
}

function partsOf({ checker }: Side, type: ts.Type): MappedParts | undefined {
  const { declaration } = hidden(type);
  if (!declaration || !ts.isMappedTypeNode(declaration)) return undefined;
  const part = (node: ts.TypeNode | undefined): ts.Type | undefined => node && partOf(checker, type, node);
  return {
    parameter: checker.getDeclaredTypeOfSymbol(ownSymbolOf(declaration.typeParameter) as ts.Symbol),
    keys: part(declaration.typeParameter.constraint) ?? checker.getNeverType(),
    renamed: part(declaration.nameType),
    value: part(declaration.type) ?? checker.getAnyType(),
    optional: effectOf(declaration.questionToken),
    readonly: effectOf(declaration.readonlyToken),
  };
}

function isGeneric(type: ts.Type): boolean {
  if (type.isUnionOrIntersection()) return type.types.some(isGeneric);
  if (type.flags & TypeFlags.TemplateLiteral) return (type as ts.TemplateLiteralType).types.some(isGeneric);
  if (type.flags & TypeFlags.StringMapping) return isGeneric((type as ts.StringMappingType).type);
  return (type.flags & (TypeFlags.InstantiableNonPrimitive | TypeFlags.Index)) !== 0;
}

/** A mapped type whose keys are not known yet. */
export function isGenericMapped(side: Side, type: ts.Type): boolean {
  if (!(type.flags & TypeFlags.Object) || !((type as ts.ObjectType).objectFlags & ts.ObjectFlags.Mapped))
    return false;
  const constraint = hidden(type).declaration?.typeParameter.constraint;
  return constraint !== undefined && isGeneric(partOf(side.checker, type, constraint));
}

/** `T`, for a type like `Partial<T>` that changes only modifiers. */
function originalOf({ keys, renamed, value }: MappedParts): ts.Type | undefined {
  if (renamed || !keys.isIndexType() || !(value.flags & TypeFlags.IndexedAccess)) return undefined;
  return (value as ts.IndexedAccessType).objectType === keys.type ? keys.type : undefined;
}

const UNCHANGED = { optional: 0, readonly: 0 };

function modifiersFit(
  source: typeof UNCHANGED,
  target: typeof UNCHANGED,
  { flow, loose }: Position,
): boolean {
  return source.optional <= target.optional && (flow === 'in' || loose || source.readonly <= target.readonly);
}

/** At least one of the types is a generic mapped type. */
export function relateMapped(types: Types, outer: Position): Notes {
  const { sides } = outer.comparison;
  const { source, target } = roles(outer);
  const parts = mapPair(types, (type, side) =>
    isGenericMapped(sides[side], type) ? partsOf(sides[side], type) : undefined,
  );
  const { before, after } = parts;
  if (
    !modifiersFit(parts[source] ?? UNCHANGED, parts[target] ?? UNCHANGED, outer) &&
    (parts[target] ?? isGeneric(types[target]))
  ) {
    return differs(types, outer);
  }
  if (!before || !after) {
    const unmapped = mapPair(types, (type, side) => (parts[side] ? originalOf(parts[side]) : type));
    if (!parts[target] && types[target].flags & (TypeFlags.Object | TypeFlags.NonPrimitive))
      return relateObjects(types, outer);
    const notes =
      unmapped.before &&
      unmapped.after &&
      assign(unmapped[source] as ts.Type, unmapped[target] as ts.Type, outer);
    return notes && fits(notes) ? notes : differs(types, outer);
  }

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
  return [
    ...at({ kind: 'part', label: 'keys' }, keys),
    ...at(
      { kind: 'index', key: before.parameter.symbol.name },
      position.relate({ before: before.value, after: after.value }, position),
    ),
  ];
}
