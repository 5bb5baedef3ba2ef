import picocolors from 'picocolors';
import { remember } from '../../support/memo.js';
import { withoutSecrets } from '../../support/secrets/mask.js';
import { printable } from '../../support/terminal.js';
import { plainText } from '../../support/text.js';
import { counted } from '../../support/words.js';
import type { Verdict } from '../verdict.js';
import type { Position, Violation } from '../violation.js';
import { describeSkipped, formsOf, hanging, headlineOf, placeOf, proofOf } from './wording.js';

export interface TextOptions {
  readonly colour: boolean;
  /** The judged text of a file, for code frames. */
  readonly read: (path: string) => string | undefined;
}

type Colours = ReturnType<typeof picocolors.createColors>;
type Paint = (text: string) => string;

/** A longer line is cut to a window around the finding. */
const WIDTH = 120;
const LEAD_IN = 40;

interface FrameLine {
  /** Undefined for the line that underlines the finding. */
  readonly number?: number;
  readonly text: string;
}

const indented = (text: string): string => hanging(printable(text), '    ');

function frameOf(lines: readonly string[], violation: Violation, paint: Paint, { dim }: Colours): string[] {
  // A finding about a whole file sits at 1:1 with no end, and its first line would only mislead.
  if (violation.line === 1 && violation.column === 1 && violation.endLine === undefined) return [];
  const width = String(violation.line + 1).length;
  return codeFrame(lines, violation).map(
    ({ number, text }) =>
      `  ${dim(`${String(number ?? '').padStart(width)} |`)} ${number === undefined ? paint(text) : text}`,
  );
}

function apiChangeOf({ diff }: Verdict): string[] {
  const counts = (['added', 'changed', 'removed'] as const).flatMap((kind) => {
    const { length } = diff.exports.filter(({ change }) => change === kind);
    return length > 0 ? [`${counted(length, 'export')} ${kind}`] : [];
  });
  return counts.length > 0 ? [`API change: ${diff.bump} (${counts.join(', ')})`] : [];
}

/** A verdict for a person at a terminal. */
export function formatText(verdict: Verdict, { colour, read }: TextOptions): string {
  const colours = picocolors.createColors(colour);
  const { bold, cyan, dim, green, red, yellow } = colours;
  const linesByPath = new Map<string, string[]>();
  const linesOf = (path: string): string[] =>
    remember(linesByPath, path, () => withoutSecrets(plainText(read(path) ?? '')).split(/[\n\r]/));

  const describe = (effect: string, paint: Paint) => (violation: Violation) => {
    const { gate, rule, id, path, error, hint } = violation;
    const attachments = [...formsOf(violation), ...proofOf(violation), { label: 'hint', text: hint }];
    return [
      `${paint(bold(effect))} ${cyan(indented(placeOf(violation)))} ${gate} ${dim(`${indented(rule)} ${id}`)}`,
      `  ${bold(indented(error))}`,
      ...frameOf(linesOf(path), violation, paint, colours),
      ...attachments.map(({ label, text }) =>
        text.includes('\n')
          ? `  ${dim(`${label}:`)}\n    ${indented(text)}`
          : `  ${dim(`${label}:`)} ${indented(text)}`,
      ),
    ].join('\n');
  };

  const closing = [
    ...verdict.skipped.map((skipped) => dim(`skipped ${indented(describeSkipped(skipped))}`)),
    ...apiChangeOf(verdict),
    (verdict.status === 'ACCEPTED' ? green : red)(bold(headlineOf(verdict))),
  ];
  const blocks = [
    ...verdict.violations.map(describe('error', red)),
    ...verdict.warnings.map(describe('warning', yellow)),
    ...(verdict.approved ?? []).map(describe('approved', green)),
    closing.join('\n'),
  ];
  return `${blocks.join('\n\n')}\n`;
}

const shown = (text: string): string => printable(text).replaceAll('\t', '  ');

/** The line of a finding between its neighbours, with the finding underlined. Empty if there is no such line. */
function codeFrame(lines: readonly string[], position: Position): FrameLine[] {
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
