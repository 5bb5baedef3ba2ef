import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { statOf } from '../../files/file-stats.js';
import type { Tree } from '../../files/tree.js';
import type { ApprovalRecord } from '../../policy/approval-record.js';
import { PROTECTED_PATH_RULE } from '../../policy/protected-paths.js';
import { checkoutFolder, tidyHome } from '../../support/user-state.js';
import type { Outcome } from '../request.js';
import { contentDigest, declarationOf } from './step.js';

/** As much of a violation as an approval record holds. */
export type Approvable = Pick<ApprovalRecord, 'id' | 'rule' | 'path' | 'error'>;

/** What a record says of the step, beside the violation. */
export type Step = Pick<ApprovalRecord, 'from' | 'symbol' | 'declaration'>;

const MOST_BYTES = 512 * 1024;
/** So that one verdict cannot fill the file. */
const MOST_DECLARATIONS = 30;

/** In the user's own state, since a rejection must leave the project, and git, untouched. */
function fileOf(root: string): string {
  return join(checkoutFolder(root), 'rejections.jsonl');
}

/** Notes what was rejected, so that a person can approve it by its id although the change never reached disk. */
export function noteRejections(root: string, base: Tree, { verdict, approvable, proposed }: Outcome): void {
  const rejected = new Set(verdict.violations.map(({ id }) => id));
  const violations = approvable.filter(({ id }) => rejected.has(id));
  if (violations.length === 0) return;
  try {
    const lines = violations.map((violation, index) => {
      const { id, rule, path, error } = violation;
      const from = rule === PROTECTED_PATH_RULE.name ? [contentDigest(base, path)] : undefined;
      const symbol = 'symbol' in violation ? violation.symbol : undefined;
      const declaration =
        symbol && index < MOST_DECLARATIONS ? declarationOf(proposed, violation) : undefined;
      return `${JSON.stringify({ id, rule, path, from, symbol, declaration, error })}\n`;
    });
    const file = fileOf(root);
    const size = statOf(file)?.size;
    if (size === undefined) tidyHome();
    else if (size > MOST_BYTES) writeFileSync(file, readFileSync(file).subarray(-MOST_BYTES / 2));
    appendFileSync(file, lines.join(''), { mode: 0o600 });
  } catch {
    // A full disk must not change a verdict.
  }
}

function rejectionsOf(root: string, id: string): (Approvable & Step)[] {
  const file = fileOf(root);
  return (statOf(file) ? readFileSync(file, 'utf8').split('\n') : [])
    .filter((line) => line.startsWith(`{"id":${JSON.stringify(id)},`))
    .flatMap((line) => {
      try {
        return JSON.parse(line) as Approvable & Step;
      } catch {
        // A kill cut the line short.
        return [];
      }
    });
}

export function findRejection(root: string, id: string): Approvable | undefined {
  return rejectionsOf(root, id).at(-1);
}

/** The step that was rejected. A hook and a commit may have judged it against different bases. */
export function rejectedStep(root: string, id: string): Step {
  const rejections = rejectionsOf(root, id);
  const { symbol, declaration } = rejections.at(-1) ?? {};
  const from = [...new Set(rejections.flatMap((rejection) => rejection.from ?? []))];
  return { from: from.length > 0 ? from : undefined, symbol, declaration };
}
