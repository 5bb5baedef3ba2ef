import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { closeSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { decodeText, isUtf16 } from '../support/decode.js';

/** A larger file is never held in memory. */
export const MAX_FILE_BYTES = 32 * 1024 * 1024;
const CHUNK_BYTES = 1024 * 1024;
const PLACEHOLDER = '\0prewrite: not read, ';

export type Opacity = 'binary' | 'too large' | 'unreadable';

export interface Content {
  /** The id that git gives these bytes. */
  readonly id: string;
  readonly text: string;
}

/** What a tree holds in place of a text. It differs when the bytes differ, and no parser accepts it. */
export function placeholder(opacity: Opacity, id: string): string {
  return `${PLACEHOLDER}${opacity}, ${id}`;
}

/** Why a tree holds a placeholder for a file; undefined for a real text. */
export function opacityOf(text: string): Opacity | undefined {
  return text.startsWith(PLACEHOLDER)
    ? (text.slice(PLACEHOLDER.length).split(',', 1)[0] as Opacity)
    : undefined;
}

export function mentionsPlaceholder(text: string): boolean {
  return text.includes(PLACEHOLDER);
}

export function textOf(bytes: Uint8Array, id: string): string {
  return !isUtf8(bytes) && bytes.includes(0) && !isUtf16(bytes)
    ? placeholder('binary', id)
    : decodeText(bytes);
}

export function blobId(bytes: Uint8Array, algorithm: string = 'sha1'): string {
  return createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
}

/** The id of a file of any size, in constant memory. */
export function blobIdOfFile(absolute: string, algorithm: string = 'sha1'): string {
  const file = openSync(absolute, 'r');
  try {
    const { size } = fstatSync(file);
    const hash = createHash(algorithm).update(`blob ${size}\0`);
    const chunk = Buffer.allocUnsafe(Math.min(size + 1, CHUNK_BYTES));
    for (let count; (count = readSync(file, chunk)) > 0;) hash.update(chunk.subarray(0, count));
    return hash.digest('hex');
  } finally {
    closeSync(file);
  }
}

/** A regular file's text, or its placeholder. */
export function readContent(absolute: string, size: number, algorithm?: string): Content {
  try {
    if (size > MAX_FILE_BYTES) {
      const id = blobIdOfFile(absolute, algorithm);
      return { id, text: placeholder('too large', id) };
    }
    const bytes = readFileSync(absolute);
    const id = blobId(bytes, algorithm);
    return { id, text: textOf(bytes, id) };
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    // Any other failure, such as too many open files, says nothing lasting about this file.
    if (!['EACCES', 'EPERM', 'ENOENT', 'ENOTDIR', 'EISDIR'].includes(code)) throw error;
    return { id: code, text: placeholder('unreadable', code) };
  }
}

/** Whether a regular file is the one that a tree read as `text`. */
export function holdsText(absolute: string, size: number, text: string): boolean {
  const algorithm = opacityOf(text) && /[\da-f]{64}$/.test(text) ? 'sha256' : 'sha1';
  return readContent(absolute, size, algorithm).text === text;
}
