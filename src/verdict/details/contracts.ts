export type ContractDetails =
  | { readonly gate: 'SCHEMA_VALIDATION_FAILED' | 'SPEC_WEAKENED'; readonly rule: string }
  | { readonly gate: 'BOUNDARY_VIOLATED'; readonly rule: 'new-dependency' };
