import { indentationAt, plainText } from '../../support/text.js';
import { replaceLiteral } from '../edit.js';
import { Refusal } from '../refusal.js';
import { applySplices, literalSplices, type Splice } from '../splice.js';
import type { Replacement, Tolerance } from './steps.js';

/** Finds the places that a host would change, in plain text. */
type Search = (text: string, oldText: string, newText: string) => Splice[];

function straightened(text: string): string {
  return text.replace(/[\u2018\u2019]/g, "'").replace(/[\u201C\u201D]/g, '"');
}

/** Compares whole lines without their indentation, and moves the new text to where the old one stood. */
const byTrimmedLines: Search = (text, oldText, newText) => {
  const lines = text.split('\n');
  const starts = [0];
  for (const line of lines) starts.push((starts.at(-1) ?? 0) + line.length + 1);
  const trimmed = lines.map((line) => line.trim());
  const sought = oldText.split('\n').map((line) => line.trim());
  const ownIndent = indentationAt(newText, 0);
  const splices: Splice[] = [];
  for (let index = 0; index < lines.length; index++) {
    if (!sought.every((line, offset) => line === trimmed[index + offset])) continue;
    const indent = indentationAt(lines[index] ?? '', 0);
    const moved = newText.split('\n').map((line) => {
      const rest = line.startsWith(ownIndent) ? line.slice(ownIndent.length) : line.trimStart();
      return rest.trim() === '' ? '' : indent + rest;
    });
    const [start = 0, next = 0] = [starts[index], starts[index + sought.length]];
    splices.push({ start, end: next - 1, text: moved.join('\n') });
    index += sought.length - 1;
  }
  return splices;
};

const FALLBACKS: Readonly<Record<Tolerance, Search>> = {
  none: () => [],
  quotes: (text, oldText, newText) => literalSplices(straightened(text), straightened(oldText), newText),
  indentation: byTrimmedLines,
};

/** The text that a host's replacement leaves. Throws a `Refusal` where the host would fail, or would guess. */
export function replaceAsHost(saved: string, step: Replacement): string {
  const { oldText, newText, occurrences, tolerance } = step;
  if (oldText === newText) return saved;
  try {
    const edit = { old_string: oldText, new_string: newText, replace_all: occurrences === 'all' };
    return replaceLiteral(saved, edit);
  } catch (error) {
    if (!(error instanceof Refusal) || oldText === '') throw error;
    const search = [plainText(saved), plainText(oldText), plainText(newText)] as const;
    const literal = literalSplices(...search);
    const found = literal.length > 0 ? literal : FALLBACKS[tolerance](...search);
    if (found.length === 0 || (found.length > 1 && occurrences === 'only')) throw error;
    return applySplices(saved, occurrences === 'first' ? found.slice(0, 1) : found);
  }
}
