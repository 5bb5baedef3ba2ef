import { instantiate } from '../../checker/internals/checker.js';
import { ts } from '../../syntax/ts.js';
import { mapPair, type Pair, type ApiSide } from '../surface/side.js';
import { publicNamesIn } from '../surface/surface.js';
import { firstDeclarationOf, isLibrarySymbol, isTopLevel } from '../surface/symbols.js';
import { relateTypeArguments, typeParametersOf } from './arguments.js';
import { requiredCount } from './generics.js';
import { instanceSymbolOf } from './kinds.js';
import { isList, relateLists } from './lists.js';
import { isNominal } from './member-traits.js';
import { relateStructure } from './members.js';
import { FITS, fits, type Notes } from './note.js';
import { onSides, assign, byRole, type TypePosition, roles, type Types, useIfReached } from './position.js';
import { isPrimitive } from './primitives.js';
import { differs } from './print.js';

const { ObjectFlags, SymbolFlags, TypeFlags } = ts;

/** The class, enum, function or namespace that a type is the `typeof` of. */
function valueSymbolOf({ checker }: ApiSide, type: ts.Type): ts.Symbol | undefined {
  const { symbol } = type;
  const isValue =
    symbol?.flags & (SymbolFlags.Class | SymbolFlags.Enum | SymbolFlags.ValueModule | SymbolFlags.Function);
  return isValue &&
    type.flags & TypeFlags.Object &&
    isShared(symbol) &&
    checker.getTypeOfSymbol(symbol) === type
    ? symbol
    : undefined;
}

function isShared(symbol: ts.Symbol): boolean {
  const declaration = firstDeclarationOf(symbol);
  return declaration !== undefined && isTopLevel(declaration);
}

export function typeArgumentsOf(side: ApiSide, type: ts.Type): readonly ts.Type[] {
  if (!((type as ts.ObjectType).objectFlags & ObjectFlags.Reference)) return [];
  return side.checker
    .getTypeArguments(type as ts.TypeReference)
    .slice(0, typeParametersOf(side, type.symbol).length);
}

/** The target is an object type, or `object`. */
export function relateObjects(types: Types, position: TypePosition): Notes {
  const { source, target } = roles(position);
  if (types[source].flags & (TypeFlags.VoidLike | TypeFlags.Null)) return differs(types, position);
  if (types[target].flags & TypeFlags.NonPrimitive)
    return isPrimitive(types[source]) ? differs(types, position) : FITS;

  return (
    relateLists(types, position) ??
    relateInstances(types, position) ??
    relateValues(types, position) ??
    relateThroughBase(types, position) ??
    relateByMembers(types, position)
  );
}

/** Whether the target is a class with private members that the source cannot be a version of. */
function isOtherClass(types: Types, position: TypePosition): boolean {
  const { source, target } = roles(position);
  const instances = mapPair(types, instanceSymbolOf);
  const wanted = instances[target];
  if (!wanted || !isNominal(types[target])) return false;
  const isSameLocalClass = !isShared(wanted) && instances[source]?.name === wanted.name;
  return (
    !isSameLocalClass && !position.comparison.correspondence.sameOrRenamed(instances.before, instances.after)
  );
}

function relateByMembers(types: Types, position: TypePosition): Notes {
  if (isOtherClass(types, position)) return differs(types, position);
  const { sides } = position.comparison;
  const { source, target } = roles(position);
  // Between different well-known types, what counts is assignability, and the reason is no help.
  const isForeign = (side: keyof Types): boolean =>
    isLibrarySymbol(instanceSymbolOf(types[side])) || isList(sides[side].checker, types[side]);
  if (isForeign(source) || isForeign(target) || isPrimitive(types[source])) {
    const notes = relateStructure(
      types,
      isForeign('before') || isPrimitive(types.before) ? { ...position, loose: true } : position,
    );
    return fits(notes) ? notes : differs(types, position);
  }
  const notes = relateStructure(
    types,
    isWidenedByName(types, position) ? { ...position, loose: true } : position,
  );
  return fits(notes) || !areUnrelatedNames(types, position) ? notes : differs(types, position);
}

