import { isPlaceholderKey } from '../../checker/js/placeholders.js';
import { ts } from '../../syntax/ts.js';
import { mapPair, type Pair } from '../surface/side.js';
import { firstDeclarationOf, isUnreleased } from '../surface/symbols.js';
import { relateCallables } from './callables.js';
import { relateIndexes } from './indexes.js';
import { isOptional, isSymbolKeyed, requiredOf, visibilityOf } from './member-traits.js';
import { at, FITS, fits, type Notes, within } from './note.js';
import { onSides, assign, type TypePosition, roles, type Types } from './position.js';
import { differs } from './print.js';
import { propertyMismatch, relateProperties, stepInto } from './properties.js';

const { SignatureKind, TypeFlags } = ts;

type Filter = (member: ts.Symbol) => boolean;

/** Each member of one side with its counterpart, or alone. */
export function pairMembers(
  members: Pair<readonly ts.Symbol[]>,
  position: TypePosition,
): Partial<Pair<ts.Symbol>>[] {
  const { correspondence } = position.comparison;
  const unpaired = new Map(members.after.map((member) => [member.escapedName, member]));
  const keyed = members.after.filter(isSymbolKeyed);
  const byKey = (before: ts.Symbol, allowingRenames: boolean): ts.Symbol | undefined =>
    keyed.find(
      (after) => unpaired.has(after.escapedName) && correspondence.sameKey(before, after, allowingRenames),
    );
  const pairs = members.before.map((before) => {
    const after = isSymbolKeyed(before)
      ? (byKey(before, false) ?? byKey(before, true))
      : unpaired.get(before.escapedName);
    if (after) unpaired.delete(after.escapedName);
    return { before, after };
  });
  return [...pairs, ...Array.from(unpaired.values(), (after) => ({ after }))];
}

function isVisible(member: ts.Symbol | undefined): member is ts.Symbol {
  return (
    member !== undefined && visibilityOf(member) === 'public' && !(member.flags & ts.SymbolFlags.Prototype)
  );
}

/** Compares two types by their members. `counts` limits which members of the target side are demanded. */
export function relateStructure(written: Types, position: TypePosition, counts?: Pair<Filter>): Notes {
  const types = onSides(position, written, ({ checker }, type) => checker.getApparentType(type));
  const { source, target } = roles(position);
  const members = mapPair(types, (type) => type.getProperties());
  const pairs = pairMembers(members, position);
  const sharesNone = members[source].length > 0 && !pairs.some(({ before, after }) => before && after);
  const isRefused =
    (position.loose && sharesNone) || (isCallable(types[source]) && members[source].length === 0);
  if (isRefused && isWeak(types[target])) return differs(written, position);
  if (isCallable(types[source]) && types[target].symbol?.name === 'Function') return FITS;

  const notes = [
    ...relateCallables(types, SignatureKind.Call, position),
    ...relateCallables(types, SignatureKind.Construct, position),
  ];
  for (const pair of pairs) {
    const isCounted =
      !counts || (pair.before && counts.before(pair.before)) || (pair.after && counts.after(pair.after));
    if (isCounted) notes.push(...relateMember(pair, types, position));
    if (position.loose && !fits(notes)) return notes;
  }
  return inBuilt(types, position, [...notes, ...relateIndexes(types, position, counts !== undefined)]);
}

/** Consumers pass on an object of more required members as they got it, if the package hands one out. */
export const MOST_BUILT_MEMBERS = 6;

/** Records that the notes were found in a large object that consumers supply, if they were. */
export function inBuilt({ before }: Types, { flow }: TypePosition, notes: Notes): Notes {
  const required = flow === 'in' && notes.length > 0 ? requiredOf(before) : [];
  if (required.length <= MOST_BUILT_MEMBERS) return notes;
  return notes.map((note) => ({ ...note, builds: [required, ...(note.builds ?? [])] }));
}

function isCallable(type: ts.Type): boolean {
  return type.getCallSignatures().length + type.getConstructSignatures().length > 0;
}

/** A type whose properties are all optional takes only values that share one. */
function isWeak(type: ts.Type): boolean {
  const members = type.getProperties();
  return members.length > 0 && members.every(isOptional) && !type.getStringIndexType() && !isCallable(type);
}

function relateMember(
  { before, after }: Partial<Pair<ts.Symbol>>,
  owners: Types,
  position: TypePosition,
): Notes {
  if (before && (!isVisible(before) || isUnreleased(before))) return FITS;
  if (before && after) return relateProperties({ before, after }, position);
  const declaration = (before ?? after)?.valueDeclaration;
  if (declaration && isPlaceholderKey(declaration)) return FITS;
  if (before) return relateRemoved(before, owners, position);
  return isVisible(after) ? relateAdded(after, owners, position) : FITS;
}

function indexTypeFor(owner: ts.Type, member: ts.Symbol): ts.Type | undefined {
  if (isSymbolKeyed(member)) return undefined;
  return (/^\d+$/.test(member.name) ? owner.getNumberIndexType() : undefined) ?? owner.getStringIndexType();
}

function relateRemoved(before: ts.Symbol, owners: Types, position: TypePosition): Notes {
  const { sides } = position.comparison;
  const type = sides.before.checker.getTypeOfSymbol(before);
  // Every object has `toString`, and every function `name`.
  const inherited = isSymbolKeyed(before)
    ? undefined
    : sides.after.checker.getPropertyOfType(owners.after, before.name);
  if (inherited && position.flow === 'out') return relateProperties({ before, after: inherited }, position);
  if (position.flow === 'out')
    return position.loose && isOptional(before) ? FITS : removal(before, type, position);
  const indexed = indexTypeFor(owners.after, before);
  if (indexed)
    return within(
      { before: firstDeclarationOf(before) },
      at(stepInto(before), assign(type, indexed, position)),
    );
  const takesAnything =
    owners.after.getProperties().length === 0 && position.defining?.after !== owners.after;
  return position.loose || takesAnything ? FITS : removal(before, type, position);
}

function removal(before: ts.Symbol, type: ts.Type, position: TypePosition): Notes {
  // `a?: never` says that there is no such property, and the compiler adds it to the members of an inferred union.
  if (isOptional(before) && type.flags & TypeFlags.Undefined && position.flow === 'in') return FITS;
  return propertyMismatch('removed', { before }, position);
}

function relateAdded(after: ts.Symbol, owners: Types, position: TypePosition): Notes {
  if (position.flow === 'out') return FITS;
  const { sides } = position.comparison;
  const inherited = isSymbolKeyed(after)
    ? undefined
    : sides.before.checker.getPropertyOfType(owners.before, after.name);
  if (inherited) return relateProperties({ before: inherited, after }, position);
  if (!isOptional(after))
    return isStripped(after, position) ? FITS : propertyMismatch('required-added', { after }, position);
  const indexed = position.loose ? undefined : indexTypeFor(owners.before, after);
  const notes =
    indexed && !(indexed.flags & TypeFlags.Any)
      ? assign(indexed, sides.after.checker.getTypeOfSymbol(after), position)
      : FITS;
  return within({ after: firstDeclarationOf(after) }, at({ ...stepInto(after), symbol: undefined }, notes));
}

/** A new `@internal` member is left out of the published declarations. */
export function isStripped(member: ts.Symbol, { comparison: { sides } }: TypePosition): boolean {
  const { codebase, entryPaths } = sides.before;
  return (
    codebase.resolver.tsconfigs.governing(entryPaths[0] ?? '').options.stripInternal === true &&
    isUnreleased(member)
  );
}
