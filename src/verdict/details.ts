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

export interface ComplexityDetails {
  readonly gate: 'COMPLEXITY_EXCEEDED';
  readonly rule: 'complexity' | 'max-cyclomatic-complexity';
  /** The function, as `diff.functions` names it. */
  readonly symbol: string;
  readonly complexity: number;
  readonly limit: number;
}

export interface LayerDetails {
  readonly gate: 'BOUNDARY_VIOLATED';
  readonly rule: 'layer';
  readonly specifier: string;
  /** The imported file. Absent if it is not in the tree, and the specifier alone shows the layer. */
  readonly resolved?: string;
  readonly fromLayer: string;
  readonly toLayer: string;
}

export interface CycleDetails {
  readonly gate: 'BOUNDARY_VIOLATED';
  readonly rule: 'cycle';
  readonly specifier: string;
  /** The files in the order that they import each other. It starts and ends with the violation's `path`. */
  readonly cycle: readonly string[];
}

export interface ForbiddenImportDetails {
  readonly gate: 'BOUNDARY_VIOLATED';
  readonly rule: 'forbidden-import';
  readonly specifier: string;
  readonly resolved?: string;
  /** The entry that forbids it. */
  readonly forbidden: string;
}

export interface CruiserDetails {
  readonly gate: 'BOUNDARY_VIOLATED';
  readonly rule: 'dependency-cruiser';
  /** The name of the rule in the dependency-cruiser configuration. */
  readonly cruiserRule: string;
  /** Absent where the rule is about a file, such as an orphan. */
  readonly specifier?: string;
  /** The dependency as dependency-cruiser names it. */
  readonly resolved?: string;
  readonly cycle?: readonly string[];
}

export interface ImportDetails {
  readonly gate: 'BOUNDARY_VIOLATED';
  readonly rule: 'missing-file' | 'undeclared-import' | 'injected-type-import';
  readonly specifier: string;
}

export interface ChainDetails {
  readonly gate: 'BOUNDARY_VIOLATED';
  readonly rule: 'server-only' | 'dev-dependency-import';
  readonly specifier: string;
  /** The files in the order that they import each other, and last the module that they must not reach. */
  readonly chain: readonly string[];
}

export type BoundaryDetails =
  | ImportDetails
  | ChainDetails
  | LayerDetails
  | CycleDetails
  | ForbiddenImportDetails
  | CruiserDetails;

export interface TypeErrorDetails {
  readonly gate: 'TYPE_CHECK_FAILED';
  readonly rule: 'type-check';
  /** The compiler's number for the error. */
  readonly code: number;
}

export interface DataDetails {
  readonly gate: 'SCHEMA_VALIDATION_FAILED';
  readonly rule: 'schema' | 'invalid-spec';
  /** The way into the document, such as `$.routes[0].path`. */
  readonly dataPath?: string;
  /** The spec, as the policy or the file names it. */
  readonly spec?: string;
}

export interface WeakeningDetails {
  readonly gate: 'SPEC_WEAKENED';
  readonly rule: 'counterexample' | 'loosened-spec' | 'undecided-spec';
  /** Where the old spec refused the instance. */
  readonly dataPath?: string;
  readonly spec?: string;
  /** A document that the old spec refuses and the new one admits. */
  readonly instance?: unknown;
}

export interface DependencyDetails {
  readonly gate: 'BOUNDARY_VIOLATED';
  readonly rule: 'new-dependency';
  /** The package, or the name of the install script. */
  readonly dependency: string;
}

export type ContractDetails = DataDetails | WeakeningDetails | DependencyDetails;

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
