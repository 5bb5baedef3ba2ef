import { plainText } from '../support/text.js';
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
    throw mismatch('old_string and new_string are the same.', 'Put the changed text in new_string.');
  }
  const plain = plainText(saved);
  if (wanted === '') {
    if (plain === '') return saved + replacement;
    throw mismatch(
      'old_string is empty, and the file is not.',
      'Quote the text to replace, or replace the whole file with write_file.',
    );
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
    const hint = 'Copy old_string from the file as it is now, white space included.';
    throw mismatch(`old_string is not in the file.${description}`, hint, line);
  }
  if (starts.length > 1 && !edit.replace_all) {
    const lines = starts.slice(0, LINES_LISTED).map((start) => text.slice(0, start).split('\n').length);
    throw mismatch(
      `old_string occurs ${starts.length} times, on lines ${lines.join(', ')}${starts.length > LINES_LISTED ? ' and later' : ''}.`,
      'Add neighbouring text to old_string until it occurs once, or set replace_all.',
      lines[0],
    );
  }
  return starts;
}

function mismatch(error: string, hint: string, line?: number): Refusal {
  return new Refusal('edit-mismatch', { error, hint, line });
}
