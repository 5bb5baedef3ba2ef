import { type Command, InvalidArgumentError } from 'commander';
import { HOST_NAMES, isHostName } from '../../hooks/adapters/index.js';
import type { HostName } from '../../hooks/event.js';
import type { InitOptions } from '../../setup/init.js';

function withHost(name: string, earlier: readonly HostName[] = []): HostName[] {
  if (!isHostName(name)) throw new InvalidArgumentError(`The hosts are ${HOST_NAMES.join(', ')}.`);
  return [...new Set([...earlier, name])];
}

export function register(program: Command): void {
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
}
