import { appendFileSync, existsSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { objectIn } from '../../support/record.js';
import { excerpt } from '../../support/text.js';
import { checkoutFolder } from '../../support/user-state.js';
import type { Violation } from '../../verdict/violation.js';
import type { HookEvent, HostName } from './event.js';

/** `reported` is a finding after the call has run; `gave-up` a finish that was let through unmended. */
export type LogOutcome =
  | 'passed'
  | 'denied'
  | 'asked'
  | 'approved'
  | 'reported'
  | 'sent-back'
  | 'gave-up'
  | 'failed';

export type LoggedFinding = Pick<Violation, 'id' | 'rule' | 'path' | 'error'> &
  Partial<Pick<Violation, 'gate' | 'line'>>;

export interface LogEntry {
  readonly version: 1;
  readonly time: string;
  readonly host: HostName;
  readonly session: string;
  readonly agent?: string;
  /** The tool, or else the event. */
  readonly occasion: string;
  readonly outcome: LogOutcome;
  /** In observe mode, where the outcome is what would have happened. */
  readonly observed?: true;
  readonly paths: readonly string[];
  readonly violations: readonly LoggedFinding[];
  readonly warnings: readonly LoggedFinding[];
  /** Why no verdict was reached. */
  readonly cause?: string;
}

export interface LogDetails {
  readonly outcome: LogOutcome;
  readonly observed?: boolean;
  readonly paths?: readonly string[];
  readonly violations?: readonly LoggedFinding[];
  readonly warnings?: readonly Violation[];
  readonly cause?: string;
}

/** The log is two files: when the newer one passes this size, it replaces the older. */
const FILE_BYTES = 512 * 1024;
const MOST_LISTED = 20;

function filesOf(root: string): [older: string, newer: string] {
  const folder = checkoutFolder(root);
  return [join(folder, 'log.1.jsonl'), join(folder, 'log.jsonl')];
}

function abridged(findings: readonly LoggedFinding[] = []): LoggedFinding[] {
  return findings.slice(0, MOST_LISTED).map(({ id, gate, rule, path, line, error }) => ({
    id,
    gate,
    rule,
    path,
    line,
    error: excerpt(error, 300),
  }));
}

export function appendToLog(root: string, event: HookEvent, details: LogDetails): void {
  const entry: LogEntry = {
    version: 1,
    time: new Date().toISOString(),
    host: event.host,
    session: event.session,
    agent: event.agentName,
    occasion: event.call?.tool ?? event.name,
    outcome: details.outcome,
    observed: details.observed || undefined,
    paths: details.paths?.slice(0, MOST_LISTED) ?? [],
    violations: abridged(details.violations),
    warnings: abridged(details.warnings),
    cause: details.cause && excerpt(details.cause, 1000),
  };
  const [older, newer] = filesOf(root);
  if ((statSync(newer, { throwIfNoEntry: false })?.size ?? 0) > FILE_BYTES) renameSync(newer, older);
  appendFileSync(newer, `${JSON.stringify(entry)}\n`);
}

/** Oldest first. A line that a crash cut short is left out. */
export function readLog(root: string): LogEntry[] {
  return filesOf(root)
    .filter((path) => existsSync(path))
    .flatMap((path) => readFileSync(path, 'utf8').split('\n'))
    .map((line) => objectIn(line) as Partial<LogEntry>)
    .filter((entry): entry is LogEntry => entry.version === 1);
}
