import { z } from 'zod';
import { plainText } from '../support/text.js';

export const APPROVALS_DIRECTORY = '.prewrite/approvals';

/** Later releases may add fields, so unknown ones are passed over. */
const recordSchema = z.object({
  version: z.literal(1),
  id: z.string(),
  rule: z.string(),
  path: z.string(),
  error: z.string(),
  reason: z.string().regex(/\S/),
});

export type ApprovalRecord = z.output<typeof recordSchema>;

export function approvalPath(id: string): string {
  return `${APPROVALS_DIRECTORY}/${id}.json`;
}

export function isApprovalPath(path: string): boolean {
  return path.startsWith(`${APPROVALS_DIRECTORY}/`);
}

/** Undefined unless the text is a record, in the file that its id names. */
export function parseApproval(path: string, text: string): ApprovalRecord | undefined {
  try {
    const record = recordSchema.parse(JSON.parse(plainText(text)));
    return approvalPath(record.id) === path ? record : undefined;
  } catch {
    return undefined;
  }
}
