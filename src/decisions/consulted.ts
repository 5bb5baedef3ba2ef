import { posix } from 'node:path';
import { toTreePath } from '../files/paths.js';
import type { Tree } from '../files/tree.js';
import type { Policy } from '../policy/schema.js';
import type { DecisionRecord } from './record.js';
import { decisionsIn } from './store.js';

/** A text shows a record if it holds this share of its lines. A search hit or a rejection's quote holds less. */
const SHOWN_SHARE = 0.9;

/** The records that a text shows nearly whole, such as the output of `cat`, with or without line numbers. */
export function recordsShownIn(tree: Tree, policy: Policy, text: string): DecisionRecord[] {
  return decisionsIn(tree, policy)
    .enforceable()
    .filter((record) => isShownIn(record, text));
}

function isShownIn(record: DecisionRecord, text: string): boolean {
  const lines = record.text.split('\n').filter((line) => /[\p{L}\d]/u.test(line));
  let spare = lines.length - Math.ceil(lines.length * SHOWN_SHARE);
  return lines.every((line) => text.includes(line.trim()) || spare-- > 0);
}

/** Whether an entry of a mutation's `decisions` means this record: `0001`, `1`, `ADR-0001`, its file name or path. */
export function isReferenceTo(record: DecisionRecord, reference: string): boolean {
  const digits = /^(?:adr[-_ #]*)?(\d+)$/i.exec(reference.trim())?.[1];
  if (digits !== undefined) return Number(digits) === record.number;
  return [record.path, posix.basename(record.path), stemOf(record)].includes(toTreePath(reference) ?? '');
}

const MENTIONS = [
  /\b(?:adrs?|decisions?)(?:[-_/:#]|[ \t])*(\d+(?:[ \t]*(?:,|and|&)[ \t]*\d+)*)(?!\w|\.\d)/gi,
  // The bare number, as the file name has it.
  /(?<![\w.#:/-])(0\d{2,})(?![\w-]|[.:]\d)/g,
];

/** Whether a commit message names the record: `ADR-1`, `Decisions: 1, 2`, `0001` or its file name. */
export function isNamedIn(record: DecisionRecord, message: string): boolean {
  if (record.number === undefined) return message.includes(posix.basename(record.path));
  const numbers = MENTIONS.flatMap((mention) =>
    [...message.matchAll(mention)].flatMap(([, list]) => list?.match(/\d+/g) ?? []),
  );
  return (
    numbers.map(Number).includes(record.number) ||
    (stemOf(record) !== record.id && message.includes(stemOf(record)))
  );
}

function stemOf(record: DecisionRecord): string {
  return posix.parse(record.path).name;
}
