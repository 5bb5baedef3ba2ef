import { type Command, Option } from 'commander';
import type { Verdict } from '../../verdict/verdict.js';

export interface ReportOptions {
  readonly format: string;
  /** Attach a compiler-checked consumer to each break. */
  readonly explain?: boolean;
}

/** Adds the options that every judging command takes. */
export function withReportOptions(command: Command): Command {
  return command
    .addOption(new Option('--format <format>', 'how to print the verdict').choices(['json']).default('json'))
    .option('--explain', 'prove each break with a consumer that stops compiling');
}

/** Prints a verdict and sets the exit status. `read` gives the judged text of a file, for code frames. */
export async function report(
  verdict: Verdict,
  _options: ReportOptions,
  _read: (path: string) => string | undefined,
): Promise<void> {
  process.stdout.write(`${JSON.stringify(verdict, null, 2)}\n`);
  process.exitCode = verdict.status === 'ACCEPTED' ? 0 : 1;
}
