import { hidden } from '../../checker/internals/checker.js';
import { remember } from '../../support/memo.js';
import { ts } from '../../syntax/ts.js';
import { mapPair } from '../surface/side.js';
import { firstDeclarationOf } from '../surface/symbols.js';
import { flattened } from './kinds.js';
import { isList } from './lists.js';
import { relateStructure } from './members.js';
import { at, FITS, firstFit, fits, mismatch, type Notes } from './note.js';
import { assign, byRole, type TypePosition, roles, type Types, useIfReached } from './position.js';
import { isEnumMember, literalKey } from './primitives.js';
import { differs, printType } from './print.js';

const { TypeFlags } = ts;

/** The alias or enum that a union is, if any. */
function nameOfUnion(type: ts.Type): ts.Symbol | undefined {
  if (!type.isUnion() || type.aliasTypeArguments?.length) return undefined;
  return type.flags & TypeFlags.EnumLiteral ? type.symbol : type.aliasSymbol;
}

/** The members as they were written, so that `Format | undefined` still shows `Format`. */
function asWritten(type: ts.Type): readonly ts.Type[] {
  const { origin } = hidden(type);
  if (origin?.isUnion()) return origin.types;
  return type.flags & TypeFlags.EnumLiteral ? [type] : flattened(type);
}

/** Each member that can flow must fit a member on the other side. */
export function relateUnions(types: Types, position: TypePosition): Notes {
  const { source, target } = roles(position);
  const written = mapPair(types, asWritten);
  const targets = flattened(types[target]);
  const targetKeys = new Set(targets.map(literalKey));
  const sources = flattened(types[source]);

  const relateMember = (member: ts.Type): Notes => {
    const key = literalKey(member);
    if (key !== undefined && targetKeys.has(key)) return FITS;
    const ranked = byLikeness(member, sources.indexOf(member), targets, position);
    const fitting = firstFit(ranked.all, (candidate) => inVariant(member, candidate, types, position));
    if (fitting) return fitting;
    const split = relateByTag(member, targets, position);
    if (split) return split;
    const isOnlyChoice =
      ranked.twin &&
      !sources.some((other) => other !== member && fits(assign(other, ranked.twin as ts.Type, position)));
    return ranked.twin && isOnlyChoice
      ? inVariant(member, ranked.twin, types, position)
      : unmatched(member, types, position);
  };

  const notes = written[source].flatMap((part) => {
    const name = nameOfUnion(part);
    const same =
      name &&
      written[target].find((other) => isSameName(byRole(position, name, nameOfUnion(other)), position));
    if (!name || !same) return flattened(part).flatMap(relateMember);
    return useIfReached(
      position.comparison,
      byRole(position, name, nameOfUnion(same) ?? name),
      position.flow,
    );
  });
  // Where nothing fits, the type was replaced, and its members are beside the point.
  const lost = notes.filter((note) => note.is === 'mismatch' && note.variant && note.steps.length === 0);
  return lost.length === sources.length ? differs(types, position) : notes;
}

function isSameName(names: { before?: ts.Symbol; after?: ts.Symbol }, { comparison }: TypePosition): boolean {
  return comparison.correspondence.same(names.before, names.after);
}

function inVariant(member: ts.Type, candidate: ts.Type, types: Types, position: TypePosition): Notes {
  const notes = assign(member, candidate, position);
  return types.before.isUnion()
    ? at({ kind: 'variant', type: byRole(position, member, candidate).before }, notes)
    : notes;
}

/** Whether a new member is one more value like the old ones. A pattern is one more case of a union of texts. */
function addsValue(member: ts.Type, union: ts.Type): boolean {
  const kinds = TypeFlags.StringLiteral | TypeFlags.NumberLiteral | TypeFlags.BigIntLiteral;
  const kind = member.flags & TypeFlags.TemplateLiteral ? TypeFlags.StringLiteral : member.flags & kinds;
  return flattened(union).some(({ flags }) => flags & kind);
}

/** Whether a new variant has its own tag and all that the old ones share. Of two, `else` reads the other unasked. */
function addsTag(member: ts.Type, union: ts.Type, position: TypePosition): boolean {
  const { before, after } = position.comparison.sides;
  const oldTags = flattened(union).map((variant) => discriminants(variant, before.checker));
  const [tag] =
    [...discriminants(member, after.checker)].find(([name, key]) =>
      oldTags.every((old) => (old.get(name) ?? key) !== key),
    ) ?? [];
  const keeps = (shared: ts.Symbol): boolean => {
    const own = member.getProperty(shared.name);
    return (
      !!own &&
      fits(assign(after.checker.getTypeOfSymbol(own), before.checker.getTypeOfSymbol(shared), position))
    );
  };
  return (
    oldTags.length > 2 &&
    tag !== undefined &&
    union.getProperties().every((shared) => shared.name === tag || keeps(shared))
  );
}

