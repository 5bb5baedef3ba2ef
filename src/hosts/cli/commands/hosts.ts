import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { HOST_NAMES, isHostName } from '../../hooks/adapters/index.js';
import type { HostName } from '../../hooks/event.js';
import type { LogOptions } from '../../hooks/print-log.js';
import type { LspOptions } from '../../lsp/server.js';
import type { McpOptions } from '../../mcp/server.js';
import type { InitOptions } from '../../setup/init.js';
import { ROOT, textOrJson } from './options.js';

function withHost(name: string, earlier: readonly HostName[] = []): HostName[] {
  if (!isHostName(name)) throw new InvalidArgumentError(`The hosts are ${HOST_NAMES.join(', ')}.`);
  return [...new Set([...earlier, name])];
}

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(text);
}

async function rootHere(): Promise<string> {
  const { projectOf } = await import('../../hooks/route.js');
  return projectOf(process.cwd()) ?? process.cwd();
}

/** The commands that wire prewrite to an agent host or an editor. */
export function addHostCommands(program: Command): void {
  program
    .command('init')
    .description(
      "write a policy that suits the project, install an agent host's hooks, and upgrade those that are there",
    )
    .option('--host <name>', `${HOST_NAMES.join(', ')}; may be repeated`, withHost)
    .option(
      '--here',
      'also for sessions that start in this subfolder, where Claude Code and Gemini CLI run no hook',
    )
    .option('--observe', 'start in the mode in which hooks log their verdicts and block nothing')
    .action(async (options: InitOptions) => (await import('../../setup/init.js')).runInit(options));

  program
    .command('doctor')
    .description('send a bad edit through each installed hook, and say what is enforced and what is not')
    .action(async () => (await import('../../setup/doctor.js')).runDoctor());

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
    .addOption(textOrJson())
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

  program
    .command('mcp')
    .description('serve the gate as MCP tools on standard input and output')
    .option(...ROOT)
    .option('--base <ref>', 'judge against this revision (default: the tree as it is at the start)')
    .option('--agent <name>', 'who writes through this server')
    .action(async (options: McpOptions) => (await import('../../mcp/server.js')).serveMcp(options));

  program
    .command('lsp')
    .description("serve violations as an editor's diagnostics on standard input and output")
    .option('--base <ref>', 'judge everything since the merge base with this revision (default: since HEAD)')
    // Editors add these two by themselves.
    .addOption(new Option('--stdio').hideHelp())
    .addOption(new Option('--clientProcessId <id>').hideHelp())
    .action(async (options: LspOptions) => (await import('../../lsp/server.js')).serveLsp(options));
}
