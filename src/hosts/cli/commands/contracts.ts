import type { Command } from 'commander';
import type { CounterexampleOptions } from '../../../engine/upkeep/counterexamples.js';
import { printable } from '../../../support/terminal.js';

export function register(program: Command): void {
  program
    .command('counterexamples')
    .description('write one counterexample just past each bound of a schema')
    .argument(
      '[schema]',
      'a path from the root (default: the schema of every contract with a mustRefuse folder)',
    )
    .option(
      '--out <folder>',
      "where to write them, from the root (default: the contract's mustRefuse folder)",
    )
    .option('--dry-run', 'list the files, and write nothing')
    .option('--root <folder>', 'the project (default: the one around the current folder)')
    .action(async (schema: string | undefined, options: CounterexampleOptions) => {
      const { addCounterexamples } = await import('../../../engine/upkeep/counterexamples.js');
      process.stdout.write(printable(`${(await addCounterexamples(schema, options)).join('\n')}\n`));
    });
}
