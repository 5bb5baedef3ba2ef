import { posix } from 'node:path';
import { excerpt, plainText, restOfLine } from '../../support/text.js';
import { hasModifier } from '../../syntax/nodes.js';
import { parse } from '../../syntax/parse.js';
import { whyUnreadable } from '../../syntax/readable.js';
import { type Container, containerOf, declarationsIn, entriesOf, namesOf } from '../../syntax/symbols.js';
import { ts } from '../../syntax/ts.js';
import { Refusal } from '../refusal.js';
import { indenter } from './indent.js';
import {
  type Comment,
  commentsBetween,
  lineStartAt,
  pastTrailingComments,
  type TextRange,
} from './layout.js';
import { MESSAGES } from './messages.js';

export type Import = ts.ImportDeclaration | ts.ImportEqualsDeclaration;

/** Where a patch is to go. */
export interface Destination {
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
export function scratchPath(path: string): string {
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
  const cause = whyUnreadable(path, text)?.cause;
  if (cause !== 'size' && cause !== 'nesting') return parse(path, text);
  throw new Refusal('invalid-patch', {
    message: MESSAGES.patchBeyondLimit({ cause }),
  });
}

export function leadingImports(file: ts.SourceFile): Import[] {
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
    throw new Refusal('invalid-patch', {
      message: MESSAGES.fenced({ symbol }),
    });
  }
  if (others.length === declarations.length) {
    throw new Refusal('invalid-patch', {
      message: MESSAGES.missingDeclaration({ symbol, listed }),
    });
  }
  if (others.length > 0) throw foreignCode(symbol, `also holds ${listed.join(', ')}`);
  const patterns = entries
    .filter(ts.isVariableStatement)
    .filter(({ declarationList }) => declarationList.declarations.length > 1);
  if (patterns.length > 0) throw foreignCode(symbol, 'has a second declarator');
}

export function foreignCode(symbol: string, what: string): Refusal {
  return new Refusal('foreign-code', {
    message: MESSAGES.foreignCode({ symbol, what }),
  });
}

/** The position is the one that the error would have in the file. The message gives the one in the patch. */
function syntaxError(
  diagnostic: ts.Diagnostic,
  text: string,
  offset: number,
  cut: number,
  { scope, symbol, offset: destination }: Destination,
): Refusal {
  const lineOf = (at: number): number => text.slice(0, at).split('\n').length;
  const column = offset - lineStartAt(text, offset) + 1;
  const linesIn = Math.max(0, lineOf(offset) - lineOf(text.length - text.slice(cut).trimStart().length));
  const message = ts.flattenDiagnosticMessageText(diagnostic.messageText, ' ');
  return new Refusal('syntax', {
    line: scope.getSourceFile().getLineAndCharacterOfPosition(destination).line + 1 + linesIn,
    column,
    message: MESSAGES.syntaxError({
      line: lineOf(offset),
      column,
      message,
      text: restOfLine(text, lineStartAt(text, offset)),
      isMember: openingOf(scope) !== '',
      symbol,
    }),
  });
}
