import type { DataPath } from '../../data/data-path.js';
import type { DataFile } from '../../data/read.js';
import type { DataDetails, WeakeningDetails } from '../../verdict/details.js';
import type { MessageFinding } from '../../verdict/finding.js';
import type { Message } from '../../verdict/message.js';
import type { Position } from '../../verdict/violation.js';
import type { JsonSchema } from './schema/json-schema.js';

/** A finding of one of the rules that the review of a contract serves. */
export type ContractFinding = MessageFinding &
  (Omit<DataDetails, 'gate'> | Omit<WeakeningDetails, 'gate'> | { readonly rule: 'contract-error' });

/** One reason why a spec refuses a value. */
export interface Problem {
  /** For a missing or unknown key, the path that ends in the key. */
  readonly path: DataPath;
  /** Other paths that this refusal can be said to come from, such as the object that lacks a key. */
  readonly also?: readonly DataPath[];
  readonly atKey?: boolean;
  /** Takes the problem's `path`, which a table puts under its row. */
  readonly messageAt: (path: DataPath) => Message;
  /** The mistake, whatever its place. */
  readonly form: string;
  /** The same for an id, where `form` holds wording. */
  readonly fault?: string;
  /** The constraint in the spec's own files. */
  readonly origin?: { readonly path: string; readonly pointer: DataPath };
}

export interface PlacedProblem extends Problem {
  readonly position: Partial<Position>;
}

/** A file to hold to a spec. Without `data`, it is written in the spec's own language. */
export interface Instance {
  readonly path: string;
  readonly text: string;
  readonly data?: DataFile;
}

/** A spec as one tree has it. */
export interface Spec {
  /** Where the spec is a JSON Schema, or stands for one. */
  readonly schema?: JsonSchema;
  /** Asks the tool, where there is one, whether the spec stands. Throws a `SpecFault` or a `CannotJudge`. */
  verify?(): void;
  /** Throws a `CannotJudge`. */
  check(instance: Instance): PlacedProblem[];
}

/** A spec, or why there is none, with the text of each file that decided that; undefined for a missing one. */
export interface Loaded {
  readonly files: ReadonlyMap<string, string | undefined>;
  readonly spec?: Spec;
  readonly fault?: SpecFault;
}

/** A spec that cannot be used as it is written. */
export class SpecFault extends Error {
  readonly path: string;
  readonly position: Partial<Position>;

  constructor(path: string, message: string, position: Partial<Position> = {}) {
    super(message);
    this.path = path;
    this.position = position;
  }
}

export function describeFault({ path, message }: SpecFault): string {
  return `The spec ${path} cannot be used: ${message.replace(/\.$/, '')}.`;
}

/** A spec that refers to something which is not there, and which a later step of a refactor may bring. */
export class DanglingSpec extends SpecFault {}

/** A missing tool, or a check that had to be stopped. */
export class CannotJudge extends Error {
  readonly hint: string;

  constructor(message: string, hint: string) {
    super(message);
    this.hint = hint;
  }
}
