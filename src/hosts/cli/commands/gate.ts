import type { Command } from 'commander';
import type { ApplyOptions, ApproveOptions, CheckOptions, PruneCommandOptions } from '../gate.js';
import { withReportOptions } from '../report.js';

const ROOT = ['--root <folder>', 'the project (default: the one around the current folder)'] as const;
const AGENT = ['--agent <name>', 'who wrote the change'] as const;

export function register(program: Command): void {
  const check = program
    .command('check')
    .description('judge the working tree, or the index, against HEAD or another revision')
    .argument('[file...]', 'accepted for runners such as lint-staged; the whole change is judged')
    .option('--staged', 'judge the index alone')
    .option('--base <ref>', 'judge everything since the merge base with this revision')
    .option('--no-run', "start none of the tools under the policy's `run`")
    .option('--approvals-reviewed', 'honour the approval records that the change itself adds')
    .option(...AGENT)
    .option(...ROOT);
  withReportOptions(check).action(async (files: string[], options: CheckOptions) =>
    (await import('../gate.js')).runCheck(files, options),
  );

  const apply = program
    .command('apply')
    .description('judge one mutation or a list, as JSON on standard input, and write it if it is accepted')
    .option('--dry-run', 'write nothing')
    .option('--partial', 'one step of a longer refactor, whose cross-file findings only warn')
    .option(...AGENT)
    .option(...ROOT);
  withReportOptions(apply).action(async (options: ApplyOptions) =>
    (await import('../gate.js')).runApply(options),
  );

  program
    .command('approve')
    .description('record that a person intends a violation')
    .argument('<id...>', 'the id that the verdict gave')
    .requiredOption('--reason <text>', 'why it is intended')
    .option('--base <ref>', 'where to look for an id that `check --base` printed on another machine')
    .option(...ROOT)
    .action(async (ids: string[], options: ApproveOptions) =>
      (await import('../gate.js')).runApprove(ids, options),
    );

  program
    .command('prune')
    .description('delete the approval records whose change is merged')
    .option('--base <ref>', 'the branch that changes are merged into (default: the main branch)')
    .option('--dry-run', 'delete nothing')
    .option(...ROOT)
    .action(async (options: PruneCommandOptions) => (await import('../gate.js')).runPrune(options));
}
