import { readSync } from 'node:fs';

/** Waits for a line on a pipe whose writer then waits in turn. Undefined once the writer is gone. */
export function readLine(descriptor) {
  const chunks = [];
  while (chunks.at(-1)?.at(-1) !== 0x0a) {
    const chunk = Buffer.allocUnsafe(2 ** 16);
    const length = readSync(descriptor, chunk);
    if (length === 0) return undefined;
    chunks.push(chunk.subarray(0, length));
  }
  return Buffer.concat(chunks).toString();
}
