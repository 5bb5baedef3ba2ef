import { buffer } from 'node:stream/consumers';
import { isAgent } from 'std-env';
import { noteApprovals } from '../../engine/agent-runs/approval-authors.js';
import { findApprovable } from '../../engine/approvals/find.js';
import { pruneApprovals, type PruneOptions } from '../../engine/approvals/prune.js';
import { recordApprovals } from '../../engine/approvals/record.js';
import {
  type Baseline,
  committedCodeBaseline,
  gitBaseline,
  type GitComparison,
} from '../../engine/baselines.js';
import { type Checkout, withCheckout } from '../../engine/checkout.js';
import { realRoot, statOf } from '../../engine/index.js';
import { underPreCommit } from '../../engine/pre-commit.js';
import type { Outcome } from '../../engine/request.js';
import { Session, type SessionOptions } from '../../engine/session.js';
import { decodeText } from '../../support/decode.js';
import { ArgumentError, messageOf } from '../../support/errors.js';
import { findRoot } from '../../support/find-root.js';
import { printable } from '../../support/terminal.js';
import { plainText } from '../../support/text.js';
import { counted } from '../../support/words.js';
import { withProgress } from './progress.js';
import { report, type ReportOptions } from './report.js';

const MAY_BE_AN_AGENTS =
  "An agent's command is under way and may have run this, so the hooks may not count it. If you are a person, run it again once the agent waits.\n";

interface RootOption {
  readonly root?: string;
}

export interface CheckOptions
  extends RootOption, ReportOptions, Omit<GitComparison, 'isLocal' | 'fallback' | 'tip' | 'fromNothing'> {
  /** False under `--no-run`. */
  readonly run?: boolean;
  readonly agent?: string;
}

export interface ApplyOptions extends RootOption, ReportOptions {
  readonly dryRun?: boolean;
  readonly partial?: boolean;
  readonly agent?: string;
}

export interface ApproveOptions extends RootOption {
  readonly reason: string;
  readonly base?: string;
}

export interface PruneCommandOptions extends RootOption, PruneOptions {}

async function judgeAndReport(
  options: CheckOptions | ApplyOptions,
  baselineOf: (checkout: Checkout) => Baseline | Promise<Baseline>,
  judge: (session: Session, given: SessionOptions) => Promise<Outcome>,
): Promise<void> {
  const { verdict, proposed, pathPrefix } = await withProgress((doing) =>
    withCheckout(options.root, async (checkout) => {
      const session = new Session(checkout, await baselineOf(checkout));
      const outcome = await judge(session, { ...options, onRule: (name) => doing(`checking ${name}`) });
      return { ...outcome, pathPrefix: checkout.repository?.prefix };
    }),
  );
  await report(verdict, { ...options, pathPrefix }, (path) => proposed.read(path));
}

/** `files` come from runners such as lint-staged. A change is judged whole, since an edit can break another file. */
export function runCheck(files: readonly string[], options: CheckOptions): Promise<void> {
  const stray = files.find((file) => !statOf(file));
  if (stray !== undefined)
    throw new ArgumentError(`There is no file '${stray}'. To compare with a revision, use --base.`);
  return judgeAndReport(
    options,
    async (checkout) => gitBaseline(checkout, await underPreCommit(checkout, options, process.env)),
    (session, given) => session.finish({ ...given, tools: options.run === false ? 'skip' : 'run' }),
  );
}

export async function runApply(options: ApplyOptions): Promise<void> {
  const payload = await readPayload();
  const baselineOf = async (checkout: Checkout): Promise<Baseline> => {
    if (!options.dryRun) await checkout.recover();
    return committedCodeBaseline(checkout);
  };
  await judgeAndReport(options, baselineOf, (session, given) =>
    session[options.dryRun ? 'check' : 'apply'](payload, given),
  );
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
  const root = realRoot(options.root ?? findRoot('.') ?? '.');
  const violations = await withProgress(() => findApprovable(root, ids, options.base));
  const paths = recordApprovals(root, violations, options.reason);
  for (const [index, { rule, path, error }] of violations.entries()) {
    process.stdout.write(
      printable(`Approved ${rule} in ${path}: ${error}\nCommit ${paths[index]} with the change.\n`),
    );
  }
  if (noteApprovals(root, paths, process.stdin.isTTY && !isAgent)) process.stderr.write(MAY_BE_AN_AGENTS);
}

export async function runPrune(options: PruneCommandOptions): Promise<void> {
  const paths = await withProgress(() =>
    withCheckout(options.root, (checkout) => pruneApprovals(checkout, options)),
  );
  const summary = `${options.dryRun ? 'Would delete' : 'Deleted'} ${counted(paths.length, 'spent approval record')}.`;
  process.stdout.write(printable(`${[...paths, summary].join('\n')}\n`));
}
