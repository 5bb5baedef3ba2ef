import { walk } from '../../syntax/nodes.js';
import { ts } from '../../syntax/ts.js';
import { indentationAt, type TextRange } from './layout.js';

/** Gives parts of a patch with the indentation that they lack for their destination. Literals stay as they are. */
export function indenter(
  file: ts.SourceFile,
  entries: readonly ts.Node[],
  wanted: string,
): (span: TextRange) => string {
  const { text } = file;
  const newlinesIn = ({ start, end }: TextRange): number[] =>
    [...text.slice(start, end).matchAll(/\n(?=[^\n])/g)].map(({ index }) => start + index);
  const inLiterals = new Set<number>();
  walk(file, (node) => {
    if (!ts.isStringLiteral(node) && !ts.isTemplateLiteralToken(node)) return;
    for (const offset of newlinesIn({ start: node.getStart(file), end: node.end })) inLiterals.add(offset);
  });

  const missing = new Map<number, string>();
  for (const entry of entries) {
    const start = entry.getStart();
    // The first line is often sent without its indentation, so the later ones tell how far in the code is.
    const later = newlinesIn({ start, end: entry.end })
      .filter((offset) => !inLiterals.has(offset))
      .map((offset) => indentationAt(text, offset + 1))
      .reduce((least, { length }) => Math.min(least, length), Infinity);
    const own = indentationAt(text, start).length;
    const margin = later === Infinity ? own : Math.max(own, later);
    for (const offset of newlinesIn({ start: entry.pos, end: entry.end })) {
      if (!inLiterals.has(offset)) missing.set(offset, wanted.slice(margin));
    }
  }
  return ({ start, end }) =>
    text
      .slice(start, end)
      .replace(/\n/g, (newline, index: number) => newline + (missing.get(start + index) ?? ''));
}
