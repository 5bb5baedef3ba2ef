import { toViolation } from '../verdict/finding.js';
import type { Message } from '../verdict/message.js';
import type { Position, Violation } from '../verdict/violation.js';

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

type Reason = keyof typeof GATES;

/** Why a mutation cannot be applied. */
export class Refusal extends Error {
  readonly reason: Reason;
  readonly explanation: Message;
  /** Without a path, it is about the file being worked on. */
  readonly place: Partial<Position> & { readonly path?: string };

  constructor(reason: Reason, explanation: Message, place: Refusal['place'] = {}) {
    super(explanation.text().error);
    this.reason = reason;
    this.explanation = explanation;
    this.place = place;
  }

  toViolation(path: string, message: Message = this.explanation): Violation {
    return toViolation({ name: this.reason, gate: GATES[this.reason] }, { path, ...this.place, message });
  }
}
