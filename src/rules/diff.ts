import type { Diff, ExportChange } from '../verdict/verdict.js';
import { functionChanges } from './complexity/diff.js';
import type { RuleContext } from './context.js';
import { importChanges } from './imports/diff.js';
import { exportChanges } from './signature/diff.js';

export function diffOf(context: RuleContext): Diff {
  const exports = exportChanges(context);
  return {
    bump: bumpFor(context, exports),
    exports,
    functions: functionChanges(context),
    imports: importChanges(context),
  };
}

function bumpFor(context: RuleContext, exports: readonly ExportChange[]): Diff['bump'] {
  if (exports.some((change) => change.breaking)) return 'major';
  if (exports.length > 0) return 'minor';
  return context.change.files.some((file) => file.before !== file.after) ? 'patch' : 'none';
}
