import { printable } from '../../support/terminal.js';
import type { Position } from '../violation.js';

/** A longer line is cut to a window around the finding. */
const WIDTH = 120;
const LEAD_IN = 40;

export interface FrameLine {
  /** Undefined for the line that underlines the finding. */
  readonly number?: number;
  readonly text: string;
}

const shown = (text: string): string => printable(text).replaceAll('\t', '  ');

/** The line of a finding between its neighbours, with the finding underlined. Empty if there is no such line. */
export function codeFrame(lines: readonly string[], position: Position): FrameLine[] {
  const { line, column, endLine = line, endColumn } = position;
  const text = lines[line - 1];
  if (!text?.trim()) return [];
  const start = column - 1;
  const from = text.length > WIDTH ? Math.max(0, start - LEAD_IN) : 0;
  const opening = from > 0 ? '…' : '';
  const windowOf = (whole: string): string =>
    `${opening}${shown(whole.slice(from, from + WIDTH))}${whole.length > from + WIDTH ? '…' : ''}`;
  const end = Math.min(from + WIDTH, endLine === line ? (endColumn ?? column) - 1 : text.length);
  const indent = ' '.repeat(opening.length + shown(text.slice(from, start)).length);
  const neighbour = (number: number): FrameLine[] => {
    const other = lines[number - 1];
    return other?.slice(from).trim() ? [{ number, text: windowOf(other) }] : [];
  };
  return [
    ...neighbour(line - 1),
    { number: line, text: windowOf(text) },
    { text: indent + '^'.repeat(Math.max(1, shown(text.slice(start, end)).length)) },
    ...neighbour(line + 1),
  ];
}
