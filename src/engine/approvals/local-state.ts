import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { ApprovalRecord } from '../../policy/approval-record.js';
import { digest } from '../../support/text.js';
import { statOf } from '../../files/file-stats.js';
import { isApprovable } from '../weigh.js';
import type { Violation } from '../../verdict/violation.js';

/** As much of a violation as an approval record holds. */
export type Approvable = Pick<ApprovalRecord, 'id' | 'rule' | 'path' | 'error'>;

const MOST_BYTES = 512 * 1024;
const KEPT_MS = 14 * 24 * 60 * 60 * 1000;

/** A path of one project's in the user's own state folder. A rejection must leave the project, and git, untouched. */
export function userState(kind: string, root: string): string {
  const home = process.env.XDG_STATE_HOME || join(homedir(), '.local/state');
  return join(home, 'prewrite', kind, digest(root).slice(0, 24));
}

/** Notes what was rejected, so that a person can approve it by its id although the change never reached disk. */
export function noteRejections(root: string, violations: readonly Violation[]): void {
  const lines = violations
    .filter(isApprovable)
    .map(({ id, rule, path, error }) => `${JSON.stringify({ id, rule, path, error })}\n`);
  if (lines.length === 0) return;
  try {
    const file = userState('rejections', root);
    const size = statOf(file)?.size;
    if (size === undefined) makeRoom(dirname(file));
    else if (size > MOST_BYTES) writeFileSync(file, readFileSync(file).subarray(-MOST_BYTES / 2));
    appendFileSync(file, lines.join(''), { mode: 0o600 });
  } catch {
    // A read-only home must not change a verdict.
  }
}

function makeRoom(directory: string): void {
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  for (const file of readdirSync(directory).map((name) => join(directory, name))) {
    if (Date.now() - (statOf(file)?.mtimeMs ?? 0) > KEPT_MS) rmSync(file, { force: true });
  }
}

export function findRejection(root: string, id: string): Approvable | undefined {
  const file = userState('rejections', root);
  const lines = statOf(file) ? readFileSync(file, 'utf8').split('\n') : [];
  const line = lines.findLast(
    (text) => text.startsWith(`{"id":${JSON.stringify(id)},`) && text.endsWith('"}'),
  );
  return line === undefined ? undefined : (JSON.parse(line) as Approvable);
}
