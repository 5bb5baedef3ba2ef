import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';

/** A file's bytes as text, read as the compiler reads them: UTF-8, unless a byte-order mark, which is kept, says UTF-16. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { ignoreBOM: true }).decode(bytes);
}

export function isUtf16(bytes: Uint8Array): boolean {
  return getBOMEncoding(bytes)?.startsWith('utf-16') ?? false;
}

/** The bytes for a text that replaces a file. One that keeps the file's byte-order mark keeps its encoding. */
export function encodeText(text: string, oldStart: Uint8Array): Buffer {
  if (!text.startsWith('\uFEFF') || !isUtf16(oldStart)) return Buffer.from(text);
  const bytes = Buffer.from(text, 'utf16le');
  return getBOMEncoding(oldStart) === 'utf-16be' ? bytes.swap16() : bytes;
}
