import type { Tree } from '../../files/tree.js';
import { approvalPath, type ApprovalRecord, parseApproval } from '../../policy/approval-record.js';
import { plainText } from '../../support/text.js';
import type { CheckRequest } from '../request.js';
import { hasReceipt, type ReceiptPlace } from './record.js';

/** Who stands behind the approval records that the base lacks. */
export interface Trust {
  /** A person has reviewed all that the change does to them. */
  readonly isReviewed?: boolean;
  /** The commit that the base is, if that is not HEAD. Its history shows which records are spent. */
  readonly baseCommit?: string;
  /** Where to look for the receipt that `prewrite approve` leaves. Without it, no receipt counts. */
  readonly receipts?: ReceiptPlace;
  /** The paths of records that may be an agent's own doing. They count for nothing, in the base or not. */
  readonly distrusted?: ReadonlySet<string>;
}

/** A record, and where it lies. */
export interface FiledRecord {
  readonly path: string;
  readonly record: ApprovalRecord;
  /** The record's `path`, from this project's root. */
  readonly about: string;
  /** Whether the change brings it. */
  readonly isNew: boolean;
}

function isInBase(path: string, text: string, base: Tree): boolean {
  // A git-ignored record reads the same on both sides, whoever wrote it.
  return plainText(base.read(path) ?? '') === plainText(text) && base.paths().includes(path);
}

/** The one answer to "Is this approval trusted?", for a record's new text or its deletion. */
export function isTrusted(
  path: string,
  text: string | null,
  { base, proposed, current = proposed, trust = {}, isCommit }: CheckRequest,
): boolean {
  if (trust.distrusted?.has(path) || (text !== null && !parseApproval(path, text))) return false;
  if ((text !== null && isInBase(path, text, base)) || trust.isReviewed) return true;
  // A deleted record lets nothing through, so a commit may prune without a review.
  if (text === null) return isCommit === true && (trust.receipts ?? trust.baseCommit) !== undefined;
  if (!trust.receipts) return false;
  // A person may run `prewrite approve` while a gate is open, but no mutation can bring a record.
  return current.isFile(path) && hasReceipt(trust.receipts, path, text);
}

export function trustedRecord(path: string, request: CheckRequest): FiledRecord | undefined {
  const text = request.proposed.read(path);
  if (text === undefined || !isTrusted(path, text, request)) return undefined;
  const record = parseApproval(path, text) as ApprovalRecord;
  const folder = path.slice(0, -approvalPath(record.id).length);
  return { path, record, about: folder + record.path, isNew: !isInBase(path, text, request.base) };
}
