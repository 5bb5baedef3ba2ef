import { GitError } from '../files/git.js';
import { memoryTree, withEdits } from '../files/overlay.js';
import { StaleError, type Transaction } from '../files/transaction.js';
import type { Tree } from '../files/tree.js';
import type { Intent } from '../mutation/intent.js';
import { planOnDisk } from '../mutation/plan-on-disk.js';
import { ArgumentError } from '../support/errors.js';
import { sorted } from '../support/order.js';
import { createQueue } from '../support/queue.js';
import { makeVerdict } from '../verdict/verdict.js';
import { type Baseline, currentBaseline, revisionBaseline, type Trees } from './baselines.js';
import { type Checkout, type CheckoutSettings, openCheckout } from './checkout.js';
import { failedVerdict } from './failure.js';
import type { Governance } from './governance.js';
import { type CheckRequest, type Outcome, refused } from './request.js';

export interface SessionOptions extends Pick<
  CheckRequest,
  'partial' | 'approve' | 'explain' | 'withoutDiff' | 'only' | 'onRule' | 'tools'
> {
  /** The writer's name. */
  readonly agent?: string;
}

export interface StepOutcome extends Outcome {
  /** Present when the step was accepted. */
  readonly transaction?: Transaction;
}

interface PlannedStep extends StepOutcome {
  readonly base: Tree;
  readonly decisions?: readonly string[];
}

/** What the next verdict would go by. */
export interface SessionState extends Governance, Trees {
  readonly agent: string | undefined;
}

const MOST_ATTEMPTS = 4;

/** One writer's work in a checkout, judged against one baseline. Its calls must not overlap: see `inTurn`. */
export class Session {
  readonly checkout: Checkout;
  #baseline: Baseline;
  readonly #queue = createQueue();
  #isClosed = false;

  constructor(checkout: Checkout, baseline: Baseline) {
    this.checkout = checkout;
    this.#baseline = baseline;
  }

  trees(): Promise<Trees> {
    return this.#baseline.trees();
  }

  /** Judges mutations, and writes nothing. */
  check(payload: unknown, options: SessionOptions = {}): Promise<StepOutcome> {
    return this.#failingClosed(async () => this.#plan(await this.trees(), payload, options));
  }

  /** Writes all of the mutations if they are accepted, and otherwise nothing. */
  apply(payload: unknown, options: SessionOptions = {}): Promise<StepOutcome> {
    return this.#failingClosed(async () => {
      await this.checkout.recover();
      // Judged before the lock is taken, since taking it touches the project and a rejection must not.
      const planned = await this.#plan(await this.trees(), payload, options);
      const step = planned.transaction?.edits.size ? await this.#write(planned, payload, options) : planned;
      for (const decision of step.decisions ?? []) this.#baseline.consulted?.add(decision);
      return step;
    });
  }

  /** Judges the tree as it stands. */
  async finish(options: SessionOptions = {}): Promise<Outcome> {
    const { base, current } = await this.#baseline.trees(true);
    return this.judge({ base, proposed: current }, { tools: 'run', ...options, partial: false });
  }

  /** Judges a tree that was made from `trees()`. Throws only a `PolicyError`. */
  judge(
    trees: Pick<CheckRequest, 'base' | 'current' | 'proposed'>,
    { agent, partial, approve, explain, withoutDiff, only, onRule, tools }: SessionOptions,
    { invariants, consulted: named = [] }: Intent = {},
  ): Promise<Outcome> {
    const baseline = this.#baseline;
    const evaluate = (changes?: Partial<CheckRequest>): Promise<Outcome> => {
      const facts = baseline.facts();
      const consulted = baseline.consulted && sorted(new Set([...baseline.consulted, ...named]));
      const intent = { ...facts.intent, agent, invariants, consulted };
      return this.checkout.evaluate({
        ...trees,
        ...facts,
        intent,
        partial,
        approve,
        explain,
        withoutDiff,
        only,
        onRule,
        tools,
        ...changes,
      });
    };
    return baseline.attribute ? baseline.attribute(evaluate) : evaluate();
  }

  /** Throws a `PolicyError` if the policy is broken. */
  async state(agent: string | undefined): Promise<SessionState> {
    const { base, current } = await this.trees();
    const governance = await this.checkout.governance({ base, proposed: current, ...this.#baseline.facts() });
    return { base, current, agent, ...governance };
  }

  /** The tree as it stands becomes the base. */
  async rebase(): Promise<void> {
    this.#baseline = await currentBaseline(this.checkout, true);
    this.checkout.warmUpSoon((await this.trees()).base);
  }

  /** Runs a job after those that came before it. One whose signal is aborted by then does nothing, and rejects. */
  async inTurn<Result>(job: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    if (this.#isClosed) throw new ArgumentError('The gate is closed.');
    return this.#queue(() => {
      signal?.throwIfAborted();
      return job();
    });
  }

  /** Waits for the jobs that it has taken, then closes the checkout. */
  close(): Promise<void> {
    this.#isClosed = true;
    return this.#queue(() => this.checkout.close());
  }

  #failingClosed(step: () => Promise<StepOutcome>): Promise<StepOutcome> {
    return step().catch((error: unknown) =>
      refused(memoryTree(new Map()), failedVerdict(this.checkout.root, error)),
    );
  }

  async #plan({ base, current }: Trees, payload: unknown, options: SessionOptions): Promise<PlannedStep> {
    const plan = this.checkout.withCaches(() => planOnDisk(current, payload));
    if (!plan.ok) return { base, ...refused(current, makeVerdict({ violations: plan.violations })) };
    const { edits, moves, invariants, decisions } = plan;
    const outcome = await this.judge({ base, current, proposed: withEdits(current, edits) }, options, {
      invariants,
      consulted: decisions,
    });
    if (outcome.verdict.status === 'REJECTED') return { ...outcome, base };
    return { ...outcome, base, decisions, transaction: { from: current, edits, moves } };
  }

  #write(planned: PlannedStep, payload: unknown, options: SessionOptions): Promise<PlannedStep> {
    return this.checkout.exclusively(async (write) => {
      for (let step = planned, attempt = 1; ; attempt++) {
        const trees = await this.#baseline.trees(attempt > 1);
        if (trees.base !== step.base || trees.current !== step.transaction?.from)
          step = await this.#plan(trees, payload, options);
        try {
          if (step.transaction) write(step.transaction);
          return step;
        } catch (error) {
          if (!(error instanceof StaleError) || attempt === MOST_ATTEMPTS) throw error;
        }
      }
    });
  }
}

/** Opens a project for one writer. Without `base`, the work starts from the tree as it stands. */
export async function openSession(settings: CheckoutSettings & { readonly base?: string }): Promise<Session> {
  const checkout = await openCheckout(settings);
  try {
    const { base } = settings;
    await checkout.recover();
    const baseline = base === undefined ? await currentBaseline(checkout) : revisionBaseline(checkout, base);
    checkout.warmUpSoon((await baseline.trees()).base);
    return new Session(checkout, baseline);
  } catch (error) {
    await checkout.close();
    throw error instanceof GitError ? new ArgumentError(`base: ${error.message}`, { cause: error }) : error;
  }
}
