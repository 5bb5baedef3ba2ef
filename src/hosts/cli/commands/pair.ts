import type { Command } from 'commander';
import type { PairOptions } from '../pair.js';
import { withReportOptions } from '../report.js';

export function register(program: Command): void {
  const command = program
    .command('pair')
    .description('judge two versions of a file, or of a folder')
    .argument('<before>', 'the old file or folder; /dev/null for none')
    .argument('<after>', 'the new file or folder; /dev/null for none')
    .option('--policy <file>', "the policy (default: the old folder's own)")
    .option(
      '--entry <glob>',
      'files whose exports are public; may be repeated',
      (glob: string, earlier?: string[]) => [...(earlier ?? []), glob],
    )
    .option('--path <path>', 'the name to judge two files under');
  withReportOptions(command).action(async (before: string, after: string, options: PairOptions) => {
    const { runPair } = await import('../pair.js');
    await runPair(before, after, options);
  });
}
