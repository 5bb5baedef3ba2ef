import { pathToFileURL } from 'node:url';
import { type Diagnostic, DiagnosticSeverity, type Range } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { isSourcePath } from '../../engine/index.js';
import { rulePagePath } from '../../support/rule-pages.js';
import { markOf } from '../../support/text.js';
import { explain } from '../../verdict/output/wording.js';
import type { Position, Violation } from '../../verdict/violation.js';

export interface ShownViolation {
  readonly violation: Violation;
  readonly rejects: boolean;
}

/** The compiler also ends a line at these two separators, and the protocol does not. */
const COMPILER_LINE = /([^\r\n\u2028\u2029]*)(?:\r\n|[^]|$)/g;
const DATA_LINE = /([^\r\n]*)(?:\r\n|[^]|$)/g;

/** Turns a verdict's positions, which count no byte-order mark, into ranges in the text that the editor has. */
function rangesIn(path: string, text: string): (position: Position) => Range {
  const mark = markOf(text).length;
  const lines = [...text.slice(mark).matchAll(isSourcePath(path) ? COMPILER_LINE : DATA_LINE)];
  const document = TextDocument.create(path, '', 0, text);
  const placeOf = (line: number, column: number): Range['start'] => {
    const found = lines[line - 1];
    const offset = found ? mark + found.index + Math.min(column - 1, found[1]?.length ?? 0) : text.length;
    return document.positionAt(offset);
  };
  return ({ line, column, endLine = line, endColumn = Infinity }) => ({
    start: placeOf(line, column),
    end: placeOf(endLine, endColumn),
  });
}

function linkTo(rule: string): Diagnostic['codeDescription'] {
  const path = rulePagePath(rule);
  return path === undefined ? undefined : { href: pathToFileURL(path).href };
}

export function diagnosticsOf(path: string, text: string, reports: readonly ShownViolation[]): Diagnostic[] {
  if (reports.length === 0) return [];
  const rangeOf = rangesIn(path, text);
  return reports.map(({ violation, rejects }) => ({
    range: rangeOf(violation),
    severity: rejects ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
    source: 'prewrite',
    code: violation.rule,
    codeDescription: linkTo(violation.rule),
    message: `${explain(violation)}\n${violation.gate}, id ${violation.id}`,
    data: violation,
  }));
}
