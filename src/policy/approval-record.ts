import { z } from 'zod';
import { digest, plainText } from '../support/text.js';

export const APPROVALS_DIRECTORY = '.prewrite/approvals';

/** Later releases may add fields, so unknown ones are passed over. */
const recordSchema = z.object({
  version: z.literal(1),
  id: z.string(),
  rule: z.string(),
  path: z.string(),
  error: z.string(),
  reason: z.string().regex(/\S/),
  /** HEAD when it was made. It tells a new approval from a spent one of the same violation. */
  head: z.string().optional(),
  /** For a protected file, digests of the contents that the step may start from. */
  from: z.array(z.string()).optional(),
  symbol: z.string().optional(),
  /** The approved text of a changed declaration. */
  declaration: z.string().optional(),
});

export type ApprovalRecord = z.output<typeof recordSchema>;

/** What makes a record the same yes of a person, whatever is done to its other fields. */
export function identityOf({ id, reason, head }: ApprovalRecord): string {
  return digest(id, reason, ...(head === undefined ? [] : [head])).slice(0, 32);
}

export function approvalPath(id: string): string {
  return `${APPROVALS_DIRECTORY}/${id}.json`;
}

/** In this project, or in one within it. */
export function isApprovalPath(path: string): boolean {
  return `/${path}`.includes(`/${APPROVALS_DIRECTORY}/`);
}

/** Undefined unless the text is a record, in the file that its id names. */
export function parseApproval(path: string, text: string): ApprovalRecord | undefined {
  try {
    const record = recordSchema.parse(JSON.parse(plainText(text)));
    return `/${path}`.endsWith(`/${approvalPath(record.id)}`) ? record : undefined;
  } catch {
    return undefined;
  }
}
