import { ts } from '../../syntax/ts.js';
import { mapPair, type Pair } from '../surface/side.js';
import { publicNamesIn } from '../surface/surface.js';
import { isLibrarySymbol, isSealed, ownerOf } from '../surface/symbols.js';
import { relateStructure } from './members.js';
import { fits, type Notes } from './note.js';
import { instanceSymbolOf } from './kinds.js';
import type { TypePosition, Types } from './position.js';

/** The bases of two interfaces, if they are the same ones and each is compared in its own right. */
function sharedBases(
  symbols: Pair<ts.Symbol>,
  { comparison: { sides, correspondence } }: TypePosition,
): Types[] | undefined {
  const bases = mapPair(
    symbols,
    (symbol, side) => sides[side].checker.getDeclaredTypeOfSymbol(symbol).getBaseTypes() ?? [],
  );
  const pairs = bases.before.map((before, index) => ({ before, after: bases.after[index] ?? before }));
  const isShared = (pair: Types): boolean => {
    const { before, after } = mapPair(pair, instanceSymbolOf);
    if (
      !before ||
      before.flags & ts.SymbolFlags.Class ||
      isSealed(before) ||
      !correspondence.same(before, after)
    )
      return false;
    return isLibrarySymbol(before) || publicNamesIn(sides.before).has(before);
  };
  return pairs.length > 0 && bases.before.length === bases.after.length && pairs.every(isShared)
    ? pairs
    : undefined;
}

/** Inherited members are left to the base, so that a large family of interfaces does not compare them again and again. */
export function relateInterfaces(symbols: Pair<ts.Symbol>, types: Types, position: TypePosition): Notes {
  const inherited = sharedBases(symbols, position)?.flatMap((bases) => position.relate(bases, position));
  if (!inherited || !fits(inherited)) return relateStructure(types, position);
  const { sides } = position.comparison;
  const isOwn = mapPair(symbols, (symbol, side) => (member: ts.Symbol): boolean => {
    const { checker } = sides[side];
    return checker.getRootSymbols(member).some((root) => ownerOf(checker, root) === symbol);
  });
  return [...inherited, ...relateStructure(types, position, isOwn)];
}
