import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { parsePolicy } from '../policy/load.js';
import type { Resource, Workshop } from '../rules/rule.js';
import { ArgumentError } from '../support/errors.js';
import { remember } from '../support/memo.js';
import { findRepository, GitError, type Repository, whyNoRepository } from '../files/git.js';
import { History } from '../files/history.js';
import { hasJournal, settle } from '../files/journal.js';
import { withWriteLock } from '../files/lock.js';
import { statOf } from '../files/file-stats.js';
import { writeAll } from '../files/transaction.js';
import type { Tree } from '../files/tree.js';
import { WorkingCopy } from '../files/working-copy.js';
import { WRITE_DIRECTORY } from '../files/write-names.js';
import { noteRejections } from './approvals/local-state.js';
import type { Checkout } from './checkout.js';
import { Court } from './court.js';
import { failedVerdict } from './failure.js';
import type { Settings } from './pure.js';
import { createQueue } from '../support/queue.js';
import { assertKnownRules, ruleSet } from './rule-set.js';

export interface CheckoutSettings extends Settings {
  readonly root: string;
  /** False for a command that looks once and ends. Default: true. */
  readonly watch?: boolean;
}

/** Opens a project, and undoes any write that a crash cut short. */
export async function openCheckout(settings: CheckoutSettings): Promise<Checkout> {
  const root = realRoot(settings.root);
  const rules = ruleSet(settings.rules);
  const policy = settings.policy === undefined ? undefined : parsePolicy(settings.policy);
  if (policy) assertKnownRules(policy, rules);

  const resources = new Map<unknown, Resource>();
  const workshop: Workshop = {
    root,
    isLasting: settings.watch ?? true,
    resource: <Opened extends Resource>(open: (workshop: Workshop) => Opened) =>
      remember(resources, open, () => open(workshop)) as Opened,
  };
  const court = new Court(policy, rules, workshop);
  const repository = findRepository(root);
  const copy = new WorkingCopy(root, repository, workshop.isLasting);
  const [snapshots, trials] = [createQueue(), createQueue()];
  let isWriter = false;

  const exclusively: Checkout['exclusively'] = (action) =>
    withWriteLock(root, async () => {
      recover(root, repository);
      isWriter = true;
      return action((transaction) => writeAll(root, transaction)).finally(() => (isWriter = false));
    });

  /** Never the middle of another's write, whether that is still under way or was cut short. */
  async function wholeSnapshot(thorough: boolean | undefined): Promise<Tree> {
    const isBeingWritten = (): boolean => !isWriter && statOf(join(root, WRITE_DIRECTORY)) !== undefined;
    const tree = isBeingWritten() ? undefined : await copy.snapshot(thorough);
    return tree && !isBeingWritten() ? tree : exclusively(() => copy.snapshot(thorough));
  }

  const checkout: Checkout = {
    root,
    history: repository && new History(repository, copy),
    exclusively,
    snapshot: (options) => snapshots(() => wholeSnapshot(options?.thorough)),
    judge: (trial) =>
      trials(async () => {
        const verdict = await court.judge(trial).catch((error: unknown) => failedVerdict(root, error));
        noteRejections(root, verdict.violations);
        return verdict;
      }),
    close: () =>
      trials(async () => {
        copy.close();
        const open = [...resources.values()];
        resources.clear();
        await Promise.all(open.map(async (resource) => resource.close()));
      }),
  };
  await checkout.snapshot().catch((error: unknown) => {
    copy.close();
    throw error;
  });
  return checkout;
}

export function realRoot(root: string): string {
  if (!statOf(`${root}/.`)?.isDirectory()) throw new ArgumentError(`The root '${root}' is not a folder.`);
  return realpathSync.native(root).replaceAll('\\', '/');
}

function recover(root: string, repository: Repository | undefined): void {
  if (!hasJournal(root)) return;
  // A journal that came with a commit would let that commit swap files before it is judged.
  if (repository?.ask(['ls-files', '--error-unmatch', WRITE_DIRECTORY]) !== undefined) {
    throw new Error(
      `Git tracks ${WRITE_DIRECTORY}, which only prewrite may write. Remove it from the repository.`,
    );
  }
  settle(root);
}

/** Throws a `GitError` that says why, if git does not keep the folder. */
export function historyOf({ root, history }: Checkout): History {
  if (history) return history;
  throw new GitError(`This needs a git repository, and git does not keep ${root}. ${whyNoRepository(root)}`);
}
