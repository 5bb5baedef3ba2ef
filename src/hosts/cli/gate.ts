import { buffer } from 'node:stream/consumers';
import { findApprovable } from '../../engine/approvals/find.js';
import { recordApprovals } from '../../engine/approvals/record.js';
import type { Checkout } from '../../engine/checkout.js';
import { failedVerdict } from '../../engine/failure.js';
import { checkAgainstGit, type GitCheck } from '../../engine/git-check.js';
import { openCheckout, realRoot } from '../../engine/open-checkout.js';
import { committedBase } from '../../engine/starting-base.js';
import { type Outcome, Work } from '../../engine/work.js';
import { ArgumentError, messageOf } from '../../support/errors.js';
import { printable } from '../../support/terminal.js';
import { plainText } from '../../support/text.js';
import { decodeText } from '../../files/decode.js';
import { findRoot } from '../../engine/find-root.js';
import { withProgress } from './progress.js';
import { report, type ReportOptions } from './report.js';

interface RootOption {
  readonly root?: string;
}

export interface CheckOptions extends RootOption, ReportOptions, GitCheck {}

export interface ApplyOptions extends RootOption, ReportOptions {
  readonly dryRun?: boolean;
  readonly partial?: boolean;
  readonly agent?: string;
}

export interface ApproveOptions extends RootOption {
  readonly reason: string;
  readonly base?: string;
}

function rootOf({ root }: RootOption): string {
  return realRoot(root ?? findRoot(process.cwd()) ?? process.cwd());
}

async function judgeAndReport(
  options: RootOption & ReportOptions,
  judge: (checkout: Checkout, onRule: (name: string) => void) => Promise<Outcome>,
): Promise<void> {
  const { verdict, proposed, pathPrefix } = await withProgress(async (doing) => {
    const checkout = await openCheckout({ root: rootOf(options), watch: false });
    try {
      const outcome = await judge(checkout, (name) => doing(`checking ${name}`));
      return { ...outcome, pathPrefix: checkout.history?.repository.prefix };
    } finally {
      await checkout.close();
    }
  });
  await report(verdict, { ...options, pathPrefix }, (path) => proposed.read(path));
}

export function runCheck(options: CheckOptions): Promise<void> {
  return judgeAndReport(options, (checkout, onRule) => checkAgainstGit(checkout, { ...options, onRule }));
}

export async function runApply(options: ApplyOptions): Promise<void> {
  const payload = await readPayload();
  const { partial, agent, explain } = options;
  await judgeAndReport(options, async (checkout, onRule) => {
    const before = await checkout.snapshot();
    const work = new Work(checkout, committedBase(checkout, before));
    return work[options.dryRun ? 'check' : 'apply'](payload, { partial, agent, explain, onRule }).catch(
      (error: unknown) => ({
        verdict: failedVerdict(checkout.root, error),
        proposed: before,
      }),
    );
  });
}

async function readPayload(): Promise<unknown> {
  const expected = 'Send one mutation or a list, as JSON on standard input';
  if (process.stdin.isTTY) throw new ArgumentError(`${expected}.`);
  const text = plainText(decodeText(await buffer(process.stdin)));
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new ArgumentError(`${expected}: ${messageOf(error)}`);
  }
}

export async function runApprove(ids: readonly string[], options: ApproveOptions): Promise<void> {
  const root = rootOf(options);
  const violations = await withProgress(() => findApprovable(root, ids, options.base));
  const paths = recordApprovals(root, violations, options.reason);
  for (const [index, { rule, path, error }] of violations.entries()) {
    process.stdout.write(
      printable(`Approved ${rule} in ${path}: ${error}\nCommit ${paths[index]} with the change.\n`),
    );
  }
}
