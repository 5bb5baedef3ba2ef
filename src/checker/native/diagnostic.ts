import type { Diagnostic } from 'typescript/async';
import { relativePath } from '../../files/paths.js';
import type { Position } from '../../verdict/violation.js';

/** An error of the native compiler, free of absolute paths. */
export interface CompilerError {
  readonly path: string;
  readonly position: Position;
  /** Offsets in the file's plain text. */
  readonly start: number;
  readonly end: number;
  readonly code: number;
  readonly message: string;
  /** Why, from the outside in. */
  readonly reasons: readonly string[];
  readonly related: readonly CompilerError[];
}

const ERROR_CATEGORY = 1;

function withoutAbsolutePaths(text: string, root: string): string {
  return text
    .replace(/(?<=['"])(?:[a-z]:)?\/[^'"]*\/(?=node_modules\/)/gi, '')
    .replace(/(?<=['"])(?:[a-z]:)?\/[^'"]*/gi, (path, at: number) => {
      const isPath = `${path}/`.startsWith(`${root}/`) || text.slice(0, at).endsWith('import("');
      return isPath ? relativePath(root, path) || '.' : path;
    });
}

function reasonsOf({ messageChain = [] }: Diagnostic): string[] {
  return messageChain.flatMap((link) => [link.text, ...reasonsOf(link)]);
}

function convert(diagnostic: Diagnostic, root: string, fallback: string): CompilerError {
  const { fileName, startPosition: from, endPosition: to, relatedInformation = [] } = diagnostic;
  const place = fileName && from && to && !isOverlay(fileName) ? { fileName, from, to } : undefined;
  return {
    path: place ? relativePath(root, place.fileName) : fallback,
    position: place
      ? {
          line: place.from.line + 1,
          column: place.from.character + 1,
          endLine: place.to.line + 1,
          endColumn: place.to.character + 1,
        }
      : { line: 1, column: 1 },
    start: place ? diagnostic.pos : 0,
    end: place ? diagnostic.end : 0,
    code: diagnostic.code,
    message: withoutAbsolutePaths(diagnostic.text, root).replaceAll(OVERLAY_PREFIX, ''),
    reasons: reasonsOf(diagnostic).map((reason) => withoutAbsolutePaths(reason, root)),
    related: relatedInformation.map((note) => convert(note, root, fallback)),
  };
}

/** Starts the name of a configuration that only the compiler sees. With its dot, no `include` matches it. */
export const OVERLAY_PREFIX = '.prewrite-overlay.';

export function isOverlay(path: string): boolean {
  return path.includes(OVERLAY_PREFIX);
}

/** The distinct errors among some diagnostics. One that belongs to no file is put on `fallback`. */
export function errorsAmong(
  diagnostics: readonly Diagnostic[],
  root: string,
  fallback: string,
): CompilerError[] {
  const distinct = new Map(
    diagnostics
      .filter(({ category }) => category === ERROR_CATEGORY)
      .map((found) => [JSON.stringify([found.fileName, found.pos, found.end, found.text]), found]),
  );
  return [...distinct.values()].map((found) => convert(found, root, fallback));
}
