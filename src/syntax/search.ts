import { walk } from './nodes.js';
import { ts } from './ts.js';

/** A stretch of a file. */
export interface SourceSpan {
  readonly path: string;
  readonly file: ts.SourceFile;
  readonly start: number;
  readonly end: number;
}

export type Side = 'before' | 'after';

export function wholeFile(path: string, file: ts.SourceFile): SourceSpan {
  return { path, file, start: 0, end: file.end };
}

/**
 * The innermost node at each match of a global expression. Text only narrows the search, so that the walk
 * leaves out every subtree without a match; callers decide on syntax.
 */
export function nodesAt(
  { file, start, end }: SourceSpan,
  words: RegExp,
): { node: ts.Node; offset: number }[] {
  const hits = Array.from(file.text.slice(start, end).matchAll(words), ({ index }) => ({
    node: file as ts.Node,
    offset: start + index,
  }));
  if (hits.length === 0) return hits;
  let first = 0;
  walk(file, (node) => {
    while ((hits[first]?.offset ?? Infinity) < node.pos) first++;
    let index = first;
    for (let hit = hits[index]; hit && hit.offset < node.end; hit = hits[++index]) hit.node = node;
    return index > first;
  });
  return hits;
}

/** An expression that finds the given names, and any name that is spelled with an escape. */
export function anyOf(names: Iterable<string>): RegExp {
  const alternatives = [...names].map((name) => name.replaceAll('$', '\\$'));
  return new RegExp(`(?:${alternatives.join('|')})(?!\\w)|\\\\[ux]`, 'g');
}

/** The identifiers and strings at the matches. */
export function namesAt(span: SourceSpan, words: RegExp): (ts.Identifier | ts.StringLiteralLike)[] {
  const nodes = new Set(nodesAt(span, words).map(({ node }) => node));
  return [...nodes].filter((node) => ts.isIdentifier(node) || ts.isStringLiteralLike(node));
}

/** How many statements at the start of two lists are the same, and how many of the others at the end. */
export function sharedEnds(
  before: readonly ts.Statement[],
  after: readonly ts.Statement[],
): { leading: number; trailing: number } {
  const isSame = (index: number): boolean =>
    before.at(index)?.getFullText() === after.at(index)?.getFullText();
  const shared = Math.min(before.length, after.length);
  let leading = 0;
  while (leading < shared && isSame(leading)) leading++;
  let trailing = 0;
  while (leading + trailing < shared && isSame(-trailing - 1)) trailing++;
  return { leading, trailing };
}
