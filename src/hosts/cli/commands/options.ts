import { type Command, Option } from 'commander';
import { FORMATS, type ReportOptions } from '../report.js';

export const ROOT = ['--root <folder>', 'the project (default: the one around the current folder)'] as const;
export const EXPLAIN = ['--explain', 'prove each break with a consumer that stops compiling'] as const;

/** Gathers the values of an option that may be repeated. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function textOrJson(): Option {
  return new Option('--format <format>', 'how to print').choices(['text', 'json']).default('text');
}

/** Adds the options that every judging command takes. */
export function withReportOptions(command: Command): Command {
  return command
    .addOption(
      new Option('--format <format>', 'how to print the verdict')
        .choices(Object.keys(FORMATS))
        .default('text'),
    )
    .option(...EXPLAIN);
}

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
