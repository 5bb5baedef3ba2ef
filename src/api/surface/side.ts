import { type Checker, checkerOf } from '../../checker/internals/checker.js';
import { programOf } from '../../checker/js/program.js';
import type { Codebase } from '../../project/codebase.js';
import { recentPer } from '../../support/cache.js';
import { remember } from '../../support/memo.js';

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
