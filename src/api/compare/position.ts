import { workOf } from '../../checker/internals/checker.js';
import type { Impact } from '../../project/impact.js';
import type { ts } from '../../syntax/ts.js';
import { Correspondence } from '../surface/correspondence.js';
import { Likeness } from '../surface/likeness.js';
import { type ApiSide, mapPair, type Pair } from '../surface/side.js';
import { Effort } from './effort.js';
import { type Aspect, FITS, type Flow, flipped, type Notes, use } from './note.js';

/** What stays the same throughout the comparison of two versions of an API. */
export interface Comparison {
  readonly sides: Pair<ApiSide>;
  readonly correspondence: Correspondence;
  readonly likeness: Likeness;
  readonly impact: Impact;
  readonly effort: Effort;
  /** Tell apart even what no consumer could: `any` from `unknown`, and `void` from a value. */
  readonly exact: boolean;
}

/** In units of the checker's work. The shared part is about two seconds' worth. */
const WORK = { each: 6000, shared: 400_000 };

export function comparisonOf(impact: Impact, sides: Pair<ApiSide>, exact: boolean = false): Comparison {
  // Only a checker that has answered nothing else does the same work each time.
  const effort = new Effort(WORK.each, WORK.shared, () => (exact ? 0 : workOf(sides.after.checker)));
  return { ...between(sides, impact), impact, effort, exact };
}

function between(
  sides: Pair<ApiSide>,
  impact: Impact,
): Pick<Comparison, 'sides' | 'correspondence' | 'likeness'> {
  const correspondence = new Correspondence(sides);
  return { sides, correspondence, likeness: new Likeness(sides, correspondence, impact) };
}

export function reversed(comparison: Comparison): Comparison {
  const { sides, impact } = comparison;
  return { ...comparison, ...between({ before: sides.after, after: sides.before }, impact) };
}

export type Types = Pair<ts.Type>;

/** What is known about the type parameters in scope. */
export interface TypeScope {
  readonly outer?: TypeScope;
  /** The after side's counterpart of each of the before side's. */
  readonly counterparts: ReadonlyMap<ts.Symbol, ts.Symbol>;
  /** The after side's new ones, with the before-side types that a call would infer for them. */
  readonly inferred: ReadonlyMap<ts.Symbol, ts.Type[]>;
  readonly memo: Map<string, Notes>;
  /** Every counterpart that a result in the memo may rest on. A scope that agrees with them shares it. */
  readonly memoAssumes: Map<ts.Symbol, ts.Symbol>;
}

/** Where in an API two types meet. */
export interface TypePosition {
  readonly comparison: Comparison;
  readonly flow: Flow;
  /** Only assignability counts, as in a constraint: nobody writes a literal here, or reads a property. */
  readonly loose: boolean;
  /** Consumers also assign to the properties of the object that they receive here. */
  readonly writable: boolean;
  readonly scope: TypeScope;
  /** The two types whose declarations are under comparison, and which are therefore looked into. */
  readonly defining?: Types;
  /** The parts of the comparison call back through this, which keeps them from importing each other. */
  readonly relate: (types: Types, position: TypePosition) => Notes;
}

/** Asks each side about its half of a pair. */
export function onSides<From, To>(
  { comparison }: Pick<TypePosition, 'comparison'>,
  pair: Pair<From>,
  ask: (side: ApiSide, half: From) => To,
): Pair<To> {
  return mapPair(pair, (half, key) => ask(comparison.sides[key], half));
}

export function turned(position: TypePosition, flow: Flow = flipped(position.flow)): TypePosition {
  return { ...position, flow, writable: false };
}

/** The side whose values must fit, and the side whose type they must fit. */
export function roles({ flow }: TypePosition): { source: keyof Types; target: keyof Types } {
  return flow === 'out' ? { source: 'after', target: 'before' } : { source: 'before', target: 'after' };
}

export function byRole<Value>({ flow }: TypePosition, source: Value, target: Value): Pair<Value> {
  return flow === 'out' ? { before: target, after: source } : { before: source, after: target };
}

/** Relates a type of the source side to one of the target side. */
export function assign(source: ts.Type, target: ts.Type, position: TypePosition): Notes {
  return position.relate(byRole(position, source, target), position);
}

export function bothWays(types: Types, position: TypePosition): Notes {
  return [
    ...position.relate(types, turned(position, 'out')),
    ...position.relate(types, turned(position, 'in')),
  ];
}

/** Whether each type is assignable to the other. */
export function equivalent(types: Types, position: TypePosition): Notes {
  return bothWays(types, { ...position, loose: true });
}

/** A use of a declaration, unless the change cannot have reached it. */
export function useIfReached(comparison: Comparison, symbols: Pair<ts.Symbol>, aspect: Aspect): Notes {
  return comparison.likeness.mayDiffer(symbols) ? use(symbols, aspect) : FITS;
}
