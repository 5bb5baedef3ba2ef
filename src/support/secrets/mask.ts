import { textsIn } from '../record.js';
import { secretsIn } from './scan.js';

/** A quotation may cut a secret short, so any piece of this length is masked. No secret is shorter. */
const PIECE = 8;
/** The fields that name things, and must stay as they are. */
const NAMES = new Set(['id', 'status', 'gate', 'rule', 'path']);

function piecesOf(texts: Iterable<string>): Set<string> {
  const pieces = new Set<string>();
  for (const text of texts) {
    for (const { value } of secretsIn(text)) {
      for (let at = 0; at + PIECE <= value.length; at++) pieces.add(value.slice(at, at + PIECE));
    }
  }
  return pieces;
}

function maskPieces(text: string, pieces: ReadonlySet<string>): string {
  let [masked, copied] = ['', 0];
  for (let start = 0; start + PIECE <= text.length; start++) {
    if (!pieces.has(text.slice(start, start + PIECE))) continue;
    let end = start + PIECE;
    while (end < text.length && pieces.has(text.slice(end + 1 - PIECE, end + 1))) end++;
    const from = Math.max(start, copied);
    masked += text.slice(copied, from) + text.slice(from, end).replace(/\S/g, '*');
    [copied, start] = [end, end - PIECE];
  }
  return masked + text.slice(copied);
}

/**
 * Plain data with asterisks in place of every secret, whole or in part, that it or one of the `sources` holds. Lines and
 * columns stay. It is the same object if there is no secret.
 */
export function withoutSecrets<Data>(data: Data, sources: Iterable<string | null | undefined> = []): Data {
  const pieces = piecesOf([textsIn(data).join('\n'), ...[...sources].map((text) => text ?? '')]);
  if (pieces.size === 0) return data;
  return JSON.parse(JSON.stringify(data), (key, value: unknown) =>
    typeof value === 'string' && !NAMES.has(key) ? maskPieces(value, pieces) : value,
  ) as Data;
}
