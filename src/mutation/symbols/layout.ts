import { lineStartAt, restOfLine } from '../../support/text.js';
import type { Container } from '../../syntax/symbols.js';
import { ts } from '../../syntax/ts.js';
import type { TextRange } from '../splice.js';

export interface Comment extends TextRange {
  readonly text: string;
}

/** Tags that make a comment about the file or about a type of its own, whatever follows it. */
const STANDS_ALONE =
  /^[\s/*!]*@(license|copyright|preserve|file|fileoverview|module|packageDocumentation|typedef|callback|import|jsx\w*)\b/m;
const FILE_DIRECTIVE =
  /^\/\/\/\s*<|^\/\/\s*(@ts-(no)?check|#(end)?region)\b|^\/\*!|^\/\*\s*eslint-(disable|enable)(?!-)|^[\s/*]*(SPDX-|Copyright\b)/;

export function startsLine(text: string, offset: number): boolean {
  return text.slice(lineStartAt(text, offset), offset).trim() === '';
}

export function separatesWithCommas(scope: Container): boolean {
  return ts.isObjectLiteralExpression(scope) || ts.isEnumDeclaration(scope);
}

/** Code without semicolons starts a line with one to guard a bracket. It parses as the end of the entry before. */
export function endOf(entry: ts.Node): number {
  const { text } = entry.getSourceFile();
  if (text[entry.end - 1] !== ';' || !startsLine(text, entry.end - 1)) return entry.end;
  return entry.getChildren().at(-2)?.end ?? entry.end;
}

/** The offset past the comments that follow an offset on its line. */
export function pastTrailingComments(text: string, offset: number): number {
  return ts.getTrailingCommentRanges(text, offset)?.at(-1)?.end ?? offset;
}

/** The kind and the place of the token that follows a node. */
export function tokenAfter(node: ts.Node): TextRange & { readonly kind: ts.SyntaxKind } {
  const { text } = node.getSourceFile();
  const scanner = ts.createScanner(ts.ScriptTarget.Latest, true, undefined, text, undefined, node.end);
  return { kind: scanner.scan(), start: scanner.getTokenStart(), end: scanner.getTokenEnd() };
}

/** The offset past the comma that follows a node, if one does. */
export function pastComma(node: ts.Node): number | undefined {
  const { kind, end } = tokenAfter(node);
  return kind === ts.SyntaxKind.CommaToken ? end : undefined;
}

/** Every comment between two offsets that have only comments and white space between them. */
export function commentsBetween(text: string, start: number, end: number): Comment[] {
  const scanner = ts.createScanner(
    ts.ScriptTarget.Latest,
    false,
    undefined,
    text,
    undefined,
    start,
    end - start,
  );
  const comments: Comment[] = [];
  for (let kind = scanner.scan(); kind !== ts.SyntaxKind.EndOfFileToken; kind = scanner.scan()) {
    if (kind === ts.SyntaxKind.SingleLineCommentTrivia || kind === ts.SyntaxKind.MultiLineCommentTrivia) {
      comments.push({
        start: scanner.getTokenStart(),
        end: scanner.getTokenEnd(),
        text: scanner.getTokenText(),
      });
    }
  }
  return comments;
}

export function isDocComment({ text }: Comment): boolean {
  return /^\/\*\*[^/]/.test(text) && !STANDS_ALONE.test(text);
}

/** The comments above an entry that are about it, as a file's header or a section's title is not. */
export function ownComments(entry: ts.Node): Comment[] {
  const { text } = entry.getSourceFile();
  const start = entry.getStart();
  const isOnOwnLine = text.slice(entry.pos, start).includes('\n') && entry.pos > 0;
  const comments = commentsBetween(
    text,
    isOnOwnLine ? pastTrailingComments(text, entry.pos) : entry.pos,
    start,
  );
  const lastForeign = comments.findLastIndex((comment, index) => {
    if (STANDS_ALONE.test(comment.text) || FILE_DIRECTIVE.test(comment.text)) return true;
    const isApart = /\n\s*\n/.test(text.slice(comment.end, comments[index + 1]?.start ?? start));
    // The compiler reads a doc comment across a blank line. At the top of a file, that is a header.
    return isApart && (entry.pos === 0 || index < comments.length - 1 || !isDocComment(comment));
  });
  return comments.slice(lastForeign + 1);
}

export function startWithComments(entry: ts.Node): number {
  return ownComments(entry)[0]?.start ?? entry.getStart();
}

/** An entry with its own comments and its comma, as whole lines where it shares them with nothing. */
export function extentOf(entry: ts.Node): TextRange {
  const { text } = entry.getSourceFile();
  const start = startWithComments(entry);
  const end = pastComma(entry) ?? endOf(entry);
  const last = pastTrailingComments(text, end);
  const rest = restOfLine(text, last);
  if (rest.trim() !== '') return { start, end: end + restOfLine(text, end).search(/\S/) };
  if (startsLine(text, start)) {
    return { start: lineStartAt(text, start), end: Math.min(text.length, last + rest.length + 1) };
  }
  return { start: text.slice(0, start).trimEnd().length, end: last };
}
