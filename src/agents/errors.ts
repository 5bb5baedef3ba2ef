import { PrewriteError } from '../support/errors.js';

export type DenialReason =
  | 'unknown-agent'
  | 'blocked-tool'
  | 'tool-not-granted'
  | 'call-not-allowed'
  | 'unknown-channel'
  | 'missing-evidence';

/** Why the registry refuses an action. */
export interface Denial {
  readonly reason: DenialReason;
  readonly message: string;
  /** For `missing-evidence`, the fields. */
  readonly missing?: readonly string[];
}

/** The registry does not allow the action. */
export class PolicyDenied extends PrewriteError {
  override readonly name: string = 'PolicyDenied';
  readonly gate = 'POLICY_DENIED';
  readonly reason: DenialReason;
  /** The evidence fields that were absent or empty. */
  readonly missing: readonly string[];

  constructor({ reason, message, missing = [] }: Denial) {
    super(message);
    this.reason = reason;
    this.missing = missing;
  }
}

/** A file of the registry is missing or malformed, so nothing can be allowed. */
export class RegistryError extends PrewriteError {
  override readonly name: string = 'RegistryError';
  readonly path: string;
  readonly line: number;
  /** The message without the place. */
  readonly fault: string;

  constructor(path: string, line: number, fault: string) {
    super(`${path}:${line}: ${fault}`);
    this.path = path;
    this.line = line;
    this.fault = fault;
  }
}
