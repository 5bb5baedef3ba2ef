import { excerpt, indentationAt } from '../../support/text.js';
import { positionOf } from '../../syntax/nodes.js';
import { namesOf, parseSymbol } from '../../syntax/symbols.js';
import { ts } from '../../syntax/ts.js';
import { Refusal } from '../refusal.js';
import type { Splice } from '../splice.js';
import { mergeImports } from './imports.js';
import {
  ambiguity,
  entryOf,
  isOneDeclaration,
  lookUp,
  meaningOf,
  openSource,
  scopeAround,
} from './lookup.js';
import { MESSAGES } from './messages.js';
import { foreignCode, type Patch, type Piece, readPatch } from './patch.js';
import { sharesStatement } from './remove.js';
import { commentSplices, replacementOf } from './replace.js';
import { rewritten } from './rewrite.js';

/** Old declarations, and the pieces that take their place. */
interface Swap {
  readonly nodes: readonly ts.Node[];
  readonly pieces: readonly Piece[];
}

export function modifySymbol(
  path: string,
  saved: string,
  { symbol, patch: written }: { symbol: string; patch: string },
): string {
  const file = openSource(path, saved);
  const nodes = lookUp(file, symbol);
  const [scope, ...others] = new Set(nodes.map((node) => scopeAround(path, symbol, node)));
  const [first] = nodes;
  // A patch does not choose between a static and an instance member: a forgotten `static` would replace the wrong one.
  const isShared = new Set(nodes.map((node) => meaningOf(node) === 'static')).size > 1;
  if (!first || !scope || others.length > 0 || isShared) throw ambiguity(symbol, nodes);

  const { name } = parseSymbol(symbol);
  const names = namesOf(first).filter((own) => name === own || name.endsWith(`.${own}`));
  const offset = entryOf(first).getStart();
  const patch = readPatch(written, {
    path,
    symbol,
    names,
    scope,
    offset,
    indentation: indentationAt(file.text, offset),
  });
  const swaps = swapsOf(symbol, nodes, patch.pieces).flatMap(splitAccessors);
  return rewritten({
    path,
    saved,
    symbol,
    scope,
    replaced: swaps.flatMap((swap) => swap.nodes.map(entryOf)),
    splices: [
      ...mergeImports(file, patch.imports),
      ...swaps.flatMap((swap) => splicesOf(symbol, swap, patch)),
    ],
  });
}

/** Where a name has several meanings, such as a type and a constant, the patch says which of them it replaces. */
function swapsOf(symbol: string, nodes: readonly ts.Node[], pieces: readonly Piece[]): Swap[] {
  const meanings = new Set(pieces.map(({ declaration }) => meaningOf(declaration)));
  const isPlain = meanings.size === 1 && new Set(nodes.map(meaningOf)).size === 1;
  return [...meanings].map((meaning) => {
    const swap = {
      nodes: nodes.filter((node) => isPlain || meaningOf(node) === meaning),
      pieces: pieces.filter(({ declaration }) => meaningOf(declaration) === meaning),
    };
    const isExtra = swap.nodes.length === 0 && meanings.size > 1;
    if (isExtra || !isOneDeclaration(swap.pieces.map(({ declaration }) => declaration))) {
      throw foreignCode(symbol, 'holds a second declaration of that name');
    }
    if (swap.nodes.length === 0 || !isOneDeclaration(swap.nodes)) throw ambiguity(symbol, nodes);
    return swap;
  });
}

/** A getter replaces the getter and a setter the setter, whatever their order. */
function splitAccessors(swap: Swap): Swap[] {
  const { nodes, pieces } = swap;
  if (nodes.length < 2 || !nodes.every(ts.isAccessor) || !pieces.every(({ entry }) => ts.isAccessor(entry)))
    return [swap];
  return pieces.map((piece) => ({
    nodes: nodes.filter(({ kind }) => kind === piece.entry.kind),
    pieces: [piece],
  }));
}

function splicesOf(symbol: string, { nodes, pieces }: Swap, patch: Patch): Splice[] {
  const [node] = nodes;
  const [piece] = pieces;
  if (node && piece && sharesStatement(node)) return declaratorSplices(symbol, node, piece, patch);
  return replacementOf(nodes.map(entryOf), pieces, patch);
}

function declaratorSplices(symbol: string, node: ts.Node, piece: Piece, patch: Patch): Splice[] {
  const keywordsOf = (entry: ts.Node): string | undefined =>
    ts.isVariableStatement(entry)
      ? excerpt(entry.getSourceFile().text.slice(entry.getStart(), entry.declarationList.declarations.pos))
      : undefined;
  const keywords = keywordsOf(entryOf(node));
  if (keywords !== keywordsOf(piece.entry)) {
    throw new Refusal('invalid-patch', MESSAGES.sharedStatement({ symbol, keywords }), positionOf(node));
  }
  const text = patch.textOf({ start: piece.declaration.getStart(), end: piece.declaration.end });
  const isFirst = ts.isVariableDeclarationList(node.parent) && node.parent.declarations[0] === node;
  return [
    ...commentSplices(isFirst ? entryOf(node) : node, piece, patch),
    { start: node.getStart(), end: node.end, text },
  ];
}
