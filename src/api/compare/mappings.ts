import { hidden, ownSymbolOf, partOf } from '../../checker/internals/checker.js';
import { ts } from '../../syntax/ts.js';
import type { ApiSide } from '../surface/side.js';
import { bare } from './kinds.js';
import { isOptional, isReadonly } from './member-traits.js';

const { TypeFlags } = ts;

/** What a mapped type does about a modifier, from the least that its members can have of it to the most. */
export const Effect = { removes: -2, lacks: -1, keeps: 0, adds: 1 } as const;

/** What a generic mapped type does, however many helpers it is spelled with. */
export interface Mapping {
  readonly parameter: ts.TypeParameter;
  readonly keys: ts.Type;
  readonly renamed: ts.Type | undefined;
  readonly value: ts.Type;
  readonly optional: number;
  readonly readonly: number;
  /** The type whose modifiers it starts from, as `Pick` does and `Record` does not. */
  readonly origin: ts.Type | undefined;
  /** It is written over `keyof T`, so it maps each member of a union, and the elements of an array. */
  readonly distributes: boolean;
  /** It distributes over a type parameter, for which consumers can give a union or an array. */
  readonly takesApart: boolean;
}

export function isGeneric(type: ts.Type): boolean {
  if (type.isUnionOrIntersection()) return type.types.some(isGeneric);
  if (type.flags & TypeFlags.TemplateLiteral) return (type as ts.TemplateLiteralType).types.some(isGeneric);
  if (type.flags & TypeFlags.StringMapping) return isGeneric((type as ts.StringMappingType).type);
  return (type.flags & (TypeFlags.InstantiableNonPrimitive | TypeFlags.Index)) !== 0;
}

/** A mapped type whose keys are not known yet. */
export function isGenericMapped(side: ApiSide, type: ts.Type): boolean {
  if (!(type.flags & TypeFlags.Object) || !((type as ts.ObjectType).objectFlags & ts.ObjectFlags.Mapped))
    return false;
  const constraint = hidden(type).declaration?.typeParameter.constraint;
  return constraint !== undefined && isGeneric(partOf(side.checker, type, constraint));
}

function originOf(type: ts.Type): ts.Type | undefined {
  // Asking for the members resolves it on the way.
  type.getProperties();
  const { modifiersType } = hidden(type);
  return modifiersType && !(modifiersType.flags & TypeFlags.Unknown) ? bare(modifiersType) : undefined;
}

function mayHave(side: ApiSide, origin: ts.Type | undefined, has: (member: ts.Symbol) => boolean): boolean {
  if (origin?.isUnionOrIntersection()) return origin.types.some((part) => mayHave(side, part, has));
  if (!origin) return false;
  return isGeneric(origin) || isGenericMapped(side, origin) || origin.getProperties().some(has);
}

function effectOf(token: ts.Node | undefined, isThere: boolean): number {
  if (token && token.kind !== ts.SyntaxKind.MinusToken) return Effect.adds;
  if (!isThere) return Effect.lacks;
  return token ? Effect.removes : Effect.keeps;
}

function asWritten(side: ApiSide, type: ts.Type): Mapping | undefined {
  const { checker } = side;
  const { declaration } = hidden(type);
  const constraint = declaration?.typeParameter.constraint;
  if (!declaration || !constraint || !isGenericMapped(side, type)) return undefined;
  const part = (node: ts.TypeNode | undefined): ts.Type | undefined => node && partOf(checker, type, node);
  const declaredKeys = bare(checker.getTypeFromTypeNode(constraint));
  const origin = originOf(type);
  const value = part(declaration.type) ?? checker.getAnyType();
  const optional = effectOf(declaration.questionToken, mayHave(side, origin, isOptional));
  const readonly = effectOf(declaration.readonlyToken, mayHave(side, origin, isReadonly));
  const distributes = declaredKeys.isIndexType() && bare(declaredKeys.type).isTypeParameter();
  return {
    parameter: checker.getDeclaredTypeOfSymbol(ownSymbolOf(declaration.typeParameter) as ts.Symbol),
    keys: partOf(checker, type, constraint),
    renamed: part(declaration.nameType),
    value,
    // Beside the modifier, `-?` takes only `undefined` out of the value.
    optional: optional === Effect.removes && !isGeneric(value) ? Effect.lacks : optional,
    readonly: Math.max(readonly, Effect.lacks),
    origin,
    distributes,
    takesApart: distributes && origin?.isTypeParameter() === true,
  };
}

/** Whether each value is the origin's own, as in `Partial` and `Pick`. */
function copiesValues({ parameter, renamed, value, origin }: Mapping): boolean {
  if (renamed || !(value.flags & TypeFlags.IndexedAccess)) return false;
  const { objectType, indexType } = value as ts.IndexedAccessType;
  return bare(objectType) === origin && bare(indexType).symbol === parameter.symbol;
}

/** Undefined unless the type is a generic mapped type. `Partial<Record<K, V>>` gives what `{ [P in K]?: V }` does. */
export function mappingOf(side: ApiSide, type: ts.Type): Mapping | undefined {
  const outer = asWritten(side, type);
  const inner = outer?.origin && mappingOf(side, outer.origin);
  if (!outer || !inner) return outer;
  const together = {
    optional: outer.optional || inner.optional,
    readonly: outer.readonly || inner.readonly,
    takesApart: outer.distributes && inner.takesApart,
  };
  const hasAllKeys = outer.keys.isIndexType() && outer.keys.type === outer.origin;
  const losesUndefined = outer.optional === Effect.removes && inner.optional !== Effect.keeps;
  if (!copiesValues(outer) || (inner.renamed && !hasAllKeys) || losesUndefined)
    return { ...outer, ...together };
  const distributes = outer.distributes && inner.distributes;
  return { ...inner, ...together, distributes, keys: hasAllKeys ? inner.keys : outer.keys };
}

/** `T`, for a type like `Partial<T>` that changes only modifiers. */
export function originalOf(mapping: Mapping): ts.Type | undefined {
  const { keys, origin, distributes } = mapping;
  const hasAllKeys = distributes || (keys.isIndexType() && bare(keys.type) === origin);
  return hasAllKeys && copiesValues(mapping) ? origin : undefined;
}
