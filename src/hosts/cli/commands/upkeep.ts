import type { Command } from 'commander';
import type { RenderOptions } from '../../../engine/render/command.js';
import type { CounterexampleOptions } from '../../../engine/upkeep/counterexamples.js';
import type { AcceptOptions, NewOptions } from '../../../engine/upkeep/decisions.js';
import { printable } from '../../../support/terminal.js';
import { type AuditCommandOptions, collect, ROOT, withAuditOptions } from './options.js';

/** It loads the engine, so only a command that runs imports it. */
const actions = (): Promise<typeof import('../upkeep.js')> => import('../upkeep.js');

const SUPERSEDES = ['--supersedes <number>', 'mark that record as superseded; may be repeated'] as const;

/** The commands that keep a project's own files in order. */
export function addUpkeepCommands(program: Command): void {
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
    .option(...ROOT)
    .action(async (schema: string | undefined, options: CounterexampleOptions) => {
      const { addCounterexamples } = await import('../../../engine/upkeep/counterexamples.js');
      process.stdout.write(printable(`${(await addCounterexamples(schema, options)).join('\n')}\n`));
    });

  const adr = program.command('adr').description('decision records');

  adr
    .command('new')
    .description('propose a record, under the next number')
    .argument('<title...>', 'what was decided, in a few words')
    .option('--scope <glob>', 'files that it governs; may be repeated', collect)
    .option(...SUPERSEDES, collect)
    .action(async (title: string[], options: NewOptions) =>
      (await actions()).newRecord(title.join(' '), options),
    );

  adr
    .command('accept')
    .description('mark a record as accepted, so that it binds')
    .argument('<number>', 'the record')
    .option(...SUPERSEDES, collect)
    .action(async (reference: string, options: AcceptOptions) =>
      (await actions()).acceptRecord(reference, options),
    );

  adr
    .command('index')
    .description('rewrite the tables of the index page')
    .action(async () => (await actions()).rewriteIndex());

  const check = adr
    .command('check')
    .description('list unenforced statements, empty scopes, duplicate numbers and a stale index');
  withAuditOptions(check, 'fail on warnings too').action(async (options: AuditCommandOptions) =>
    (await actions()).checkRecords(options),
  );

  const agents = program.command('agents').description('agent contracts in .agent-ops');

  const audit = agents.command('check').description("hold the agents' definitions against the registry");
  withAuditOptions(audit, 'also fail on grants that no agent declares').action(
    async (options: AuditCommandOptions) => (await actions()).checkAgents(options),
  );

  agents
    .command('init')
    .description('write the starter files that are missing')
    .action(async () => (await actions()).initAgents());

  program
    .command('render-twice')
    .description('run a command twice, and show the first byte at which its two results differ')
    .argument('<command...>', 'the program and its arguments, after --')
    .option(
      '-o, --output <path>',
      'a file or folder that it writes, in place of its standard output; repeat for more',
      collect,
    )
    .option('--vary', 'give the two runs different time zones and locales')
    .action(async (command: string[], options: RenderOptions) => {
      const { renderCommandTwice } = await import('../../../engine/render/command.js');
      const { NotReproducibleError } = await import('../../../engine/render/difference.js');
      try {
        const size = await renderCommandTwice(command, options);
        process.stdout.write(`Both renderings are the same ${size} bytes.\n`);
      } catch (error) {
        if (!(error instanceof NotReproducibleError)) throw error;
        process.stdout.write(`${error.message}\n`);
        process.exitCode = 1;
      }
    });
}
