/** The decision record that a violation is about. */
export interface RecordReference {
  /** The digits of its file name, such as `0001`. */
  readonly id: string;
  readonly path: string;
  readonly title: string;
  /** The prose of its Decision section. */
  readonly decision: string;
}

export interface RecordDetails {
  readonly gate: 'DECISION_VIOLATED';
  readonly rule: 'decision-not-consulted' | 'decision-needs-person';
  readonly record: RecordReference;
}

export interface StatementDetails {
  readonly gate: 'DECISION_VIOLATED';
  readonly rule: 'decision-statement';
  readonly record: RecordReference;
  /** The sentence that the change breaks. */
  readonly statement: string;
  /** Its line in the record. */
  readonly statementLine: number;
  /** The rule that found the breach. */
  readonly check: string;
}

export interface RecordlessDetails {
  readonly gate: 'DECISION_VIOLATED';
  readonly rule: 'decision-malformed' | 'decision-suggested';
}

export type DecisionDetails = RecordDetails | StatementDetails | RecordlessDetails;
