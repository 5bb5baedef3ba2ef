import { createContext, Script } from 'node:vm';
import { once } from './memo.js';

/** Only a script's timeout can interrupt synchronous code, be it a loop or a regular expression. */
const runner = once(() => ({ script: new Script('action()'), scope: createContext({}) }));

/** Undefined if the action was interrupted. It then has run no `finally`, so drop whatever it has half built. */
export function attemptWithin<Result>(
  milliseconds: number,
  action: () => Result,
): { result: Result } | undefined {
  const { script, scope } = runner();
  scope.action = action;
  try {
    return { result: script.runInContext(scope, { timeout: Math.ceil(milliseconds) }) as Result };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    return undefined;
  } finally {
    scope.action = undefined;
  }
}
