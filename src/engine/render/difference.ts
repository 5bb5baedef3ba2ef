import { PrewriteError } from '../../support/errors.js';
import { sorted } from '../../support/order.js';
import { printable } from '../../support/terminal.js';

/** The bytes of each file of an artifact. One that is a single text has the name `''`. */
export type Files = ReadonlyMap<string, Uint8Array>;

/** The first place at which two renderings part. */
export interface Difference {
  /** The file, where the artifact has several. */
  readonly path?: string;
  /** Counts bytes from 0. */
  readonly offset: number;
  /** Count from 1, the column in bytes. */
  readonly line: number;
  readonly column: number;
  /** The byte of each rendering; null where it has ended, or lacks the file. */
  readonly first: number | null;
  readonly second: number | null;
}

/** An artifact came out differently the second time. */
export class NotReproducibleError extends PrewriteError {
  override readonly name: string = 'NotReproducibleError';
  readonly difference: Difference;

  constructor(message: string, difference: Difference) {
    super(message);
    this.difference = difference;
  }
}

const CONTEXT_BYTES = 30;
const NEWLINE = 0x0a;

function differenceOf(first: Uint8Array, second: Uint8Array): Difference {
  let [offset, line, lineStart] = [0, 1, 0];
  for (; offset < first.length && first[offset] === second[offset]; offset++) {
    if (first[offset] === NEWLINE) [line, lineStart] = [line + 1, offset + 1];
  }
  return {
    offset,
    line,
    column: offset - lineStart + 1,
    first: first[offset] ?? null,
    second: second[offset] ?? null,
  };
}

function around(bytes: Uint8Array, offset: number): string {
  const byte = bytes[offset]?.toString(16).padStart(2, '0');
  const part = bytes.subarray(Math.max(0, offset - CONTEXT_BYTES), offset + CONTEXT_BYTES);
  const text = JSON.stringify(new TextDecoder('utf-8', { ignoreBOM: true }).decode(part));
  return `${byte === undefined ? 'ends' : `0x${byte}`} in ${printable(text)}`;
}

/** Throws a `NotReproducibleError` that shows the first byte that differs, taking the files in order of name. */
export function assertSame(firstFiles: Files, secondFiles: Files): void {
  for (const path of sorted(new Set([...firstFiles.keys(), ...secondFiles.keys()]))) {
    const [first, second] = [firstFiles.get(path), secondFiles.get(path)];
    if (first && second && Buffer.compare(first, second) === 0) continue;
    const difference = {
      ...(path !== '' && { path }),
      ...differenceOf(first ?? new Uint8Array(), second ?? new Uint8Array()),
    };
    const { offset, line, column } = difference;
    const name = printable(path) || 'The output';
    const message =
      first && second
        ? `${name} differs between two renderings at byte ${offset} (line ${line}, column ${column}).\n  first:  ${around(first, offset)}\n  second: ${around(second, offset)}`
        : `${name} exists only in the ${first ? 'first' : 'second'} of two renderings.`;
    throw new NotReproducibleError(message, difference);
  }
}
