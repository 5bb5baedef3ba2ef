export interface ComplexityDetails {
  readonly gate: 'COMPLEXITY_EXCEEDED';
  readonly rule: 'complexity' | 'max-cyclomatic-complexity';
  readonly symbol: string;
  readonly complexity: number;
  readonly limit: number;
}
