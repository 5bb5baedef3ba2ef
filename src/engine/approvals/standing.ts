import { approvalPath, isApprovalPath, parseApproval } from '../../policy/approval-record.js';
import { protectedPathId } from '../../rules/protection/protected-path.js';
import { plainText } from '../../support/text.js';
import type { Change } from '../../files/change.js';
import type { Trial } from '../checkout.js';

/** Says whether a violation is approved: by the caller, by a record of the base, or by a new record that is trusted. */
export function approvalsFor(
  change: Change,
  { base, proposed, approve, trusts }: Trial,
): (id: string) => boolean {
  const trustedEdits = change.files.filter(
    ({ path, after }) =>
      isApprovalPath(path) && (after === null || parseApproval(path, after)) && trusts?.(path, after),
  );
  const given = new Set([...(approve ?? []), ...trustedEdits.map(protectedPathId)]);
  return (id) => {
    if (given.has(id)) return true;
    const path = approvalPath(id);
    const text = proposed.read(path);
    if (text === undefined || !parseApproval(path, text)) return false;
    // A git-ignored record reads the same on both sides, whoever wrote it.
    const isInBase = plainText(base.read(path) ?? '') === plainText(text) && base.paths().includes(path);
    return isInBase || (trusts?.(path, text) ?? false);
  };
}
