import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';

/** A file's bytes as text, read as the compiler reads them: UTF-8, unless a byte-order mark, which is kept, says UTF-16. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { ignoreBOM: true }).decode(bytes);
}
