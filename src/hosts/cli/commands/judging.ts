import type { Command } from 'commander';
import { closest } from 'fastest-levenshtein';
import { ArgumentError } from '../../../support/errors.js';
import { documentedRules, rulePage } from '../../../support/rule-pages.js';
import type { ApplyOptions, ApproveOptions, CheckOptions, PruneCommandOptions } from '../gate.js';
import type { PairOptions } from '../pair.js';
import type { ReleaseOptions } from '../release.js';
import { collect, EXPLAIN, ROOT, textOrJson, withReportOptions } from './options.js';

const AGENT = ['--agent <name>', 'who wrote the change'] as const;

/** The commands that give a verdict, and those about approvals. */
export function addJudgingCommands(program: Command): void {
  const pair = program
    .command('pair')
    .description('judge two versions of a file, or of a folder')
    .argument('<before>', 'the old file or folder; /dev/null for none')
    .argument('<after>', 'the new file or folder; /dev/null for none')
    .option('--policy <file>', "the policy (default: the old folder's own)")
    .option('--entry <glob>', 'files whose exports are public; may be repeated', collect)
    .option('--path <path>', 'the name to judge two files under');
  withReportOptions(pair).action(async (before: string, after: string, options: PairOptions) =>
    (await import('../pair.js')).runPair(before, after, options),
  );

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

  program
    .command('explain')
    .description("print a rule's page, or list the rules")
    .argument('[rule]', 'the name that a violation gives')
    .action(explainRule);

  program
    .command('release')
    .description("hold each package's API change against its new version or pending changeset")
    .requiredOption('--since <ref>', 'the revision of the last release')
    .addOption(textOrJson())
    .option(...EXPLAIN)
    .option(...ROOT)
    .action(async (options: ReleaseOptions) => (await import('../release.js')).runRelease(options));
}

function explainRule(rule: string | undefined): void {
  const text = rule === undefined ? `${documentedRules().join('\n')}\n` : rulePage(rule);
  if (text !== undefined) return void process.stdout.write(text);

  // A verdict names the gate before the rule, and each page starts with its gate.
  const ofGate = documentedRules().filter((name) => rulePage(name)?.includes(`\n\n\`${rule}\`.`));
  if (ofGate.length > 0)
    return void process.stdout.write(
      `${rule} is a gate. Ask about one of its rules:\n${ofGate.join('\n')}\n`,
    );

  const nearest = closest(rule ?? '', documentedRules());
  throw new ArgumentError(
    `No built-in rule is named '${rule}'. Did you mean '${nearest}'? \`prewrite explain\` lists them.`,
  );
}
