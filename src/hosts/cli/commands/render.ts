import type { Command } from 'commander';
import type { RenderOptions } from '../../../engine/render/command.js';

export function register(program: Command): void {
  program
    .command('render-twice')
    .description('run a command twice, and show the first byte at which its two results differ')
    .argument('<command...>', 'the program and its arguments, after --')
    .option(
      '-o, --output <path>',
      'a file or folder that it writes, in place of its standard output; repeat for more',
      (path, paths: string[] | undefined) => [...(paths ?? []), path],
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
