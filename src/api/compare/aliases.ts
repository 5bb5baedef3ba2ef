import { ts } from '../../syntax/ts.js';
import { mapPair, type Pair, type ApiSide } from '../surface/side.js';
import { firstDeclarationOf, isTopLevel } from '../surface/symbols.js';
import { relateTypeArguments, typeParametersOf } from './arguments.js';
import { isDeferred } from './deferred.js';
import { fits, type Notes, within } from './note.js';
import { type TypePosition, type Types, useIfReached } from './position.js';

function sharedAlias(types: Types, position: TypePosition): Pair<ts.Symbol> | undefined {
  const { before, after } = mapPair(types, ({ aliasSymbol }) => aliasSymbol);
  const declaration = firstDeclarationOf(before);
  const isBeingDefined =
    position.defining?.before === types.before && position.defining.after === types.after;
  if (!before || !after || !declaration || !isTopLevel(declaration) || isBeingDefined) return undefined;
  return position.comparison.correspondence.same(before, after) ? { before, after } : undefined;
}

function isStillGeneric(side: ApiSide, type: ts.Type): boolean {
  return type.isUnionOrIntersection()
    ? type.types.some((part) => isStillGeneric(side, part))
    : isDeferred(side, type);
}

/** Whether an argument can differ in a way that fits in both directions, with no declaration to show for it. */
function isWrittenOut(type: ts.Type): boolean {
  if (type.aliasSymbol) return false;
  if (type.isUnionOrIntersection()) return type.types.some(isWrittenOut);
  return (type.symbol?.flags & (ts.SymbolFlags.TypeLiteral | ts.SymbolFlags.ObjectLiteral)) !== 0;
}

function mayHideDifference({ before, after }: Pair<readonly ts.Type[]>): boolean {
  return before.some(
    (type, index) => isWrittenOut(type) || (type.flags ^ (after[index] ?? type).flags) & ts.TypeFlags.Any,
  );
}

/** Two uses of one alias need no look inside it, unless their arguments can make it come out differently. */
export function relateThroughAliases(types: Types, position: TypePosition, lookInside: () => Notes): Notes {
  const symbols = sharedAlias(types, position);
  if (!symbols) return lookInside();
  const { comparison } = position;
  const given = mapPair(types, (type) => type.aliasTypeArguments ?? []);
  const equality = relateTypeArguments(symbols, given, position, 'equal');
  // The compiler does not list the arguments that are left to their defaults, which may have changed.
  const hasDefaults = typeParametersOf(comparison.sides.before, symbols.before).length > given.before.length;
  const mayDiffer = mayHideDifference(given) || (hasDefaults && comparison.likeness.mayDiffer(symbols));
  if (equality?.length === 0 && !mayDiffer) return useIfReached(comparison, symbols, position.flow);
  // `Required<T>` breaks when `T` gains an optional property, which is no break of `T`. So a result that is known is compared.
  if (equality && fits(equality) && isStillGeneric(comparison.sides.before, types.before)) {
    return [
      ...useIfReached(comparison, symbols, position.flow),
      ...(relateTypeArguments(symbols, given, position, 'variance') ?? []),
    ];
  }
  const notes = lookInside();
  return equality && !fits(equality) ? notes : within(mapPair(symbols, firstDeclarationOf), notes);
}
