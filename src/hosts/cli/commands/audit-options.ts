import type { Command } from 'commander';
import { type ReportOptions, withReportOptions } from '../report.js';

export interface AuditCommandOptions extends ReportOptions {
  readonly strict?: boolean;
}

/** The options of a command that looks over files as they stand, where there is no break to explain. */
export function withAuditOptions(command: Command, strictMeans: string): Command {
  withReportOptions(command)
    .options.find(({ long }) => long === '--explain')
    ?.hideHelp();
  return command.option('--strict', strictMeans);
}