function unmatched(member: ts.Type, types: Types, position: TypePosition): Notes {
  const { flow, comparison } = position;
  const onlyAddsCase =
    flow === 'out' && (addsValue(member, types.before) || addsTag(member, types.before, position));
  return mismatch(flow === 'out' ? 'variant-added' : 'variant-removed', flow, {
    types,
    variant: member,
    audience: onlyAddsCase ? 'switches' : 'everyone',
    forms: () => {
      // A name, or `keyof`, would hide the very member that this is about.
      const expanded = mapPair(types, (type, side) =>
        printType(comparison.sides[side], type, type.isUnion()),
      );
      const spelled = (type: ts.Type, side: keyof Types): string =>
        flattened(type)
          .map((part) => printType(comparison.sides[side], part))
          .join(' | ');
      const forms = expanded.before === expanded.after ? mapPair(types, spelled) : expanded;
      return { ...forms, variant: printType(comparison.sides[roles(position).source], member) };
    },
  });
}

/** The literal-typed properties that tell the members of a union apart. */
export function discriminants(type: ts.Type, checker: ts.TypeChecker): ReadonlyMap<string, string> {
  return remember(discriminantsOf, type, () => findDiscriminants(type, checker));
}

const discriminantsOf = new WeakMap<ts.Type, Map<string, string>>();

function findDiscriminants(type: ts.Type, checker: ts.TypeChecker): Map<string, string> {
  const found = new Map<string, string>();
  if (!(type.flags & (TypeFlags.Object | TypeFlags.Intersection)) || isList(checker, type)) return found;
  for (const property of type.getProperties()) {
    if (property.flags & ts.SymbolFlags.Method) continue;
    const value = checker.getTypeOfSymbol(property);
    const key = tagKey(value);
    if (key !== undefined && value.flags & TypeFlags.Literal) found.set(property.name, key);
  }
  return found;
}

/** `{ kind: 'a' | 'b' }` fits `{ kind: 'a' } | { kind: 'b' }`, one value of the tag at a time. */
function relateByTag(
  member: ts.Type,
  candidates: readonly ts.Type[],
  position: TypePosition,
): Notes | undefined {
  const { sides } = position.comparison;
  const { source, target } = roles(position);
  if (!(member.flags & (TypeFlags.Object | TypeFlags.Intersection)) || candidates.length < 2)
    return undefined;
  const tags = candidates.map((candidate) => discriminants(candidate, sides[target].checker));
  const tag = member.getProperties().find(({ name }) => tags.filter((found) => found.has(name)).length > 1);
  const values = tag && sides[source].checker.getTypeOfSymbol(tag);
  if (!tag || !values?.isUnion()) return undefined;
  const isOther = ({ name }: ts.Symbol): boolean => name !== tag.name;
  const parts = values.types.map((value) =>
    firstFit(
      candidates.filter(
        (_, index) => tags[index]?.has(tag.name) && tags[index].get(tag.name) === tagKey(value),
      ),
      (candidate) =>
        relateStructure(byRole(position, member, candidate), position, { before: isOther, after: isOther }),
    ),
  );
  return parts.every((notes) => notes !== undefined) ? parts.flat() : undefined;
}

function tagKey(value: ts.Type): string | undefined {
  return isEnumMember(value) ? value.symbol.name : literalKey(value);
}

function declaredName(type: ts.Type): string | undefined {
  const symbol = type.aliasSymbol ?? type.symbol;
  return firstDeclarationOf(symbol) && !symbol.name.startsWith('__') ? symbol.name : undefined;
}

/** The candidates in the order to try them, and the one that is plainly this member's other version. */
function byLikeness(
  member: ts.Type,
  index: number,
  candidates: readonly ts.Type[],
  position: TypePosition,
): { all: Iterable<ts.Type>; twin?: ts.Type } {
  const { sides } = position.comparison;
  const { source, target } = roles(position);
  const structured = TypeFlags.Object | TypeFlags.Intersection | TypeFlags.Conditional;
  // A new type parameter would take any member, so it comes last.
  const all = candidates.toSorted((a, b) => Number(a.isTypeParameter()) - Number(b.isTypeParameter()));
  if (!(member.flags & structured)) return { all };

  const alike = candidates.filter(({ flags }) => flags & structured);
  const name = declaredName(member);
  const named = name === undefined ? [] : alike.filter((candidate) => declaredName(candidate) === name);
  if (named.length > 0)
    return { all: new Set([...named, ...all]), twin: named.length === 1 ? named[0] : undefined };

  const tags = [...discriminants(member, sides[source].checker)];
  const tagged = alike.filter((candidate) => {
    const other =
      tags.length > 0 ? discriminants(candidate, sides[target].checker) : new Map<string, string>();
    return tags.every(([property, key]) => (other.get(property) ?? key) === key);
  });
  const inSamePlace = tagged.filter((candidate) => candidate === candidates[index]);
  const isUnnamedPair =
    name === undefined && tagged[0] !== undefined && declaredName(tagged[0]) === undefined;
  const names = mapPair(byRole(position, member, tagged[0]), (type) => type?.aliasSymbol ?? type?.symbol);
  const isRenamed = position.comparison.correspondence.sameOrRenamed(names.before, names.after);
  return {
    all: new Set([...inSamePlace, ...tagged, ...all]),
    twin: tagged.length === 1 && (isUnnamedPair || isRenamed || tags.length > 0) ? tagged[0] : undefined,
  };
}
