import { computedImportsOf } from '../../syntax/imports.js';
import { syntaxWithinLimits } from '../../project/import-scan.js';
import { excerpt } from '../../support/text.js';
import type { RuleContext } from '../context.js';
import { introduced } from '../../support/match.js';
import type { AffectedFile } from './affected-files.js';

/** Lists a file's new imports that name no fixed module, so that they do not pass as checked. */
export function skipComputedImports(
  context: RuleContext,
  rule: string,
  { path, oldPath }: AffectedFile,
): void {
  const callsIn = (side: 'before' | 'after', at: string): string[] => {
    const file = syntaxWithinLimits(context[side], at);
    return file ? computedImportsOf(file).map((call) => excerpt(call.getText())) : [];
  };
  const calls = callsIn('after', path);
  for (const call of calls.length > 0 ? introduced(callsIn('before', oldPath), calls, String) : []) {
    context.skip({ rule, path, reason: `The module that ${call} loads is known only at run time.` });
  }
}
