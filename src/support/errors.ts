/** The base of every error that prewrite throws on purpose. */
export class PrewriteError extends Error {
  override readonly name: string = 'PrewriteError';
}

/** The policy cannot be read, or holds something that is not allowed. */
export class PolicyError extends PrewriteError {
  override readonly name: string = 'PolicyError';
}

/** A caller passed something that the interface does not take. */
export class ArgumentError extends PrewriteError {
  override readonly name: string = 'ArgumentError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
