export interface SignatureDetails {
  readonly gate: 'SIGNATURE_CHANGED';
  readonly rule:
    | 'signature'
    | 'exhaustive-switch'
    | 'class-implementer'
    | 'preserves-signature'
    | 'field-order';
  /** The declaration that changed. */
  readonly symbol: string;
  /** The public names that it breaks; `default` for a default export. */
  readonly exports: readonly string[];
  /** The way from the declaration to the part of its type that changed. */
  readonly typePath?: string;
  /** Set where the break is not certain, and no consumer was found that stops compiling. */
  readonly unproved?: true;
  /** Consumer source text that compiles before the change and fails after it. */
  readonly witness?: string;
  /** The compiler's error for the witness. */
  readonly witnessError?: string;
  /** The first few places where the project itself uses the broken export, as `path:line`. */
  readonly uses?: readonly string[];
}
