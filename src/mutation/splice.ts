import { markOf, plainText } from '../support/text.js';

export interface TextRange {
  readonly start: number;
  readonly end: number;
}

/** A replacement, in the offsets of the plain text. */
export interface Splice extends TextRange {
  readonly text: string;
}

export function insertAt(offset: number, text: string): Splice {
  return { start: offset, end: offset, text };
}

/** Replaces each occurrence of a text that is not empty. */
export function literalSplices(plain: string, oldText: string, text: string): Splice[] {
  const splices: Splice[] = [];
  for (let at = plain.indexOf(oldText); at >= 0; at = plain.indexOf(oldText, at + oldText.length))
    splices.push({ start: at, end: at + oldText.length, text });
  return splices;
}

/** The ending of the line that holds an offset or, on an unended last line, of the line before. */
export function lineEndingAt(saved: string, offset: number): string {
  const next = saved.indexOf('\n', offset);
  return saved[(next < 0 ? saved.lastIndexOf('\n') : next) - 1] === '\r' ? '\r\n' : '\n';
}

/** Applies splices that do not overlap to a text as saved. New lines end as the line that they start on does. */
export function applySplices(saved: string, splices: readonly Splice[]): string {
  const plain = plainText(saved);
  let plainOffset = 0;
  let savedOffset = markOf(saved).length;
  const advanceTo = (offset: number): number => {
    for (; plainOffset < offset; plainOffset++) savedOffset += saved.startsWith('\r\n', savedOffset) ? 2 : 1;
    return savedOffset;
  };

  const hasCarriageReturns = saved.includes('\r');
  let result = '';
  let copied = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    const { start, end, text } = narrowed(plain, splice);
    const from = advanceTo(start);
    const ending = hasCarriageReturns && text.includes('\n') ? lineEndingAt(saved, from) : '\n';
    result += saved.slice(copied, from) + text.replace(/(?<!\r)\n/g, ending);
    copied = advanceTo(end);
  }
  return result + saved.slice(copied);
}

/** Leaves out what a splice repeats at either end, so that those lines keep their own endings. */
function narrowed(plain: string, { start, end, text }: Splice): Splice {
  const most = Math.min(end - start, text.length);
  let head = 0;
  while (head < most && plain[start + head] === text[head]) head++;
  let tail = 0;
  while (tail < most - head && plain[end - tail - 1] === text[text.length - tail - 1]) tail++;
  if (tail > 0 && text.startsWith('\r\n', text.length - tail - 1)) tail--;
  return { start: start + head, end: end - tail, text: text.slice(head, text.length - tail) };
}
