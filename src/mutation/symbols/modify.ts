import { positionOf } from '../../compiler/nodes.js';
import { namesOf, parseSymbol } from '../../compiler/symbols.js';
import { ts } from '../../compiler/ts.js';
import { excerpt } from '../../support/text.js';
import { Refusal } from '../refusal.js';
import type { Splice } from '../splice.js';
import { commit } from './commit.js';
import { mergeImports } from './imports.js';
import {
  type Comment,
  endOf,
  indentationAt,
  isDocComment,
  ownComments,
  restOfLine,
  startsLine,
} from './layout.js';
import {
  ambiguity,
  entryOf,
  isOneDeclaration,
  lookUp,
  meaningOf,
  openSource,
  scopeAround,
  USE_EDIT,
} from './lookup.js';
import { foreignCode, type Patch, type Piece, readPatch } from './patch.js';
import { removalOf, sharesStatement } from './remove.js';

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
  return commit({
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
  const entries = nodes.map(entryOf);
  const homes = homesOf(entries, pieces);
  const kept = entries.flatMap((entry, index) => {
    const housed = pieces.filter((_piece, position) => homes[position]?.index === index);
    const heir = pieces.find(
      (_piece, position) => homes[position]?.index === index && homes[position].inherits,
    );
    return housed.length > 0 ? replacement(entry, housed, heir ?? (housed[0] as Piece), patch) : [];
  });
  return [
    ...kept,
    ...removalOf(entries.filter((_entry, index) => !homes.some((home) => home.index === index))),
  ];
}

/**
 * The old entry at which each piece goes, and whether it inherits that entry's comments. An unchanged overload
 * stays with its own, and the pieces between two such take the entries between them in order.
 */
function homesOf(
  entries: readonly ts.Node[],
  pieces: readonly Piece[],
): { index: number; inherits: boolean }[] {
  const formOf = (node: ts.Node): string =>
    ts.isFunctionLike(node) && 'body' in node && node.body
      ? 'implementation'
      : node.getText().replace(/[\s;]/g, '');
  const oldForms = entries.map(formOf);
  let next = 0;
  const twins = pieces.map(({ entry }) => {
    const index = oldForms.indexOf(formOf(entry), next);
    if (index >= 0) next = index + 1;
    return index;
  });
  // The symbol's doc comment is on its first overload, or else on the lone function that is getting overloads.
  if (pieces.length === 1 || entries.length === 1) {
    const heir = pieces.length === 1 || oldForms[0] === 'implementation' ? 0 : Math.max(0, twins.indexOf(0));
    return pieces.map((_piece, position) => ({ index: 0, inherits: position === heir }));
  }
  next = 0;
  return twins.map((twin, position) => {
    const limit = twins.slice(position).find((index) => index >= 0) ?? entries.length;
    if (twin < 0 && next >= limit) return { index: Math.max(0, next - 1), inherits: false };
    next = (twin < 0 ? next : twin) + 1;
    return { index: next - 1, inherits: true };
  });
}

/** Puts the heir in the place of an entry, under that entry's comments, and the other pieces around it. */
function replacement(entry: ts.Node, pieces: readonly Piece[], heir: Piece, patch: Patch): Splice[] {
  const { text } = entry.getSourceFile();
  const start = entry.getStart();
  const end = endOf(entry);
  const newline = `\n${indentationAt(text, start)}`;
  const whole = ({ entry: node, comments }: Piece): string =>
    patch.textOf({ start: comments[0]?.start ?? node.getStart(), end: node.end });
  const comma = ts.isObjectLiteralExpression(entry.parent) ? ',' : '';
  const isSpaced = pieces.slice(1).some((piece) => /^[ \t]*\n\s*\n/.test(piece.entry.getFullText()));
  const separator = comma + (isSpaced ? '\n' : '') + newline;
  const earlier = pieces.slice(0, pieces.indexOf(heir)).map((piece) => whole(piece) + separator);
  const later = pieces.slice(pieces.indexOf(heir) + 1).map((piece) => separator + whole(piece));
  const code = patch.textOf({ start: heir.entry.getStart(), end: heir.entry.end });
  const top = ownComments(entry)[0]?.start ?? start;
  return [
    { start: top, end: top, text: earlier.join('') },
    ...commentSplices(entry, heir, patch),
    { start, end, text: code + later.join('') },
    ...trailerSplices(text, end, pieces.at(-1)?.trailer ?? '', newline),
  ];
}

/** A doc comment in the patch replaces the old one. Its other comments are added, unless they are there already. */
function commentSplices(entry: ts.Node, { comments }: Piece, patch: Patch): Splice[] {
  const { text } = entry.getSourceFile();
  const start = entry.getStart();
  const oldDoc = ownComments(entry).findLast(isDocComment);
  const newDoc = comments.findLast(isDocComment);
  const present = excerpt(text.slice(entry.pos, start), Infinity);
  const insertion = (comment: Comment, at: number): Splice => {
    const isInline = !startsLine(text, at) && comment.text.startsWith('/*');
    return {
      start: at,
      end: at,
      text: patch.textOf(comment) + (isInline ? ' ' : `\n${indentationAt(text, at)}`),
    };
  };
  return comments.flatMap((comment) => {
    if (comment === newDoc && oldDoc)
      return { start: oldDoc.start, end: oldDoc.end, text: patch.textOf(comment) };
    if (present.includes(excerpt(comment.text, Infinity))) return [];
    // A new doc comment goes above a directive, which is about the line after it.
    const isAbove = newDoc !== undefined && comment.start <= newDoc.start;
    const directive = ownComments(entry).find((own) =>
      /^\/[/*]\s*(@ts-|\S+-(disable|ignore)\b)/.test(own.text),
    );
    return insertion(comment, (isAbove ? (oldDoc ?? directive)?.start : undefined) ?? start);
  });
}

/** A line comment after the declaration must not swallow what follows on that line of the file. */
function trailerSplices(text: string, end: number, trailer: string, newline: string): Splice[] {
  const at = text[end] === ',' ? end + 1 : end;
  if (trailer === '' || text.startsWith(trailer, at)) return [];
  return [{ start: at, end: at, text: trailer + (restOfLine(text, at).trim() === '' ? '' : newline) }];
}

function declaratorSplices(symbol: string, node: ts.Node, piece: Piece, patch: Patch): Splice[] {
  const keywordsOf = (entry: ts.Node): string | undefined =>
    ts.isVariableStatement(entry)
      ? excerpt(entry.getSourceFile().text.slice(entry.getStart(), entry.declarationList.declarations.pos))
      : undefined;
  const keywords = keywordsOf(entryOf(node));
  if (keywords !== keywordsOf(piece.entry)) {
    throw new Refusal('invalid-patch', {
      ...positionOf(node),
      error: `'${symbol}' shares its statement with other variables, so the patch cannot change '${keywords}'.`,
      hint: `Start the patch with '${keywords} ${symbol}', or split the statement. ${USE_EDIT}`,
    });
  }
  const text = patch.textOf({ start: piece.declaration.getStart(), end: piece.declaration.end });
  const isFirst = ts.isVariableDeclarationList(node.parent) && node.parent.declarations[0] === node;
  return [
    ...commentSplices(isFirst ? entryOf(node) : node, piece, patch),
    { start: node.getStart(), end: node.end, text },
  ];
}
