import { BYTE_ORDER_MARK, lineNumberAt, plainText } from '../support/text.js';
import { MESSAGES } from './messages.js';
import { nearestPassages } from './near.js';
import { Refusal } from './refusal.js';
import { applySplices, literalSplices, type Splice } from './splice.js';

interface LiteralEdit {
  readonly old_string: string;
  readonly new_string: string;
  readonly replace_all?: boolean;
}

const LINES_LISTED = 10;

/** Replaces literal text in a text as saved, whatever its line endings. Throws a `Refusal`. */
export function replaceLiteral(saved: string, edit: LiteralEdit): string {
  const { old_string: wanted, new_string: replacement } = edit;
  if (wanted === replacement) throw new Refusal('edit-mismatch', MESSAGES.sameStrings());
  const plain = plainText(saved);
  if (wanted === '') {
    if (plain === '') return saved + replacement;
    throw new Refusal('edit-mismatch', MESSAGES.emptyOldString());
  }
  // An edit that spells out these characters means them, and may be there to remove them.
  if ((wanted.includes('\r') || wanted.startsWith(BYTE_ORDER_MARK)) && saved.includes(wanted)) {
    occurrences(saved, wanted, replacement, edit);
    return saved.split(wanted).join(replacement);
  }
  const sought = wanted.replaceAll('\r\n', '\n');
  const text = sought === wanted ? replacement : replacement.replaceAll('\r\n', '\n');
  return applySplices(saved, occurrences(plain, sought, text, edit));
}

function occurrences(text: string, wanted: string, replacement: string, edit: LiteralEdit): Splice[] {
  const splices = literalSplices(text, wanted, replacement);
  if (splices.length === 0) {
    const { line, description } = nearestPassages(text.split('\n'), wanted.split('\n'));
    throw new Refusal('edit-mismatch', MESSAGES.oldStringMissing({ description }), { line });
  }
  if (splices.length > 1 && !edit.replace_all) {
    const lines = splices.slice(0, LINES_LISTED).map(({ start }) => lineNumberAt(text, start));
    const message = MESSAGES.oldStringRepeats({ count: splices.length, lines });
    throw new Refusal('edit-mismatch', message, { line: lines[0] });
  }
  return splices;
}
