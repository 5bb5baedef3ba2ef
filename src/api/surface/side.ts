import { type Checker, checkerOf } from '../../checker/internals/checker.js';
import { programOf } from '../../checker/js/program.js';
import type { Codebase } from '../../project/codebase.js';
import { recentPer } from '../../support/cache.js';
import { perObject, remember } from '../../support/memo.js';

/** One version of an API. Each has a checker of its own, so that globals and augmentations do not collide. */
export interface ApiSide {
  readonly codebase: Codebase;
  readonly checker: Checker;
  readonly entryPaths: readonly string[];
}

export interface Pair<Value> {
  readonly before: Value;
  readonly after: Value;
}

export function mapPair<From, To>(
  pair: Pair<From>,
  map: (value: From, side: keyof Pair<From>) => To,
): Pair<To> {
  return { before: map(pair.before, 'before'), after: map(pair.after, 'after') };
}

/** Two lists, item by item. Undefined if their lengths differ. */
export function zipPair<Item>({ before, after }: Pair<readonly Item[]>): Pair<Item>[] | undefined {
  if (before.length !== after.length) return undefined;
  return before.map((item, index) => ({ before: item, after: after[index] as Item }));
}

/** A memo whose keys are pairs of objects. */
export function perPair<Key extends object, Value>(): (pair: Pair<Key>, compute: () => Value) => Value {
  const known = perObject((_before: Key) => new Map<Key, Value>());
  return ({ before, after }, compute) => remember(known(before), after, compute);
}

const SIDES_KEPT = 8;

/** A gate's base outlives many checks, and keeps what its checker has worked out. */
const sidesOf = recentPer<Codebase, ApiSide>(SIDES_KEPT);

export function sideOf(codebase: Codebase, entryPaths: readonly string[]): ApiSide {
  return remember<string, ApiSide>(sidesOf(codebase), entryPaths.join('\0'), () => ({
    codebase,
    entryPaths,
    checker: checkerOf(programOf(codebase, entryPaths, { declarationsOnly: true })),
  }));
}

/** A checker that threw, as on a stack overflow, is left half-way through its work and must not be asked again. */
export function forgetSides(codebase: Codebase): void {
  sidesOf(codebase).clear();
}
