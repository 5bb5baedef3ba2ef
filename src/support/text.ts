import { createHash } from 'node:crypto';

export const BYTE_ORDER_MARK = '\uFEFF';

export function markOf(saved: string): string {
  return saved.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
}

/** The text as rules see it: no byte-order mark, and LF line endings. Lines and columns are unchanged. */
export function plainText(text: string): string {
  const unmarked = text.slice(markOf(text).length);
  return unmarked.includes('\r') ? unmarked.replaceAll('\r\n', '\n') : unmarked;
}

export function digest(...parts: readonly (string | number | null)[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex');
}

/** One line of bounded length, for quoting code in a message. */
export function excerpt(text: string, length: number = 160): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > length ? `${line.slice(0, length - 1)}…` : line;
}

export function restOfLine(text: string, offset: number): string {
  const end = text.indexOf('\n', offset);
  return text.slice(offset, end < 0 ? undefined : end);
}

export function lineStartAt(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** The white space that starts the line of an offset. */
export function indentationAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStartAt(text, offset)))?.[0] ?? '';
}

/** The whole line that holds an offset. */
export function lineAt(text: string, offset: number): string {
  return restOfLine(text, lineStartAt(text, offset));
}

export function lineNumberAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}
