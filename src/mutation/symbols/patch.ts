import { posix } from 'node:path';
import { excerpt, indentationAt, lineAt, lineNumberAt, lineStartAt, plainText } from '../../support/text.js';
import { hasModifier, positionAt, walk } from '../../syntax/nodes.js';
import { parse } from '../../syntax/parse.js';
import { exceededLimit, whyUnreadable } from '../../syntax/readable.js';
import { type Container, containerOf, declarationsIn, entriesOf, namesOf } from '../../syntax/symbols.js';
import { ts } from '../../syntax/ts.js';
import { Refusal } from '../refusal.js';
import type { TextRange } from '../splice.js';
import { type Comment, commentsBetween, pastTrailingComments } from './layout.js';
import { MESSAGES } from './messages.js';

export type Import = ts.ImportDeclaration | ts.ImportEqualsDeclaration;

/** Where a patch is to go. */
interface Destination {
  readonly path: string;
  readonly symbol: string;
  /** The names that the patch may declare. */
  readonly names: readonly string[];
  readonly scope: Container;
  readonly offset: number;
  readonly indentation: string;
}

/** One statement or member of a patch. */
export interface Piece {
  readonly entry: ts.Node;
  readonly declaration: ts.Node;
  readonly comments: readonly Comment[];
  /** The comments after the last piece, with the white space before them. */
  readonly trailer: string;
}

/** A patch that parses, and holds nothing but imports and declarations of one name. */
export interface Patch {
  readonly imports: readonly Import[];
  readonly pieces: readonly Piece[];
  /** A part of the patch, indented for its destination. */
  readonly textOf: (span: TextRange) => string;
}

export function isImport(node: ts.Node): node is Import {
  const isRequire = ts.isImportEqualsDeclaration(node) && !hasModifier(node, ts.SyntaxKind.ExportKeyword);
  return ts.isImportDeclaration(node) || isRequire;
}

/** A path for texts that are not versions of the file, and so should not push those out of the parser's cache. */
function scratchPath(path: string): string {
  return `<patch>/scratch${/(\.d)?\.\w+$/.exec(posix.basename(path))?.[0] ?? ''}`;
}

export function readPatch(written: string, destination: Destination): Patch {
  const { scope, symbol } = destination;
  const text = plainText(written);
  const path = scratchPath(destination.path);
  const importsEnd = leadingImports(parseWithinLimits(path, text)).at(-1)?.end;
  const cut = importsEnd === undefined ? 0 : pastTrailingComments(text, importsEnd);
  // A member parses only inside something like its owner.
  const opening = openingOf(scope);
  const closing = opening === '' ? '' : '\n}';
  const file = parseWithinLimits(path, text.slice(0, cut) + opening + text.slice(cut) + closing);
  const fault = whyUnreadable(path, file.text);
  if (fault?.cause === 'syntax' && fault.errors[0]) {
    const { start } = fault.errors[0];
    const offset = Math.min(
      start <= cut ? start : Math.max(cut, start - opening.length),
      text.trimEnd().length,
    );
    throw syntaxError(fault.errors[0], text, offset, cut, destination);
  }

  const imports = leadingImports(file);
  const statements = file.statements.slice(imports.length);
  const [wrapper] = statements.flatMap(declarationsIn).map(containerOf);
  if (opening !== '' && (!wrapper || wrapper.end !== file.text.length)) {
    throw foreignCode(symbol, 'closes the brace around the member, and goes on outside it');
  }
  const entries = (opening !== '' && wrapper ? entriesOf(wrapper) : statements).filter(
    (entry) => !ts.isEmptyStatement(entry) && !ts.isSemicolonClassElement(entry),
  );
  assertDeclaresOnly(entries, destination);

  const textOf = indenter(file, entries, destination.indentation);
  const end = file.text.slice(0, file.text.length - closing.length).trimEnd().length;
  const pieces = entries.map((entry, index) => {
    const trailer = entries[index + 1] ? [] : commentsBetween(file.text, entry.end, end);
    return {
      entry,
      declaration: declarationsIn(entry)[0] ?? entry,
      comments: commentsBetween(file.text, Math.max(cut, entry.pos), entry.getStart()),
      trailer:
        trailer.length > 0
          ? textOf({ start: entry.end, end: trailer.at(-1)?.end ?? end }).replace(/^\s*[,;]+/, '')
          : '',
    };
  });
  return { imports, pieces, textOf };
}

function parseWithinLimits(path: string, text: string): ts.SourceFile {
  const cause = exceededLimit(path, text);
  if (cause) throw new Refusal('invalid-patch', MESSAGES.patchBeyondLimit({ cause }));
  return parse(path, text);
}

function leadingImports(file: ts.SourceFile): Import[] {
  const end = file.statements.findIndex((statement) => !isImport(statement));
  return file.statements.slice(0, end < 0 ? undefined : end).filter(isImport);
}

function openingOf(scope: Container): string {
  if (ts.isSourceFile(scope) || ts.isModuleBlock(scope)) return '';
  if (ts.isClassLike(scope)) return '\nclass _ {\n';
  if (ts.isEnumDeclaration(scope)) return '\nenum _ {\n';
  return ts.isObjectLiteralExpression(scope) ? '\nconst _ = {\n' : '\ninterface _ {\n';
}

function assertDeclaresOnly(entries: readonly ts.Node[], { symbol, names }: Destination): void {
  const declarations = entries.flatMap((entry) =>
    declarationsIn(entry).length > 0 ? declarationsIn(entry) : entry,
  );
  const isWanted = (node: ts.Node): boolean =>
    !ts.isBindingElement(node) && namesOf(node).some((name) => names.includes(name));
  const others = declarations.filter((node) => !isWanted(node));
  const listed = others.slice(0, 5).map((node) => `'${namesOf(node)[0] ?? excerpt(node.getText(), 60)}'`);
  if (others.some((node) => node.getText().startsWith('```'))) {
    throw new Refusal('invalid-patch', MESSAGES.fenced({ symbol }));
  }
  if (others.length === declarations.length) {
    throw new Refusal('invalid-patch', MESSAGES.missingDeclaration({ symbol, listed }));
  }
  if (others.length > 0) throw foreignCode(symbol, `also holds ${listed.join(', ')}`);
  const patterns = entries
    .filter(ts.isVariableStatement)
    .filter(({ declarationList }) => declarationList.declarations.length > 1);
  if (patterns.length > 0) throw foreignCode(symbol, 'has a second declarator');
}

export function foreignCode(symbol: string, what: string): Refusal {
  return new Refusal('foreign-code', MESSAGES.foreignCode({ symbol, what }));
}

/** The position is the one that the error would have in the file. The message gives the one in the patch. */
function syntaxError(
  diagnostic: ts.Diagnostic,
  text: string,
  offset: number,
  cut: number,
  { scope, symbol, offset: destination }: Destination,
): Refusal {
  const line = lineNumberAt(text, offset);
  const column = offset - lineStartAt(text, offset) + 1;
  const firstLine = lineNumberAt(text, text.length - text.slice(cut).trimStart().length);
  const message = ts.flattenDiagnosticMessageText(diagnostic.messageText, ' ');
  const isMember = openingOf(scope) !== '';
  return new Refusal(
    'syntax',
    MESSAGES.syntaxError({ line, column, message, text: lineAt(text, offset), isMember, symbol }),
    { line: positionAt(scope.getSourceFile(), destination).line + Math.max(0, line - firstLine), column },
  );
}

/** Gives parts of a patch with the indentation that they lack for their destination. Literals stay as they are. */
function indenter(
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
