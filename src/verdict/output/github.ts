import { printable } from '../../support/terminal.js';
import type { Verdict } from '../verdict.js';
import type { Violation } from '../violation.js';
import { describeSkipped, explain, headlineOf } from './wording.js';

const escapeData = (text: string): string => printable(text).replace(/[%\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => escapeData(text).replace(/[:,]/g, encodeURIComponent);

function annotation(level: string, violation: Violation, prefix: string): string {
  const { path, line, column, endLine = line, endColumn, gate, rule, id } = violation;
  // GitHub ignores an annotation that has columns and spans several lines.
  const columns = endLine === line ? { col: column, endColumn: endColumn ?? column } : {};
  const properties = { file: prefix + path, line, endLine, ...columns, title: `${gate} (${rule} ${id})` };
  const list = Object.entries(properties).map(([key, value]) => `${key}=${escapeProperty(String(value))}`);
  return `::${level} ${list.join(',')}::${escapeData(explain(violation))}`;
}

/** A verdict as GitHub Actions workflow commands. `prefix` leads from the repository to the project's root. */
export function formatGithub(verdict: Verdict, prefix: string = ''): string {
  const lines = [
    ...verdict.violations.map((violation) => annotation('error', violation, prefix)),
    ...verdict.warnings.map((warning) => annotation('warning', warning, prefix)),
    ...(verdict.approved ?? []).map((approved) => annotation('notice', approved, prefix)),
    ...verdict.skipped.map(
      (skipped) => `::notice title=Not checked::${escapeData(describeSkipped(skipped))}`,
    ),
    headlineOf(verdict),
  ];
  return `${lines.join('\n')}\n`;
}
