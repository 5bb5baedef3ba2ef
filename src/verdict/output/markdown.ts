import { printable } from '../../support/terminal.js';
import type { Diff, Verdict } from '../verdict.js';
import type { Violation } from '../violation.js';
import { describeSkipped, type Attachment, formsOf, headlineOf, placeOf, proofOf } from './wording.js';

const oneLine = (text: string): string => printable(text).replace(/\s*\n\s*/g, ' ');

/** A run of backticks that the text cannot close. */
function fenceFor(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}

function code(text: string): string {
  const line = oneLine(text);
  const fence = fenceFor(line, 1);
  const padding = /^[` ]|[` ]$/.test(line) ? ' ' : '';
  return line === '' ? '' : `${fence}${padding}${line}${padding}${fence}`;
}

/** Keeps code spans, and disarms all else. GitHub links a mention, an issue or an address unless it is code. */
function prose(text: string): string {
  return oneLine(text)
    .split(/(`[^`]+`|[^\s`]*(?:@\w|#\d|:\/\/|www\.)[^\s`]*)/)
    .map((part, index) =>
      index % 2 === 1 ? code(part.replace(/^`|`$/g, '')) : part.replace(/[\\`*_[\]<>&|~$#]/g, '\\$&'),
    )
    .filter(Boolean)
    .reduce((all, part) => (all.endsWith('`') && part.startsWith('`') ? `${all} ${part}` : all + part), '');
}

function attachmentOf({ label, text }: Attachment): string {
  if (!text.includes('\n')) return `  - ${label}: ${code(text)}`;
  const fence = fenceFor(text, 3);
  const block = [`${fence}ts`, ...printable(text).split('\n'), fence];
  return [`  - ${label}:`, ...block.map((line) => `    ${line}`)].join('\n');
}

function itemOf(violation: Violation): string {
  const { rule, id, error, hint } = violation;
  return [
    `- ${code(placeOf(violation))} ${prose(error)} (${code(rule)}, id ${code(id)})`,
    ...[...formsOf(violation), ...proofOf(violation)].map(attachmentOf),
    `  - hint: ${prose(hint)}`,
  ].join('\n');
}

function tableOf({ exports }: Diff): string[] {
  const cell = (text: string = ''): string => code(text).replaceAll('|', '\\|');
  const rows = exports.map((entry) => {
    const kind = entry.breaking ? `**${entry.change}, breaking**` : entry.change;
    return `| ${[cell(entry.symbol), cell(entry.path), kind, cell(entry.before), cell(entry.after)].join(' | ')} |`;
  });
  return rows.length > 0
    ? ['| Export | Entry | Change | Before | After |', '|---|---|---|---|---|', ...rows]
    : [];
}

function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`### ${title}`, lines.join('\n')] : [];
}

/** A verdict as GitHub-flavoured Markdown, for a pull request or a job summary. */
export function formatMarkdown(verdict: Verdict): string {
  const blocks = [
    `## prewrite: ${headlineOf(verdict)}`,
    ...section(`API change: ${verdict.diff.bump}`, tableOf(verdict.diff)),
    ...section('Violations', verdict.violations.map(itemOf)),
    ...section('Warnings', verdict.warnings.map(itemOf)),
    ...section('Approved', (verdict.approved ?? []).map(itemOf)),
    ...section(
      'Not checked',
      verdict.skipped.map((skipped) => `- Skipped ${prose(describeSkipped(skipped))}`),
    ),
  ];
  return `${blocks.join('\n\n')}\n`;
}
