import { remember } from '../../support/memo.js';
import { compareText } from '../../support/order.js';
import { printable } from '../../support/terminal.js';
import { type LogEntry, type LoggedFinding, readLog } from './log.js';

export interface LogOptions {
  readonly last: number;
  readonly all?: boolean;
  readonly summary?: boolean;
  readonly format: 'text' | 'json';
}

interface Tally {
  readonly rule: string;
  /** Distinct findings, however often each came up. */
  readonly violations: number;
  readonly warnings: number;
}

function describe(entry: LogEntry): string {
  const { time, host, agent, occasion, outcome, observed, paths, cause } = entry;
  const finding = (prefix: string) => (found: LoggedFinding) =>
    `  ${prefix}${found.path}${found.line ? `:${found.line}` : ''} [${found.rule}, id ${found.id}] ${found.error}`;
  const who = agent === undefined ? host : `${host} (${agent})`;
  return [
    `${time} ${who} ${[occasion, ...paths].join(' ')}: ${outcome}${observed ? ' (observed only)' : ''}`,
    ...entry.violations.map(finding('')),
    ...entry.warnings.map(finding('warning: ')),
    ...(cause === undefined ? [] : [`  ${cause}`]),
  ].join('\n');
}

function tally(entries: readonly LogEntry[]): Tally[] {
  const ids = new Map<string, Record<'violations' | 'warnings', Set<string>>>();
  for (const entry of entries) {
    for (const kind of ['violations', 'warnings'] as const) {
      for (const { rule, id } of entry[kind])
        remember(ids, rule, () => ({ violations: new Set<string>(), warnings: new Set<string>() }))[kind].add(
          id,
        );
    }
  }
  return [...ids]
    .map(([rule, { violations, warnings }]) => ({
      rule,
      violations: violations.size,
      warnings: warnings.size,
    }))
    .sort((a, b) => b.violations - a.violations || b.warnings - a.warnings || compareText(a.rule, b.rule));
}

function table(tallies: readonly Tally[]): string[] {
  const row = (violations: string | number, warnings: string | number, rule: string): string =>
    `${String(violations).padStart(10)}  ${String(warnings).padStart(8)}  ${rule}`;
  const rows = tallies.map(({ violations, warnings, rule }) => row(violations, warnings, rule));
  return rows.length === 0 ? [] : [row('violations', 'warnings', 'rule'), ...rows];
}

export function printLog(root: string, { last, all, summary, format }: LogOptions): string {
  const entries = readLog(root);
  const latest = entries
    .filter(({ outcome, warnings }) => all || outcome !== 'passed' || warnings.length > 0)
    .slice(-last);
  if (format === 'json') return `${JSON.stringify(summary ? tally(entries) : latest, null, 2)}\n`;
  const lines = summary ? table(tally(entries)) : latest.map(describe);
  return `${printable(lines.join('\n')) || `No findings in ${entries.length} logged verdicts.`}\n`;
}
