import { Command, CommanderError } from 'commander';
import { messageOf } from '../../support/errors.js';
import { VERSION } from '../../support/installation.js';
import { printable } from '../../support/terminal.js';
import * as agents from './commands/agents.js';
import * as contracts from './commands/contracts.js';
import * as decisions from './commands/decisions.js';
import * as explain from './commands/explain.js';
import * as gate from './commands/gate.js';
import * as hook from './commands/hook.js';
import * as pair from './commands/pair.js';
import * as release from './commands/release.js';
import * as render from './commands/render.js';
import * as servers from './commands/servers.js';
import * as setup from './commands/setup.js';

/** Each only declares its commands, and imports what does the work when one is run. */
const COMMAND_GROUPS = [
  pair,
  gate,
  explain,
  release,
  setup,
  hook,
  servers,
  contracts,
  decisions,
  agents,
  render,
];

const COULD_NOT_RUN = 2;

export async function main(argv: readonly string[]): Promise<void> {
  const program = new Command('prewrite')
    .description('Judge a change to a TypeScript project before it reaches disk.')
    .version(VERSION)
    .exitOverride();
  for (const group of COMMAND_GROUPS) group.register(program);
  try {
    await program.parseAsync(argv);
  } catch (error) {
    if (!(error instanceof CommanderError))
      process.stderr.write(`prewrite: ${printable(messageOf(error))}\n`);
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : COULD_NOT_RUN;
  }
}
