import { ts } from '../../../compiler/ts.js';

const { ObjectFlags, TypeFlags } = ts;

export function flattened(type: ts.Type): readonly ts.Type[] {
  return type.isUnion() ? type.types : [type];
}

/** The class or interface that a type is an instance of. */
export function instanceSymbolOf(type: ts.Type): ts.Symbol | undefined {
  const isInstance =
    type.flags & TypeFlags.Object &&
    (type as ts.ObjectType).objectFlags & (ObjectFlags.ClassOrInterface | ObjectFlags.Reference);
  return isInstance ? type.symbol : undefined;
}
