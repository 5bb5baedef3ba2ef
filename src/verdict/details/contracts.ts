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
