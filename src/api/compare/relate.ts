import { branchesOf, hidden } from '../../checker/internals/checker.js';
import { ts } from '../../syntax/ts.js';
import { type ApiSide, mapPair } from '../surface/side.js';
import { isLibrarySymbol } from '../surface/symbols.js';
import { relateThroughAliases } from './aliases.js';
import { isDeferred, relateDeferred, respelled, simplified } from './deferred.js';
import type { Allowance } from './effort.js';
import { declaredConstraint, inferFrom, relateTypeParameter } from './generics.js';
import { relateIntersections } from './intersections.js';
import { flattened, isConditional } from './kinds.js';
import { inBuilt } from './members.js';
import { FITS, fits, type Flow, mismatch, type Notes, UNKNOWN, withoutRepeats } from './note.js';
import { relateObjects } from './objects.js';
import {
  onSides,
  assign,
  byRole,
  type Comparison,
  type TypePosition,
  roles,
  type Types,
} from './position.js';
import { isPrimitive, relatePrimitives } from './primitives.js';
import { differs, printType } from './print.js';
import { relateUnions } from './unions.js';

const { TypeFlags } = ts;

/** How often a type that grows as it unfolds is followed into itself. */
const UNFOLDINGS = 5;
const LOOSE_UNFOLDINGS = 2;
/** It stands in the way of a stack overflow. Each level takes about 17 frames. */
const MOST_DEPTH = 120;

/** A step takes as long as this much of the checker's work does. */
const STEP_WORK = 4;

class TooComplex extends Error {}

/** The position of a declaration itself. Each starts afresh, so that no result rests on what another assumed. */
export function rootPosition(comparison: Comparison, flow: Flow): TypePosition {
  const walk = new Walk(comparison.effort.allowance());
  return {
    comparison,
    flow,
    loose: false,
    writable: false,
    scope: { counterparts: new Map(), inferred: new Map(), memo: new Map(), memoAssumes: new Map() },
    relate: (types, position) => walk.relate(types, position),
  };
}

/** Walks two types together, and stops where they lead back to themselves. */
class Walk {
  #open = new Set<string>();
  #unfoldings = new Map<object, number>();
  /** The open pairs that were met again, and taken to fit. */
  readonly #assumed = new Set<string>();
  /** The results that fit on the strength of such an assumption, oldest first. */
  readonly #provisional: { memo: Map<string, Notes>; key: string }[] = [];
  readonly #allowance: Allowance;
  #isInPart = false;

  constructor(allowance: Allowance) {
    this.#allowance = allowance;
  }

