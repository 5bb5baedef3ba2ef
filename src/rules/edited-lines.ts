import type { FileChange } from '../files/change.js';
import { perObject } from '../support/memo.js';

const STEP = 256;

/** How many characters two texts share at one end, up to `most`. */
function sharedLength(most: number, isSame: (from: number, to: number) => boolean): number {
  let length = 0;
  for (const step of [STEP, 1]) while (length + step <= most && isSame(length, length + step)) length += step;
  return length;
}

/** The whole lines of a file's new text from its first difference to its last. Rules look there before they look closer. */
export const editedText: (file: FileChange) => string = perObject(({ before, after }: FileChange) => {
  if (before === null || after === null) return after ?? '';
  const most = Math.min(before.length, after.length);
  const head = sharedLength(most, (from, to) => before.slice(from, to) === after.slice(from, to));
  const fromEnd = (text: string, from: number, to: number): string =>
    text.slice(text.length - to, text.length - from);
  const tail = sharedLength(
    most - head,
    (from, to) => fromEnd(before, from, to) === fromEnd(after, from, to),
  );
  const end = after.indexOf('\n', after.length - tail);
  return after.slice(head === 0 ? 0 : after.lastIndexOf('\n', head - 1) + 1, end < 0 ? undefined : end);
});
