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
