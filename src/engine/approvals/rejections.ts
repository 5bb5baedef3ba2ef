import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { statOf } from '../../files/file-stats.js';
import type { ApprovalRecord } from '../../policy/approval-record.js';
import { checkoutFolder, tidyHome } from '../../support/user-state.js';
import type { Outcome } from '../request.js';

/** As much of a violation as an approval record holds. */
export type Approvable = Pick<ApprovalRecord, 'id' | 'rule' | 'path' | 'error'>;

const MOST_BYTES = 512 * 1024;

/** In the user's own state, since a rejection must leave the project, and git, untouched. */
function fileOf(root: string): string {
  return join(checkoutFolder(root), 'rejections.jsonl');
}

/** Notes what was rejected, so that a person can approve it by its id although the change never reached disk. */
export function noteRejections(root: string, { verdict, approvable }: Outcome): void {
  const rejected = new Set(verdict.violations.map(({ id }) => id));
  const lines = approvable
    .filter(({ id }) => rejected.has(id))
    .map(({ id, rule, path, error }) => `${JSON.stringify({ id, rule, path, error })}\n`);
  if (lines.length === 0) return;
  try {
    const file = fileOf(root);
    const size = statOf(file)?.size;
    if (size === undefined) tidyHome();
    else if (size > MOST_BYTES) writeFileSync(file, readFileSync(file).subarray(-MOST_BYTES / 2));
    appendFileSync(file, lines.join(''), { mode: 0o600 });
  } catch {
    // A full disk must not change a verdict.
  }
}

export function findRejection(root: string, id: string): Approvable | undefined {
  const file = fileOf(root);
  const lines = statOf(file) ? readFileSync(file, 'utf8').split('\n') : [];
  const line = lines.findLast(
    (text) => text.startsWith(`{"id":${JSON.stringify(id)},`) && text.endsWith('"}'),
  );
  return line === undefined ? undefined : (JSON.parse(line) as Approvable);
}
