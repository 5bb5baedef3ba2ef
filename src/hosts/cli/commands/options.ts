import { type Command, InvalidArgumentError, Option } from 'commander';
import { FORMATS, type ReportOptions } from '../report.js';

export const ROOT = ['--root <folder>', 'the project (default: the one around the current folder)'] as const;
export const EXPLAIN = ['--explain', 'prove each break with a consumer that stops compiling'] as const;

/** Gathers the values of an option that may be repeated. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function collectFiles(value: string, earlier: ReportOptions['save'] = []): ReportOptions['save'] {
  const [, format = '', file = ''] = /^(\w+)=(.+)$/s.exec(value) ?? [];
  if (Object.hasOwn(FORMATS, format)) return [...earlier, { format, file }];
  throw new InvalidArgumentError(`Give FORMAT=FILE, with one of ${Object.keys(FORMATS).join(', ')}.`);
}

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
    .option('--save <format=file>', 'also write the verdict to a file; may be repeated', collectFiles)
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
