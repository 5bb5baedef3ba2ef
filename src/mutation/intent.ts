/** What one mutation promises, for its target and, if it names one, its symbol. */
export interface Invariants {
  readonly path: string;
  /** `name` or `Class.member`. Left out, the promise covers the whole file. */
  readonly symbol?: string;
  readonly preservesSignature?: boolean;
  readonly maxComplexity?: number;
  readonly forbiddenImports?: readonly string[];
}

/** What is known about the writer of a change. */
export interface Intent {
  /** The writer's name, from the runner or host and never from the payload. */
  readonly agent?: string;
  /** Ids or paths of the decision records that the writer consulted. Undefined where that cannot be known. */
  readonly consulted?: readonly string[];
  /** The messages of the commits that make up the change. */
  readonly commitMessages?: readonly string[];
  readonly invariants?: readonly Invariants[];
}
