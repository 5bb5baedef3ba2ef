import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { HOST_NAMES } from '../../hooks/adapters/index.js';
import type { HostName } from '../../hooks/event.js';
import type { LogOptions } from '../../hooks/print-log.js';

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(text);
}

async function rootHere(): Promise<string> {
  const { projectOf } = await import('../../hooks/route.js');
  return projectOf(process.cwd()) ?? process.cwd();
}

export function register(program: Command): void {
  program
    .command('hook')
    .description("answer an agent host's hook event, which is on standard input")
    .addArgument(new Argument('<host>').choices(HOST_NAMES))
    .action(async (host: HostName) => {
      await (await import('../../hooks/hook.js')).runHook(host);
    });

  program
    .command('log')
    .description('show the latest verdicts of the hooks in this checkout')
    .option('-n, --last <count>', 'how many entries to show', count, 20)
    .option('--all', 'include the changes that passed without a finding')
    .option('--summary', 'count the findings of the whole log by rule')
    .addOption(new Option('--format <format>', 'how to print').choices(['text', 'json']).default('text'))
    .action(async (options: LogOptions) => {
      const { printLog } = await import('../../hooks/print-log.js');
      process.stdout.write(printLog(await rootHere(), options));
    });

  program
    .command('stop')
    .description("end this checkout's resident process")
    .action(async () => {
      const { stopResident } = await import('../../resident/stop.js');
      const stopped = await stopResident(await rootHere());
      process.stdout.write(stopped ? 'Stopped the resident process.\n' : 'No resident process is running.\n');
    });
}
