import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { statOf } from '../files/file-stats.js';
import { findRepository, GitError, type Repository, whyNoRepository } from '../files/git.js';
import { History } from '../files/history.js';
import { hasJournal } from '../files/journal.js';
import { realRoot } from '../files/locate.js';
import { withWriteLock } from '../files/lock.js';
import { recover } from '../files/recovery.js';
import { type Transaction, writeAll } from '../files/transaction.js';
import type { Tree } from '../files/tree.js';
import { WorkingCopy } from '../files/working-copy.js';
import { WRITE_DIRECTORY } from '../files/write-names.js';
import { parsePolicy } from '../policy/load.js';
import type { Policy } from '../policy/schema.js';
import { codebaseOf } from '../project/codebase.js';
import type { Resource, RuleResources } from '../rules/rule.js';
import { CacheStore } from '../support/cache.js';
import { findRoot } from '../support/find-root.js';
import { remember } from '../support/memo.js';
import { createQueue } from '../support/queue.js';
import { noteRejections } from './approvals/rejections.js';
import { Evaluator } from './evaluator.js';
import { failedVerdict } from './failure.js';
import { type Governance, lenientPolicyIn } from './governance.js';
import { PluginLoader } from './plugins.js';
import { prepared } from './prepare.js';
import type { Settings } from './pure.js';
import { type CheckRequest, type Outcome, refused } from './request.js';
import { assertKnownRules, checksWith } from './rule-set.js';
import { withSubmodules } from './submodules.js';
import { warmUpRequests } from './warm-up.js';

export interface CheckoutSettings extends Settings {
  readonly root: string;
  /** False for a command that looks once and ends. Default: true. */
  readonly watch?: boolean;
}

/** A caller that asks for a verdict at once should not wait for a warm-up. */
const IDLE_MS = 200;

/** A project on disk, kept warm: its files, its caches and its processes. */
export class Checkout {
  /** A real path, with forward slashes. */
  readonly root: string;
  /** Both are undefined where git does not keep the folder. */
  readonly repository: Repository | undefined;
  readonly history: History | undefined;
  /** False for a command that looks once and ends. */
  readonly isLasting: boolean;
  readonly #copy: WorkingCopy;
  readonly #caches = new CacheStore();
  readonly #resources = new Map<unknown, Resource>();
  readonly #plugins: PluginLoader;
  readonly #evaluator: Evaluator;
  readonly #snapshotInTurn = createQueue();
  readonly #evaluateInTurn = createQueue();
  readonly #prepareInTurn = createQueue();
  readonly #policy: Policy | undefined;
  #isWriter = false;
  /** The bases that have been judged against, or are about to be. */
  readonly #warm = new WeakSet<Tree>();
  #warmUp: AbortController | undefined;
  #lastBase: Tree | undefined;

  constructor(settings: CheckoutSettings) {
    const root = realRoot(settings.root);
    const checks = checksWith(settings.rules);
    const policy = settings.policy === undefined ? undefined : parsePolicy(settings.policy);
    if (policy && !policy.plugins?.length) assertKnownRules(policy, checks);
    const resources: RuleResources = {
      root,
      isLasting: settings.watch ?? true,
      resource: <Opened extends Resource>(open: (given: RuleResources) => Opened) =>
        remember(this.#resources, open, () => open(resources)) as Opened,
    };
    this.root = root;
    this.#policy = policy;
    this.isLasting = resources.isLasting;
    this.repository = findRepository(root);
    this.#copy = new WorkingCopy(root, this.repository, resources.isLasting);
    this.history = this.repository && new History(this.repository, this.#copy);
    this.#plugins = new PluginLoader(root, checks);
    this.#evaluator = new Evaluator({
      policy,
      checks,
      resources,
      plugins: this.#plugins,
      history: this.history,
    });
  }

