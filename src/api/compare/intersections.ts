import { ts } from '../../syntax/ts.js';
import type { ApiSide } from '../surface/side.js';
import { isLibrarySymbol } from '../surface/symbols.js';
import { isList } from './lists.js';
import { isGenericMapped } from './mappings.js';
import { isNominal } from './member-traits.js';
import { relateStructure } from './members.js';
import { FITS, firstFit, fits, type Notes } from './note.js';
import { instanceSymbolOf } from './kinds.js';
import { assign, byRole, type TypePosition, roles, type Types } from './position.js';
import { asWhole, differs } from './print.js';

function partsOf(type: ts.Type): readonly ts.Type[] {
  return type.isIntersection() ? type.types : [type];
}

/** Whether a part is no more than its members, so that they can be pooled with those of other parts. */
function isPlain(side: ApiSide, part: ts.Type): boolean {
  if (!(part.flags & ts.TypeFlags.Object) || isGenericMapped(side, part) || isList(side.checker, part))
    return false;
  const isLibraryInterface =
    isLibrarySymbol(part.symbol) &&
    (part.symbol.flags & (ts.SymbolFlags.Interface | ts.SymbolFlags.Class)) !== 0;
  return !isLibraryInterface && !isNominal(part);
}

/** At least one of the types is an intersection. */
export function relateIntersections(types: Types, position: TypePosition): Notes {
  const { sides } = position.comparison;
  const { source, target } = roles(position);
  const [sources, targets] = [partsOf(types[source]), partsOf(types[target])];
  const fitOf = (part: ts.Type, index: number): Notes | undefined =>
    firstFit(new Set([...sources.slice(index, index + 1), ...sources]), (candidate) =>
      assign(candidate, part, position),
    );

  if (sources.length === targets.length) {
    const partwise = targets.map(fitOf);
    if (partwise.every((notes) => notes !== undefined)) return partwise.flat();
  }
  const hasMembers = sources.some(({ flags }) => flags & ts.TypeFlags.Object);
  const isKept = (part: ts.Type): boolean =>
    sources.some((candidate) => areVersions(candidate, part, position));
  // A named part that both sides have is compared as itself.
  const plain = targets.filter((part) => hasMembers && isPlain(sides[target], part) && !isKept(part));
  const others = targets.filter((part) => !plain.includes(part)).map(fitOf);
  const isObjectTarget =
    targets.length === 1 && (types[target].flags & ts.TypeFlags.Object) !== 0 && !isNominal(types[target]);
  if (!others.every((notes) => notes !== undefined)) {
    const pooled =
      isObjectTarget && !isGenericMapped(sides[target], types[target])
        ? relateStructure(types, { ...position, loose: true })
        : undefined;
    if (pooled && fits(pooled)) return pooled;
    const inOrder =
      sources.length === targets.length && sources.length > 1
        ? targets.flatMap((part, index) => assign(sources[index] ?? part, part, position))
        : FITS;
    return fits(inOrder) ? differs(types, position) : asWhole(inOrder, types, position);
  }
  const isNamedOnBothSides = (part: ts.Type): boolean =>
    targets.some((other) => areVersions(part, other, position));
  const isPooled = (side: keyof Types) => (member: ts.Symbol) =>
    partsOf(types[side]).some(
      (part) =>
        (side === target ? plain.includes(part) : isPlain(sides[side], part) && !isNamedOnBothSides(part)) &&
        part.getProperties().some(({ escapedName }) => escapedName === member.escapedName),
    );
  // Consumers wrote the members of a literal part in literals of their own, where they would now be in excess.
  const mayLoseMembers =
    position.flow === 'in' &&
    targets.every(({ flags }) => flags & ts.TypeFlags.Object) &&
    sources.some((part) => !part.aliasSymbol && part.symbol?.flags & ts.SymbolFlags.TypeLiteral);
  const members =
    plain.length > 0 || mayLoseMembers
      ? relateStructure(types, position, { before: isPooled('before'), after: isPooled('after') })
      : FITS;
  // A brand is no property that anyone could add.
  const isBranded = targets.some((part) => !(part.flags & (ts.TypeFlags.Object | ts.TypeFlags.Instantiable)));
  return isBranded && !fits(members) ? differs(types, position) : [...others.flat(), ...members];
}

function areVersions(source: ts.Type, target: ts.Type, position: TypePosition): boolean {
  const { before, after } = byRole(position, instanceSymbolOf(source), instanceSymbolOf(target));
  return position.comparison.correspondence.same(before, after);
}
