export interface DecisionDetails {
  readonly gate: 'DECISION_VIOLATED';
  readonly rule: string;
}
