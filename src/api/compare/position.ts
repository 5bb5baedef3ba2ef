import { type Impact, impactOf } from '../../project/impact.js';
import { pathOf } from '../../syntax/parse.js';
import type { ts } from '../../syntax/ts.js';
import type { Change } from '../../files/change.js';
import { Correspondence } from '../surface/correspondence.js';
import type { Pair, ApiSide } from '../surface/side.js';
import { type Aspect, FITS, type Flow, flipped, type Notes, use } from './note.js';

/** What stays the same throughout the comparison of two versions of an API. */
export interface Comparison {
  readonly sides: Pair<ApiSide>;
  readonly correspondence: Correspondence;
  readonly impact: Impact;
  /** Tell apart even what no consumer could: `any` from `unknown`, and `void` from a value. */
  readonly exact: boolean;
}

export function comparisonOf(change: Change, sides: Pair<ApiSide>, exact: boolean = false): Comparison {
  return { sides, exact, correspondence: new Correspondence(sides), impact: impactOf(change) };
}

export function reversed(comparison: Comparison): Comparison {
  const sides = { before: comparison.sides.after, after: comparison.sides.before };
  return { ...comparison, sides, correspondence: new Correspondence(sides) };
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

export function isReached({ impact }: Comparison, symbols: Pair<ts.Symbol>): boolean {
  const [before, after] = [symbols.before.declarations ?? [], symbols.after.declarations ?? []];
  const isSameText =
    before.length === after.length && before.every((node, index) => isSamePlace(node, after[index]));
  return (
    !isSameText || before.some((node) => impact.reaches(node)) || after.some((node) => impact.reaches(node))
  );
}

function isSamePlace(before: ts.Node, after: ts.Node | undefined): boolean {
  if (before === after) return true;
  const nameOf = (node: ts.Node): string | undefined => (node as ts.NamedDeclaration).name?.getText();
  return after !== undefined && pathOf(before) === pathOf(after) && nameOf(before) === nameOf(after);
}

/** A use of a declaration, unless the change cannot have reached it. */
export function useIfReached(comparison: Comparison, symbols: Pair<ts.Symbol>, aspect: Aspect): Notes {
  return isReached(comparison, symbols) ? use(symbols, aspect) : FITS;
}
