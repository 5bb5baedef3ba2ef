import type {
  BoundaryDetails,
  ComplexityDetails,
  ContractDetails,
  DecisionDetails,
  SignatureDetails,
  TypeErrorDetails,
} from './details.js';

/** In the order that a verdict lists them: what makes the rest moot comes first. */
export const GATE_NAMES = [
  'MUTATION_INVALID',
  'PROTECTED_PATH',
  'POLICY_DENIED',
  'SYNTAX_INVALID',
  'GATE_ERROR',
  'SIGNATURE_CHANGED',
  'COMPLEXITY_EXCEEDED',
  'BOUNDARY_VIOLATED',
  'TYPE_CHECK_FAILED',
  'SPEC_WEAKENED',
  'SCHEMA_VALIDATION_FAILED',
  'UNSAFE_PATTERN',
  'CHECKS_WEAKENED',
  'CODE_LOST',
  'LINT_FAILED',
  'DECISION_VIOLATED',
] as const;

export type GateName = (typeof GATE_NAMES)[number];

/** The gates whose violations carry no details of their own. */
export interface PlainDetails {
  readonly gate:
    | 'MUTATION_INVALID'
    | 'PROTECTED_PATH'
    | 'POLICY_DENIED'
    | 'SYNTAX_INVALID'
    | 'GATE_ERROR'
    | 'UNSAFE_PATTERN'
    | 'CHECKS_WEAKENED'
    | 'CODE_LOST'
    | 'LINT_FAILED';
  readonly rule: string;
}

export type Details =
  | PlainDetails
  | SignatureDetails
  | ComplexityDetails
  | BoundaryDetails
  | TypeErrorDetails
  | ContractDetails
  | DecisionDetails;

/** Lines and columns start at 1, columns count UTF-16 units, and the end is exclusive. */
export interface Position {
  readonly line: number;
  readonly column: number;
  readonly endLine?: number;
  readonly endColumn?: number;
}

export type Violation = {
  /** Survives moved lines and covers the offending form. */
  readonly id: string;
  readonly path: string;
  /** What is wrong. */
  readonly error: string;
  /** What to do. */
  readonly hint: string;
  /** The old and the new form, where a rule compares the two. */
  readonly before?: string;
  readonly after?: string;
} & Position &
  Details;
