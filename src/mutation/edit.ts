import { plainText } from '../support/text.js';
import type { Message } from '../verdict/message.js';
import { MESSAGES } from './messages.js';
import { nearestPassages } from './near.js';
import { Refusal } from './refusal.js';
import { applySplices, BYTE_ORDER_MARK } from './splice.js';

export interface LiteralEdit {
  readonly old_string: string;
  readonly new_string: string;
  readonly replace_all?: boolean;
}

const LINES_LISTED = 10;

/** Replaces literal text in a text as saved, whatever its line endings. Throws a `Refusal`. */
export function replaceLiteral(saved: string, edit: LiteralEdit): string {
  const { old_string: wanted, new_string: replacement } = edit;
  if (wanted === replacement) {
    throw mismatch(MESSAGES.sameStrings());
  }
  const plain = plainText(saved);
  if (wanted === '') {
    if (plain === '') return saved + replacement;
    throw mismatch(MESSAGES.emptyOldString());
  }
  // An edit that spells out these characters means them, and may be there to remove them.
  if ((wanted.includes('\r') || wanted.startsWith(BYTE_ORDER_MARK)) && saved.includes(wanted)) {
    occurrences(saved, wanted, edit);
    return saved.split(wanted).join(replacement);
  }
  const sought = wanted.replaceAll('\r\n', '\n');
  const text = sought === wanted ? replacement : replacement.replaceAll('\r\n', '\n');
  const splices = occurrences(plain, sought, edit).map((start) => ({
    start,
    end: start + sought.length,
    text,
  }));
  return applySplices(saved, splices);
}

function occurrences(text: string, wanted: string, edit: LiteralEdit): number[] {
  const starts: number[] = [];
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + wanted.length)) starts.push(at);
  if (starts.length === 0) {
    const { line, description } = nearestPassages(text.split('\n'), wanted.split('\n'));
    throw mismatch(MESSAGES.oldStringMissing({ description }), line);
  }
  if (starts.length > 1 && !edit.replace_all) {
    const lines = starts.slice(0, LINES_LISTED).map((start) => text.slice(0, start).split('\n').length);
    throw mismatch(MESSAGES.oldStringRepeats({ starts, lines, linesListed: LINES_LISTED }), lines[0]);
  }
  return starts;
}

function mismatch(message: Message, line?: number): Refusal {
  return new Refusal('edit-mismatch', { message, line });
}
