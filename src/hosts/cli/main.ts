import { Command, CommanderError } from 'commander';
import { cacheCompiledCode } from '../../support/compile-cache.js';
import { messageOf } from '../../support/errors.js';
import { VERSION } from '../../support/installation.js';
import { printable } from '../../support/terminal.js';
import { addHostCommands } from './commands/hosts.js';
import { addJudgingCommands } from './commands/judging.js';
import { addUpkeepCommands } from './commands/upkeep.js';

const COULD_NOT_RUN = 2;

export async function main(argv: readonly string[]): Promise<void> {
  cacheCompiledCode();
  // A reader that has seen enough, such as `head`, changes nothing about the exit status.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') return;
    process.stderr.write(`prewrite: ${messageOf(error)}\n`);
    process.exit(COULD_NOT_RUN);
  });
  const program = new Command('prewrite')
    .description('Judge a change to a TypeScript project before it reaches disk.')
    .version(VERSION)
    .exitOverride();
  // These only declare the commands. Each imports what does the work when it is run.
  addJudgingCommands(program);
  addHostCommands(program);
  addUpkeepCommands(program);
  try {
    await program.parseAsync(argv);
  } catch (error) {
    if (!(error instanceof CommanderError))
      process.stderr.write(`prewrite: ${printable(messageOf(error))}\n`);
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : COULD_NOT_RUN;
  }
}
