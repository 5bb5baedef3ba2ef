import { createContext, Script } from 'node:vm';

import { gateCache } from '../../../support/cache.js';
import { once, remember } from '../../../support/memo.js';
import { excerpt } from '../../../support/text.js';
import { CannotJudge } from '../spec.js';

const PATTERN_MILLISECONDS = 1000;
const OVERALL_MILLISECONDS = 20_000;

export interface Pattern {
  readonly flags: string;
  test(text: string): boolean;
  toString(): string;
}

/** What the patterns have been doing, for the moment when a run is cut short. */
const watch = { source: '', since: 0, running: false, spent: 0 };
const patterns = gateCache<Pattern>(() => 1000);

/** Many schemas hold an escape such as `\-` that Unicode mode refuses. Throws if neither mode takes the source. */
function compile(source: string): RegExp {
  try {
    return new RegExp(source, 'u');
  } catch {
    return new RegExp(source);
  }
}

export function patternOf(source: string): Pattern {
  return remember(patterns(), source, () => {
    const expression = compile(source);
    return {
      flags: expression.flags,
      toString: () => String(expression),
      test(text) {
        watch.source = source;
        watch.since = performance.now();
        watch.running = true;
        const matches = expression.test(text);
        watch.running = false;
        watch.spent += performance.now() - watch.since;
        return matches;
      },
    };
  });
}

/** Only a script's timeout can interrupt a regular expression. */
const runner = once(() => ({ script: new Script('action()'), scope: createContext({}) }));

function attempt<Result>(action: () => Result, timeout: number): { result: Result } | undefined {
  const { script, scope } = runner();
  Object.assign(watch, { running: false, spent: 0 });
  scope.action = action;
  try {
    return { result: script.runInContext(scope, { timeout }) as Result };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    return undefined;
  } finally {
    scope.action = undefined;
  }
}

/**
 * Runs an action that a schema could keep busy for ever. A large job is started again with more time, and one
 * that is stuck in patterns is not. An interrupted action runs no `finally`, so `discard` drops what it half built.
 */
export function withinTime<Result>(action: () => Result, discard?: () => void): Result {
  for (const timeout of [PATTERN_MILLISECONDS, OVERALL_MILLISECONDS]) {
    const finished = attempt(action, timeout);
    if (finished) return finished.result;
    discard?.();
    if (watch.running && watch.spent + performance.now() - watch.since > 0.7 * timeout) {
      throw new CannotJudge(
        `The pattern /${excerpt(watch.source)}/ runs away on one of the values, and was stopped.`,
        'Rewrite the pattern without nested or overlapping repetition, or correct the value that nearly matches it.',
      );
    }
  }
  throw new CannotJudge(
    `Validation was stopped after ${OVERALL_MILLISECONDS / 1000} seconds.`,
    'Split the file, or simplify the nested choices in the schema.',
  );
}
