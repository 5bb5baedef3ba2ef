import { type Command, Option } from 'commander';
import type { ReleaseOptions } from '../release.js';

export function register(program: Command): void {
  program
    .command('release')
    .description("hold each package's API change against its new version or pending changeset")
    .requiredOption('--since <ref>', 'the revision of the last release')
    .addOption(new Option('--format <format>', 'how to print').choices(['text', 'json']).default('text'))
    .option('--explain', 'prove each break with a consumer that stops compiling')
    .option('--root <folder>', 'the project (default: the one around the current folder)')
    .action(async (options: ReleaseOptions) => (await import('../release.js')).runRelease(options));
}
