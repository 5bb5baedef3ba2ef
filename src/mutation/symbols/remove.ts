import { lineStartAt, restOfLine } from '../../support/text.js';
import { startWithDocs } from '../../syntax/nodes.js';
import { ts } from '../../syntax/ts.js';
import type { Splice, TextRange } from '../splice.js';
import { extentOf } from './layout.js';
import { ambiguity, entryOf, isOneDeclaration, lookUp, openSource, scopeAround } from './lookup.js';
import { rewritten } from './rewrite.js';

export function removeSymbol(path: string, saved: string, symbol: string): string {
  const nodes = lookUp(openSource(path, saved), symbol);
  const [first] = nodes;
  if (!first || !isOneDeclaration(nodes)) throw ambiguity(symbol, nodes);
  const [scope = scopeAround(path, symbol, first)] = nodes.map((node) => scopeAround(path, symbol, node));
  const entries = nodes.map(entryOf);
  const splices = sharesStatement(first) ? [declaratorRemoval(first)] : removalOf(entries);
  return rewritten({ path, saved, symbol, scope, replaced: entries, splices });
}

/** Whether a declaration is one of several variables in a statement. */
export function sharesStatement(
  node: ts.Node,
): node is ts.VariableDeclaration & { parent: ts.VariableDeclarationList } {
  return ts.isVariableDeclarationList(node.parent) && node.parent.declarations.length > 1;
}

function declaratorRemoval(node: ts.VariableDeclaration & { parent: ts.VariableDeclarationList }): Splice {
  const { declarations } = node.parent;
  const index = declarations.indexOf(node);
  const next = declarations[index + 1];
  if (next) return { start: node.getStart(), end: startWithDocs(next), text: '' };
  return { start: declarations[index - 1]?.end ?? node.pos, end: node.end, text: '' };
}

/** Takes entries out with their comments, and with a blank line that would be left over. */
export function removalOf(entries: readonly ts.Node[]): Splice[] {
  const text = entries[0]?.getSourceFile().text ?? '';
  const runs: TextRange[] = [];
  for (const { start, end } of entries.map(extentOf)) {
    const last = runs.at(-1);
    if (last && text.slice(last.end, start).trim() === '') runs[runs.length - 1] = { start: last.start, end };
    else runs.push({ start, end });
  }
  return runs.map((run) => ({ ...withSpareBlankLine(text, run), text: '' }));
}

function withSpareBlankLine(text: string, { start, end }: TextRange): TextRange {
  if (lineStartAt(text, start) !== start || text[end - 1] !== '\n') return { start, end };
  const above = start === 0 ? '' : text.slice(lineStartAt(text, start - 1), start);
  const below = restOfLine(text, end);
  const isLast = end === text.length || below.trimStart().startsWith('}');
  if (isLast) return { start: above.trim() === '' ? start - above.length : start, end };
  const isSpare = below.trim() === '' && (above.trim() === '' || above.trimEnd().endsWith('{'));
  return { start, end: isSpare ? Math.min(text.length, end + below.length + 1) : end };
}
