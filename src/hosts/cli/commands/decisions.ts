import type { Command } from 'commander';
import type { AcceptOptions, NewOptions } from '../../../engine/upkeep/decisions.js';
import { type AuditCommandOptions, withAuditOptions } from './audit-options.js';

const SUPERSEDES = ['--supersedes <number>', 'mark that record as superseded; may be repeated'] as const;

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function register(program: Command): void {
  const adr = program.command('adr').description('decision records');

  adr
    .command('new')
    .description('propose a record, under the next number')
    .argument('<title...>', 'what was decided, in a few words')
    .option('--scope <glob>', 'files that it governs; may be repeated', collect)
    .option(...SUPERSEDES, collect)
    .action(async (title: string[], options: NewOptions) => {
      const { newRecord } = await import('../decisions.js');
      await newRecord(title.join(' '), options);
    });

  adr
    .command('accept')
    .description('mark a record as accepted, so that it binds')
    .argument('<number>', 'the record')
    .option(...SUPERSEDES, collect)
    .action(async (reference: string, options: AcceptOptions) => {
      const { acceptRecord } = await import('../decisions.js');
      await acceptRecord(reference, options);
    });

  adr
    .command('index')
    .description('rewrite the tables of the index page')
    .action(async () => {
      const { rewriteIndex } = await import('../decisions.js');
      await rewriteIndex();
    });

  const check = adr
    .command('check')
    .description('list unenforced statements, empty scopes, duplicate numbers and a stale index');
  withAuditOptions(check, 'fail on warnings too').action(async (options: AuditCommandOptions) => {
    const { checkRecords } = await import('../decisions.js');
    await checkRecords(options);
  });
}
