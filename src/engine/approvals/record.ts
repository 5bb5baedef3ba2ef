import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { statOf } from '../../files/file-stats.js';
import { findRepository, type Repository } from '../../files/git.js';
import { locate } from '../../files/locate.js';
import {
  approvalPath,
  type ApprovalRecord,
  identityOf,
  parseApproval,
} from '../../policy/approval-record.js';
import { ArgumentError } from '../../support/errors.js';
import { digest } from '../../support/text.js';
import { stateHome } from '../../support/user-state.js';
import { type Approvable, rejectedStep } from './rejections.js';

/** A project, by its real path. */
export interface ReceiptPlace {
  readonly root: string;
  readonly repository: Repository | undefined;
}

/** An empty file, outside the tree, that shows that a record was made here and not merely written. */
function receiptPath({ root, repository }: ReceiptPlace, record: ApprovalRecord): string {
  const folder = repository
    ? join(repository.commonDirectory, 'prewrite/approved')
    : join(stateHome(), 'approved', digest(root).slice(0, 24));
  return join(folder, identityOf(record));
}

/** Records a person's approval. Returns the paths of the records. `root` is a real path. */
export function recordApprovals(root: string, violations: readonly Approvable[], reason: string): string[] {
  if (reason.trim() === '') throw new ArgumentError('An approval needs a reason.');
  const repository = findRepository(root);
  const head = repository?.findCommit('HEAD');
  return violations.map(({ id, rule, path, error }) => {
    const record: ApprovalRecord = {
      version: 1,
      id,
      rule,
      path,
      error,
      reason: reason.trim(),
      head,
      ...rejectedStep(root, id),
    };
    const recordPath = approvalPath(id);
    if (locate(root, recordPath) !== recordPath)
      throw new ArgumentError(`${recordPath} leads elsewhere, through a link.`);
    const files = [
      [receiptPath({ root, repository }, record), ''],
      [join(root, recordPath), `${JSON.stringify(record, null, 2)}\n`],
    ] as const;
    for (const [file, text] of files) {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text);
    }
    return recordPath;
  });
}

/** Whether `recordApprovals` made this record, in this clone. */
export function hasReceipt(place: ReceiptPlace, path: string, text: string): boolean {
  const record = parseApproval(path, text);
  return record !== undefined && statOf(receiptPath(place, record)) !== undefined;
}

/** For a record that turns out to be an agent's own. A person's `approve` makes the receipt again. */
export function withdrawReceipt(place: ReceiptPlace, path: string, text: string): void {
  const record = parseApproval(path, text);
  if (record) rmSync(receiptPath(place, record), { force: true });
}
