import { gateCache } from '../../../support/cache.js';
import { remember } from '../../../support/memo.js';
import { excerpt } from '../../../support/text.js';
import { attemptWithin } from '../../../support/time-limit.js';
import { CannotJudge } from '../spec.js';
import { compilePattern, linearMatcher } from './automata.js';

/** After this, a pattern that is slow is matched another way. The answer is the same, so no verdict depends on it. */
const FIRST_TRY_MILLISECONDS = 1000;
/** Far above any real file. It only ends what would never end. */
export const DEADLINE_SECONDS = 40;

class Pattern {
  readonly #expression: RegExp;
  readonly source: string;
  /** Undefined for a text that it cannot decide. */
  linear: ((text: string) => boolean | undefined) | undefined;

  constructor(source: string) {
    this.source = source;
    this.#expression = compilePattern(source);
  }

  test(text: string): boolean {
    running = this.source;
    const matches = this.linear?.(text) ?? this.#expression.test(text);
    running = undefined;
    return matches;
  }

  toString(): string {
    return String(this.#expression);
  }
}

/** The source of the pattern at work, for the moment when a run is cut short. */
let running: string | undefined;
const patterns = gateCache<Pattern>(() => 1000);

export function patternOf(source: string): Pattern {
  return remember(patterns(), source, () => new Pattern(source));
}

/**
 * Runs an action that a schema could keep busy for ever. A pattern that backtracks is replaced by its automaton, and
 * the action is started again. An interrupted action runs no `finally`, so `discard` drops what it half built.
 */
export function withinTime<Result>(action: () => Result, discard?: () => void): Result {
  for (let timeout = FIRST_TRY_MILLISECONDS; ;) {
    running = undefined;
    const outcome = attemptWithin(timeout, action);
    if (outcome) return outcome.result;
    const stuck = running === undefined ? undefined : patternOf(running);
    discard?.();
    if (stuck && !stuck.linear) stuck.linear = linearMatcher(stuck.source);
    else if (timeout === FIRST_TRY_MILLISECONDS) timeout = DEADLINE_SECONDS * 1000;
    else throw whyStopped(stuck);
  }
}

function whyStopped(stuck: Pattern | undefined): CannotJudge {
  return stuck
    ? new CannotJudge(
        `The pattern /${excerpt(stuck.source)}/ runs away on one of the values, and was stopped.`,
        'Rewrite the pattern without nested or overlapping repetition, or correct the value that nearly matches it.',
      )
    : new CannotJudge(
        `Validation was stopped after ${DEADLINE_SECONDS} seconds.`,
        'Split the file, or simplify the nested choices in the schema.',
      );
}
