import { ts } from '../../syntax/ts.js';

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
/** A type less what a condition around it has found out about it. */
export function bare(type: ts.Type): ts.Type {
  return type.flags & TypeFlags.Substitution ? bare((type as ts.SubstitutionType).baseType) : type;
}

export function isConditional(type: ts.Type): type is ts.ConditionalType {
  return (type.flags & TypeFlags.Conditional) !== 0;
}
