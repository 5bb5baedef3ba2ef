import type { MessageFinding } from '../verdict/finding.js';

const GATES = {
  'malformed-mutation': 'MUTATION_INVALID',
  'invalid-target': 'MUTATION_INVALID',
  'edit-mismatch': 'MUTATION_INVALID',
  'invalid-patch': 'MUTATION_INVALID',
  'unknown-symbol': 'MUTATION_INVALID',
  'ambiguous-symbol': 'MUTATION_INVALID',
  'duplicate-symbol': 'MUTATION_INVALID',
  'foreign-code': 'MUTATION_INVALID',
  'import-conflict': 'MUTATION_INVALID',
  'outside-root': 'PROTECTED_PATH',
  syntax: 'SYNTAX_INVALID',
} as const;

export type Reason = keyof typeof GATES;

/** Why a mutation cannot be applied. `planMutations` turns it into a violation. */
export class Refusal extends Error {
  readonly rule: { readonly name: Reason; readonly gate: (typeof GATES)[Reason] };
  /** Without a path, it is about the file being worked on. */
  readonly finding: Omit<MessageFinding, 'path'> & { readonly path?: string };

  constructor(reason: Reason, finding: Refusal['finding']) {
    super(finding.message.text().error);
    this.rule = { name: reason, gate: GATES[reason] };
    this.finding = finding;
  }
}
