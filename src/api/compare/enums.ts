import { ts } from '../../syntax/ts.js';
import { mapPair, type Pair } from '../surface/side.js';
import { firstDeclarationOf, isUnreleased } from '../surface/symbols.js';
import { pairMembers } from './members.js';
import { at, FITS, mismatch, type Notes, within } from './note.js';
import type { TypePosition } from './position.js';
import { relateEnumValues } from './primitives.js';

function membersOf(symbol: ts.Symbol): ts.Symbol[] {
  return [...(symbol.exports?.values() ?? [])].filter(({ flags }) => flags & ts.SymbolFlags.EnumMember);
}

/** Consumers name the members of an enum's value, and supply or receive those of its type. */
export function relateEnums(symbols: Pair<ts.Symbol>, asValue: boolean, position: TypePosition): Notes {
  const { flow } = position;
  const members = pairMembers(mapPair(symbols, membersOf), position).flatMap(({ before, after }) => {
    const step = { kind: 'member', name: (before ?? after)?.name ?? '' } as const;
    const declarations = mapPair({ before, after }, firstDeclarationOf);
    if (before && isUnreleased(before)) return FITS;
    if (before && after) return at(step, relateEnumValues({ before, after }, position));
    if (before)
      return asValue || flow === 'in' ? within(declarations, at(step, mismatch('removed', flow))) : FITS;
    return !asValue && flow === 'out'
      ? within(declarations, at(step, mismatch('variant-added', flow, { audience: 'switches' })))
      : FITS;
  });
  const madeConst = asValue && symbols.after.flags & ~symbols.before.flags & ts.SymbolFlags.ConstEnum;
  return madeConst ? [...mismatch('made-const', flow), ...members] : members;
}