  /**
   * The files as they are now. It is the same object for as long as nothing has changed. `thorough` compares every
   * file's times, and so also finds a write through a memory map or a hard link, which raises no event.
   */
  snapshot({ thorough }: { readonly thorough?: boolean } = {}): Promise<Tree> {
    // Never the middle of another's write. One that was cut short stays as it is, since a look must not write.
    const isBeingWritten = (): boolean =>
      !this.#isWriter && statOf(join(this.root, WRITE_DIRECTORY)) !== undefined;
    return this.#snapshotInTurn(async () => {
      const tree = isBeingWritten() ? undefined : await this.#copy.snapshot(thorough);
      return tree && !isBeingWritten() ? tree : withWriteLock(this.root, () => this.#copy.snapshot(thorough));
    });
  }

  /** Throws only a `PolicyError`. Calls may overlap, and are answered in turn. */
  evaluate(request: CheckRequest): Promise<Outcome> {
    this.#warm.add(request.base);
    this.#warmUp?.abort();
    const policy = request.tools === 'run' ? (this.#policy ?? lenientPolicyIn(request.base)) : {};
    if (policy.run?.prepare === undefined) return this.#evaluate(request);
    request.onRule?.('run.prepare');
    return this.#prepareInTurn(() => prepared(request, policy, () => this.snapshot({ thorough: true }))).then(
      (ready) => this.#evaluate(ready),
      (error: unknown) => refused(request.proposed, failedVerdict(this.root, error)),
    );
  }

  #evaluate(request: CheckRequest): Promise<Outcome> {
    return this.#evaluateInTurn(async () => {
      const outcome = await this.withCaches(async () => {
        const whole = withSubmodules(request);
        this.#moveTo(whole.base);
        return this.#evaluator.evaluate(whole);
      }).catch((error: unknown) => refused(request.proposed, failedVerdict(this.root, error)));
      this.withCaches(() => noteRejections(this.root, request.base, outcome));
      return outcome;
    });
  }

  /** A new base mostly differs from the last in a few files. */
  #moveTo(base: Tree): void {
    codebaseOf(base, this.#lastBase);
    this.#lastBase = base;
  }

  /** Starts the compilers while the caller is idle, as a host is while its model reads. */
  warmUpSoon(base: Tree): void {
    if (this.#warm.has(base) || !this.isLasting) return;
    this.#warm.add(base);
    this.#warmUp?.abort();
    this.#warmUp = new AbortController();
    // Whatever goes wrong here goes wrong again in the first verdict, which reports it.
    this.#warmUpWhileIdle(base, this.#warmUp.signal).catch(() => undefined);
  }

  async #warmUpWhileIdle(base: Tree, signal: AbortSignal): Promise<void> {
    const inTurn = <Result>(job: () => Promise<Result>): Promise<Result> =>
      this.#evaluateInTurn(() => this.withCaches(job));
    await sleep(IDLE_MS, undefined, { signal, ref: false });
    // What the further edits load is still there for a later base.
    const count = this.#lastBase ? 1 : Infinity;
    const requests = await inTurn(async () => {
      this.#moveTo(base);
      return warmUpRequests(base);
    });
    for (const request of requests.slice(0, count)) {
      signal.throwIfAborted();
      await inTurn(() => this.#evaluator.evaluate(request));
      await sleep(0, undefined, { signal, ref: false });
    }
  }

  /** What a verdict on the request would go by. Throws a `PolicyError`. */
  governance(request: CheckRequest): Promise<Governance> {
    return this.#evaluateInTurn(() => this.withCaches(() => this.#evaluator.governance(request)));
  }

  /** Runs an action that parses the project's files, so that it shares them with the verdicts. */
  withCaches<Result>(action: () => Result): Result {
    return this.#caches.use(action);
  }

  /** Undoes a write that a kill cut short. Only a writer may ask for that. */
  async recover(): Promise<void> {
    if (hasJournal(this.root)) await this.exclusively(() => Promise.resolve());
  }

  /** Runs an action while no other gate, in any process, can write. */
  exclusively<Result>(
    action: (write: (transaction: Transaction) => void) => Promise<Result>,
  ): Promise<Result> {
    return withWriteLock(this.root, async () => {
      recover(this.root, this.repository);
      this.#isWriter = true;
      return action((transaction) => writeAll(this.root, transaction)).finally(
        () => (this.#isWriter = false),
      );
    });
  }

  /** Throws a `GitError` that says why, if git does not keep the folder. */
  requireHistory(): History {
    if (this.history) return this.history;
    throw new GitError(
      `This needs a git repository, and git does not keep ${this.root}. ${whyNoRepository(this.root)}`,
    );
  }

  close(): Promise<void> {
    this.#warmUp?.abort();
    return this.#evaluateInTurn(async () => {
      this.#copy.close();
      const open = [this.#plugins, ...this.#resources.values()];
      this.#resources.clear();
      await Promise.all(open.map(async (resource) => resource.close()));
      this.#caches.clear();
    });
  }
}

export async function openCheckout(settings: CheckoutSettings): Promise<Checkout> {
  const checkout = new Checkout(settings);
  try {
    await checkout.snapshot();
    return checkout;
  } catch (error) {
    await checkout.close();
    throw error;
  }
}

/** Opens the project for one job: the one at `root`, or else the one around the working directory. */
export async function withCheckout<Result>(
  root: string | undefined,
  job: (checkout: Checkout) => Promise<Result>,
): Promise<Result> {
  const checkout = await openCheckout({ root: root ?? findRoot('.') ?? '.', watch: false });
  try {
    return await job(checkout);
  } finally {
    await checkout.close();
  }
}