/** Consumers hold values of a class or an exported type in variables, where extra properties are no error. */
function isWidenedByName(types: Types, position: TypePosition): boolean {
  const symbol = types.before.aliasSymbol ?? instanceSymbolOf(types.before);
  const isNamed =
    symbol &&
    (symbol.flags & SymbolFlags.Class || publicNamesIn(position.comparison.sides.before).has(symbol));
  const successor = types.after.aliasSymbol ?? instanceSymbolOf(types.after);
  return (
    Boolean(isNamed) &&
    position.flow === 'in' &&
    position.defining?.before !== types.before &&
    !position.comparison.correspondence.same(symbol, successor)
  );
}

/** One declared type was swapped for another that was there all along. */
function areUnrelatedNames(types: Types, position: TypePosition): boolean {
  const names = mapPair(types, (type) => type.aliasSymbol ?? instanceSymbolOf(type));
  if (!names.before || !names.after || isLibrarySymbol(names.before) || isLibrarySymbol(names.after))
    return false;
  return (
    position.defining?.before !== types.before &&
    !position.comparison.correspondence.sameOrRenamed(names.before, names.after)
  );
}

function relateInstances(types: Types, position: TypePosition): Notes | undefined {
  const { comparison } = position;
  const { sides, correspondence } = comparison;
  const { before, after } = mapPair(types, instanceSymbolOf);
  if (!before || !after || !isShared(before) || !isShared(after)) return undefined;
  const isNominalPair = isNominal(types.before) && isNominal(types.after);
  if (!(isNominalPair ? correspondence.sameOrRenamed(before, after) : correspondence.same(before, after)))
    return undefined;

  const symbols = { before, after };
  const byArguments = relateTypeArguments(
    symbols,
    onSides(position, types, typeArgumentsOf),
    position,
    'variance',
  );
  // Consumers cannot write the arguments of an unexported type, so they may have changed together with it.
  const mayCompensate = (): boolean =>
    !isLibrarySymbol(before) &&
    comparison.likeness.mayDiffer(symbols) &&
    !publicNamesIn(sides.before).has(before);
  if (!byArguments)
    return needsMoreArguments(symbols, position)
      ? useIfReached(comparison, symbols, position.flow)
      : undefined;
  if (!fits(byArguments) && mayCompensate()) return undefined;
  return [...useIfReached(comparison, symbols, position.flow), ...byArguments];
}

/** That is a break of the exported type itself, and its uses have nothing to add. */
function needsMoreArguments(symbols: Pair<ts.Symbol>, { comparison: { sides } }: TypePosition): boolean {
  const required = requiredCount(sides.after, typeParametersOf(sides.after, symbols.after));
  return (
    required > typeParametersOf(sides.before, symbols.before).length &&
    publicNamesIn(sides.before).has(symbols.before)
  );
}

function relateValues(types: Types, position: TypePosition): Notes | undefined {
  const { comparison } = position;
  const { before, after } = onSides(position, types, valueSymbolOf);
  if (
    !before ||
    !after ||
    position.defining?.before === types.before ||
    !comparison.correspondence.same(before, after)
  )
    return undefined;
  return useIfReached(comparison, { before, after }, 'value');
}

/** A subclass fits wherever its base does. */
function relateThroughBase(types: Types, position: TypePosition): Notes | undefined {
  const { sides, correspondence, exact } = position.comparison;
  const { source, target } = roles(position);
  const wanted = instanceSymbolOf(types[target]);
  if (!wanted || exact || position.defining?.before === types.before) return undefined;
  const ancestors = new Set(basesOf(sides[source], types[source]));
  for (const base of ancestors) {
    const { before, after } = byRole(position, instanceSymbolOf(base), wanted);
    if (correspondence.same(before, after)) {
      const notes = assign(base, types[target], position);
      return fits(notes) ? notes : differs(types, position);
    }
    for (const next of basesOf(sides[source], base)) ancestors.add(next);
  }
  return undefined;
}

function basesOf(side: ApiSide, type: ts.Type): readonly ts.Type[] {
  if (type.isIntersection()) return type.types;
  const symbol = instanceSymbolOf(type);
  const declared = symbol && side.checker.getDeclaredTypeOfSymbol(symbol);
  if (!symbol || !declared?.isClassOrInterface()) return [];
  const parameters = typeParametersOf(side, symbol);
  return side.checker
    .getBaseTypes(declared)
    .map((base) => instantiate(side.checker, base, parameters, typeArgumentsOf(side, type)));
}
