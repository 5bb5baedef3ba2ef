import { excerpt, indentationAt, restOfLine } from '../../support/text.js';
import { isFunction } from '../../syntax/expressions.js';
import { ts } from '../../syntax/ts.js';
import { insertAt, type Splice } from '../splice.js';
import { type Comment, endOf, isDocComment, ownComments, startsLine, startWithComments } from './layout.js';
import type { Patch, Piece } from './patch.js';
import { removalOf } from './remove.js';

/** Puts the pieces of a patch in the place of a declaration's entries, of which overloads make several. */
export function replacementOf(entries: readonly ts.Node[], pieces: readonly Piece[], patch: Patch): Splice[] {
  const placements = placementsOf(entries, pieces);
  const kept = entries.flatMap((entry, index) => {
    const placed = pieces.filter((_piece, position) => placements[position]?.index === index);
    const successor = pieces.find(
      (_piece, position) => placements[position]?.index === index && placements[position].inherits,
    );
    return placed.length > 0 ? replacement(entry, placed, successor ?? (placed[0] as Piece), patch) : [];
  });
  return [
    ...kept,
    ...removalOf(
      entries.filter((_entry, index) => !placements.some((placement) => placement.index === index)),
    ),
  ];
}

/**
 * The old entry at which each piece goes, and whether it inherits that entry's comments. An unchanged overload
 * stays with its own, and the pieces between two such take the entries between them in order.
 */
function placementsOf(
  entries: readonly ts.Node[],
  pieces: readonly Piece[],
): { index: number; inherits: boolean }[] {
  const formOf = (node: ts.Node): string =>
    isFunction(node) ? 'implementation' : node.getText().replace(/[\s;]/g, '');
  const oldForms = entries.map(formOf);
  let next = 0;
  const unchanged = pieces.map(({ entry }) => {
    const index = oldForms.indexOf(formOf(entry), next);
    if (index >= 0) next = index + 1;
    return index;
  });
  // The symbol's doc comment is on its first overload, or else on the lone function that is getting overloads.
  if (pieces.length === 1 || entries.length === 1) {
    const successor =
      pieces.length === 1 || oldForms[0] === 'implementation' ? 0 : Math.max(0, unchanged.indexOf(0));
    return pieces.map((_piece, position) => ({ index: 0, inherits: position === successor }));
  }
  next = 0;
  return unchanged.map((same, position) => {
    const limit = unchanged.slice(position).find((index) => index >= 0) ?? entries.length;
    if (same < 0 && next >= limit) return { index: Math.max(0, next - 1), inherits: false };
    next = (same < 0 ? next : same) + 1;
    return { index: next - 1, inherits: true };
  });
}

/** Puts the successor in the place of an entry, under that entry's comments, and the other pieces around it. */
function replacement(entry: ts.Node, pieces: readonly Piece[], successor: Piece, patch: Patch): Splice[] {
  const { text } = entry.getSourceFile();
  const start = entry.getStart();
  const end = endOf(entry);
  const newline = `\n${indentationAt(text, start)}`;
  const whole = ({ entry: node, comments }: Piece): string =>
    patch.textOf({ start: comments[0]?.start ?? node.getStart(), end: node.end });
  const comma = ts.isObjectLiteralExpression(entry.parent) ? ',' : '';
  const isSpaced = pieces.slice(1).some((piece) => /^[ \t]*\n\s*\n/.test(piece.entry.getFullText()));
  const separator = comma + (isSpaced ? '\n' : '') + newline;
  const earlier = pieces.slice(0, pieces.indexOf(successor)).map((piece) => whole(piece) + separator);
  const later = pieces.slice(pieces.indexOf(successor) + 1).map((piece) => separator + whole(piece));
  const code = patch.textOf({ start: successor.entry.getStart(), end: successor.entry.end });
  const terminator =
    /^\s*[^\s/}]/.test(restOfLine(text, end)) && isOpenEnded((pieces.at(-1) ?? successor).entry) ? ';' : '';
  return [
    insertAt(startWithComments(entry), earlier.join('')),
    ...commentSplices(entry, successor, patch),
    { start, end, text: code + later.join('') + terminator },
    ...trailerSplices(text, end, pieces.at(-1)?.trailer ?? '', newline),
  ];
}

/** Whether an entry relies on the end of its line for a semicolon. */
function isOpenEnded(entry: ts.Node): boolean {
  const takesSemicolon =
    ts.isVariableStatement(entry) ||
    ts.isTypeAliasDeclaration(entry) ||
    ts.isExportAssignment(entry) ||
    ts.isPropertyDeclaration(entry) ||
    (ts.isTypeElement(entry) && !ts.isAccessor(entry));
  return takesSemicolon && !/[;,]$/.test(entry.getText());
}

/** A doc comment in the patch replaces the old one. Its other comments are added, unless they are there already. */
export function commentSplices(entry: ts.Node, { comments }: Piece, patch: Patch): Splice[] {
  const { text } = entry.getSourceFile();
  const start = entry.getStart();
  const oldDoc = ownComments(entry).findLast(isDocComment);
  const newDoc = comments.findLast(isDocComment);
  const present = excerpt(text.slice(entry.pos, start), Infinity);
  const insertion = (comment: Comment, at: number): Splice => {
    const isInline = !startsLine(text, at) && comment.text.startsWith('/*');
    return insertAt(at, patch.textOf(comment) + (isInline ? ' ' : `\n${indentationAt(text, at)}`));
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
  return [insertAt(at, trailer + (restOfLine(text, at).trim() === '' ? '' : newline))];
}
