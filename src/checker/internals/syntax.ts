import type { ts } from 'ts-morph';

/* What the parser records beyond its declarations. */

export function parseErrorsOf(file: ts.SourceFile): readonly ts.DiagnosticWithLocation[] {
  return (file as ts.SourceFile & { parseDiagnostics: ts.DiagnosticWithLocation[] }).parseDiagnostics;
}

/** The parsed doc comments of this very node. Only JavaScript has them. */
export function docCommentsOf(node: ts.Node): readonly ts.JSDoc[] {
  return (node as ts.Node & { jsDoc?: ts.JSDoc[] }).jsDoc ?? [];
}

/** The `@ts-ignore` and `@ts-expect-error` comments that the checker obeys. */
export function commentDirectivesOf(file: ts.SourceFile): ts.TextRange[] {
  const { commentDirectives = [] } = file as ts.SourceFile & {
    commentDirectives?: { range: ts.TextRange }[];
  };
  return commentDirectives.map(({ range }) => range);
}

/** The file's `@ts-check` or `@ts-nocheck`. */
export function checkJsDirectiveOf(file: ts.SourceFile): ts.CheckJsDirective | undefined {
  return (file as ts.SourceFile & { checkJsDirective?: ts.CheckJsDirective }).checkJsDirective;
}
