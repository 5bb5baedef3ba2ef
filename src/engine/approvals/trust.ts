import type { Change } from '../../files/change.js';
import { approvalPath, isApprovalPath, parseApproval } from '../../policy/approval-record.js';
import { protectedPathId } from '../../policy/protected-paths.js';
import { plainText } from '../../support/text.js';
import type { CheckRequest } from '../request.js';
import { hasReceipt, type ReceiptPlace } from './record.js';

/** Who stands behind the approval records that the base lacks. */
export interface Trust {
  /** A person has reviewed all that the change does to them. */
  readonly isReviewed?: boolean;
  /** Where to look for the receipt that `prewrite approve` leaves. Without it, no receipt counts. */
  readonly receipts?: ReceiptPlace;
  /** The paths of records that may be an agent's own doing. They count for nothing, in the base or not. */
  readonly distrusted?: ReadonlySet<string>;
}

/** The one answer to "Is this approval trusted?", for a record's new text or its deletion. */
function isTrusted(
  path: string,
  text: string | null,
  { base, proposed, current = proposed, trust = {}, isCommit }: CheckRequest,
): boolean {
  if (trust.distrusted?.has(path) || (text !== null && !parseApproval(path, text))) return false;
  // A git-ignored record reads the same on both sides, whoever wrote it.
  const isInBase =
    text !== null && plainText(base.read(path) ?? '') === plainText(text) && base.paths().includes(path);
  if (isInBase || trust.isReviewed) return true;
  if (!trust.receipts) return false;
  if (text === null) return isCommit === true;
  // A person may run `prewrite approve` while a gate is open, but no mutation can bring a record.
  return current.isFile(path) && hasReceipt(trust.receipts, path, text);
}

/** Says whether a violation is approved: by the caller, or by a record that is trusted. */
export function approvalsFor(change: Change, request: CheckRequest): (id: string) => boolean {
  const trustedEdits = change.files.filter(
    ({ path, after }) => isApprovalPath(path) && isTrusted(path, after, request),
  );
  const given = new Set([...(request.approve ?? []), ...trustedEdits.map(protectedPathId)]);
  return (id) => {
    if (given.has(id)) return true;
    const text = request.proposed.read(approvalPath(id));
    return text !== undefined && isTrusted(approvalPath(id), text, request);
  };
}
