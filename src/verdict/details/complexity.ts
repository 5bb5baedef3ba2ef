export interface ComplexityDetails {
  readonly gate: 'COMPLEXITY_EXCEEDED';
  readonly rule: 'complexity' | 'max-cyclomatic-complexity';
  /** The function, as `diff.functions` names it. */
  readonly symbol: string;
  readonly complexity: number;
  readonly limit: number;
}
