export interface TypeErrorDetails {
  readonly gate: 'TYPE_CHECK_FAILED';
  readonly rule: 'type-check';
  /** The compiler's number for the error. */
  readonly code: number;
}