  /** Gives up on one member, parameter or result at a time, so that a complex one hides no break in the others. */
  relate(types: Types, position: TypePosition): Notes {
    const isWhole = this.#open.size === 0 && types === position.defining && !types.before.isUnion();
    if (this.#isInPart || isWhole) return this.#step(types, position);
    const [open, unfoldings] = [new Set(this.#open), new Map(this.#unfoldings)];
    const start = this.#provisional.length;
    this.#allowance.renew();
    this.#isInPart = true;
    try {
      return this.#step(types, position);
    } catch (error) {
      if (!(error instanceof TooComplex)) throw error;
      [this.#open, this.#unfoldings] = [open, unfoldings];
      for (const unsettled of this.#provisional.splice(start)) unsettled.memo.delete(unsettled.key);
      return mismatch('too-complex', position.flow);
    } finally {
      this.#isInPart = false;
    }
  }

  #step(written: Types, position: TypePosition): Notes {
    const isSpent = !this.#allowance.spend(STEP_WORK) || this.#open.size > MOST_DEPTH;
    if (this.#isInPart && isSpent) throw new TooComplex();
    if (position.flow === 'in' && isNoInfer(written.after) && !isNoInfer(written.before))
      return differs(written, position);
    const { sides } = position.comparison;
    const types = {
      before: simplified(sides.before, written.before),
      after: simplified(sides.after, written.after),
    };
    const settled = inferFrom(types, position) ?? relateExtremes(types, position);
    if (settled) return settled;
    if (areAlike(types, position)) return FITS;

    const key = `${hidden(types.before).id} ${hidden(types.after).id} ${position.flow} ${position.loose} ${position.writable}`;
    if (!this.#open.has(key)) return position.scope.memo.get(key) ?? this.#settle(key, types, position);
    this.#assumed.add(key);
    return FITS;
  }

  #settle(key: string, types: Types, position: TypePosition): Notes {
    const { memo } = position.scope;
    const start = this.#provisional.length;
    this.#open.add(key);
    const notes = withoutRepeats(this.#unfold(types, position));
    this.#open.delete(key);
    const isFitting = fits(notes);
    // The mismatch may only rule out a guess, and what rested on this pair must not hide it from the next.
    if (this.#assumed.delete(key) && !isFitting)
      for (const wrong of this.#provisional.splice(start)) wrong.memo.delete(wrong.key);
    if (isFitting && this.#assumed.size > 0) this.#provisional.push({ memo, key });
    memo.set(key, notes);
    return notes;
  }

  #unfold(types: Types, position: TypePosition): Notes {
    const identities = mapPair(types, (type, side) =>
      canGrow(type) ? position.comparison.sides[side].checker.getRecursionIdentity(type) : undefined,
    );
    const [before, after] = [identities.before ?? identities.after, identities.after ?? identities.before];
    if (!before || !after) return relateByKind(types, position);
    const depths = [this.#unfoldings.get(before) ?? 0, this.#unfoldings.get(after) ?? 0] as const;
    if (Math.min(...depths) >= (position.loose ? LOOSE_UNFOLDINGS : UNFOLDINGS) && !nestsAsWritten(types))
      return FITS;
    if (Math.min(...depths) >= 4 * UNFOLDINGS) return FITS;
    this.#unfoldings.set(before, depths[0] + 1).set(after, depths[1] + 1);
    const notes = relateByKind(types, position);
    this.#unfoldings.set(before, depths[0]).set(after, depths[1]);
    return notes;
  }
}

function areAlike(types: Types, position: TypePosition): boolean {
  const continues = (parameters: Types): boolean =>
    !position.scope.inferred.has(parameters.after.symbol) && fits(relateTypeParameter(parameters, position));
  return position.comparison.likeness.conditionsOf(types)?.every(continues) ?? false;
}

function canGrow(type: ts.Type): boolean {
  return (type.flags & (TypeFlags.Object | TypeFlags.Conditional | TypeFlags.IndexedAccess)) !== 0;
}

/** `A[][][]` and `Exclude<Exclude<K, A>, B>` nest as they are written, and end. */
function nestsAsWritten({ before, after }: Types): boolean {
  const isReference = (type: ts.Type): boolean =>
    ((type as ts.ObjectType).objectFlags & ts.ObjectFlags.Reference) !== 0;
  const isExclusion = ({ aliasSymbol }: ts.Type): boolean =>
    aliasSymbol?.name === 'Exclude' && isLibrarySymbol(aliasSymbol);
  if (isExclusion(before) || isExclusion(after)) return true;
  return isReference(before) && isReference(after) && before.symbol?.name === after.symbol?.name;
}

function isNoInfer(type: ts.Type): boolean {
  return (
    (type.flags & TypeFlags.Substitution) !== 0 &&
    ((type as ts.SubstitutionType).constraint.flags & TypeFlags.Unknown) !== 0
  );
}

function isError(type: ts.Type): boolean {
  return (type.flags & TypeFlags.Any) !== 0 && hidden(type).intrinsicName === 'error';
}

/** A name that does not resolve is compared as written. An expression that does not compile has no known type. */
function relateErrors(types: Types, position: TypePosition): Notes {
  if (Object.values(types).some((type: ts.Type) => isError(type) && !type.aliasSymbol)) return UNKNOWN;
  if (isError(types.before) && !isError(types.after)) return UNKNOWN;
  const { before, after } = onSides(position, types, printType);
  return before === after ? FITS : differs(types, position);
}

/** Settles `any`, `unknown`, `never` and `void`. */
function relateExtremes(types: Types, position: TypePosition): Notes | undefined {
  const { before, after } = types;
  if (isError(before) || isError(after)) return relateErrors(types, position);
  const extremes = TypeFlags.Any | TypeFlags.Unknown | TypeFlags.Never | TypeFlags.Void;
  if (!((before.flags | after.flags) & extremes)) return undefined;
  if (before.flags === after.flags) return FITS;
  if (position.comparison.exact) return differs(types, position);
  const [source, target] = [types[roles(position).source], types[roles(position).target]];
  if (position.flow === 'out') {
    // A consumer can do anything with an `any`, and nothing with a `void` but forget to await it.
    if (before.flags & TypeFlags.Any && !position.loose) return differs(types, position);
    if (after.flags & TypeFlags.Any && !(before.flags & TypeFlags.Never)) return FITS;
    if (before.flags & TypeFlags.Void) return after.getProperty('then') ? differs(types, position) : FITS;
  }
  if (losesContext(types, position)) return differs(types, position);
  if (source.flags & TypeFlags.Never || target.flags & (TypeFlags.Any | TypeFlags.Unknown)) return FITS;
  return source.flags & (TypeFlags.Any | TypeFlags.Unknown) ? relateTop(types, position) : undefined;
}

/** Where a callback's type gives way to `any` or `unknown`, its parameters are implicitly `any`. */
function losesContext({ before, after }: Types, { flow, loose }: TypePosition): boolean {
  if (flow === 'out' || loose || !(after.flags & (TypeFlags.Any | TypeFlags.Unknown))) return false;
  return before
    .getNonNullableType()
    .getCallSignatures()
    .some(({ parameters }) => parameters.length > 0);
}

/** Only `{} | null | undefined` takes every value. */
function relateTop(types: Types, position: TypePosition): Notes {
  const { target } = roles(position);
  const { checker } = position.comparison.sides[target];
  return checker.isTypeAssignableTo(checker.getUnknownType(), types[target])
    ? FITS
    : differs(types, position);
}

function relateByKind(types: Types, position: TypePosition): Notes {
  return relateThroughAliases(types, position, () => relateContents(types, position));
}

function relateContents(types: Types, position: TypePosition): Notes {
  const [source, target] = [types[roles(position).source], types[roles(position).target]];

  if (source.isUnion()) return relateUnions(types, position);
  const direct = relateOne(types, source, target, position);
  if (fits(direct)) return direct;
  const plainer = onSides(position, types, respelled);
  const isPlainer = plainer.before !== types.before || plainer.after !== types.after;
  const byMeaning = isPlainer ? position.relate(plainer, position) : direct;
  if (fits(byMeaning)) return byMeaning;
  // A type variable can stand wherever its constraint can.
  const constraint = constraintOf(source, position);
  const byConstraint =
    constraint && constraint !== source ? relateConstraint(constraint, target, position) : undefined;
  return byConstraint && fits(byConstraint) ? byConstraint : direct;
}

function relateConstraint(constraint: ts.Type, target: ts.Type, position: TypePosition): Notes {
  // To meet the same conditional type again would count as its unfolding, and `keyof T` would come to fit any.
  return isConditional(target) && flattened(constraint).every(isPrimitive)
    ? relateDeferred(byRole(position, constraint, target), position)
    : assign(constraint, target, position);
}

function relateOne(types: Types, source: ts.Type, target: ts.Type, position: TypePosition): Notes {
  if (target.isUnion()) return relateUnions(types, position);
  if (source.isIntersection() || target.isIntersection())
    return inBuilt(types, position, relateIntersections(types, position));
  const { sides } = position.comparison;
  if (isDeferred(sides.before, types.before) || isDeferred(sides.after, types.after))
    return relateDeferred(types, position);
  if ((source.flags | target.flags) & TypeFlags.TypeParameter) return relateTypeParameter(types, position);
  return isPrimitive(target) || target.flags & TypeFlags.Never
    ? relatePrimitives(types, position)
    : relateObjects(types, position);
}

function constraintOf(source: ts.Type, position: TypePosition): ts.Type | undefined {
  if (!(source.flags & (TypeFlags.InstantiableNonPrimitive | TypeFlags.Index)) || position.comparison.exact)
    return undefined;
  const side = position.comparison.sides[roles(position).source];
  if (source.flags & TypeFlags.TypeParameter) return declaredConstraint(side, source);
  return nestsConditions(side, source) ? undefined : side.checker.getBaseConstraintOfType(source);
}

/** The checker can take seconds over the constraint of such a type, in one call. Its branches are compared instead. */
function nestsConditions(side: ApiSide, type: ts.Type): boolean {
  if (type.flags & TypeFlags.IndexedAccess) return isConditional((type as ts.IndexedAccessType).objectType);
  const operands = isConditional(type) ? [type.checkType, ...branchesOf(side.checker, type)] : [];
  return operands.flatMap(flattened).some(isConditional);
}
