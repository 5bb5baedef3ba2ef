import { sorted } from '../support/order.js';
import { withEdits } from '../files/lineage.js';
import { StaleError, type Transaction } from '../files/transaction.js';
import type { Tree } from '../files/tree.js';
import { makeVerdict, type Verdict } from '../verdict/verdict.js';
import { wasRecordedHere } from './approvals/record.js';
import type { Base } from './base.js';
import type { Checkout, Trial } from './checkout.js';
import { propose } from './proposal.js';

export interface StepOptions extends Pick<Trial, 'partial' | 'approve' | 'explain' | 'onRule'> {
  readonly agent?: string;
}

export interface Outcome {
  readonly verdict: Verdict;
  /** The tree that the verdict's positions are in. */
  readonly proposed: Tree;
  /** Present when a step was accepted. */
  readonly transaction?: Transaction;
}

interface Step extends Outcome {
  readonly base: Tree;
  readonly decisions?: readonly string[];
}

const MOST_ATTEMPTS = 4;

/** One piece of work: the steps taken from one base. Its calls must not overlap. */
export class Work {
  readonly #checkout: Checkout;
  readonly #base: Base;
  /** The decision records that the steps written so far have named. */
  readonly #consulted = new Set<string>();

  constructor(checkout: Checkout, base: Base) {
    this.#checkout = checkout;
    this.#base = base;
  }

  async check(payload: unknown, options: StepOptions): Promise<Outcome> {
    return this.#judgeStep(await this.#base.trees(), payload, options);
  }

  async apply(payload: unknown, options: StepOptions): Promise<Outcome> {
    // Judged before the lock is taken, since taking it touches the project and a rejection must not.
    let step = await this.#judgeStep(await this.#base.trees(), payload, options);
    if (!step.transaction?.edits.size) return this.#taken(step);
    return this.#checkout.exclusively(async (write) => {
      for (let attempt = 1; ; attempt++) {
        const trees = await this.#base.trees(attempt > 1);
        const isStillSo = trees.base === step.base && trees.current === step.transaction?.from;
        if (!isStillSo) step = await this.#judgeStep(trees, payload, options);
        try {
          if (step.transaction) write(step.transaction);
          return this.#taken(step);
        } catch (error) {
          if (!(error instanceof StaleError) || attempt === MOST_ATTEMPTS) throw error;
        }
      }
    });
  }

  async finish({ agent, partial: _partial, ...options }: StepOptions): Promise<Verdict> {
    const { base, current } = await this.#base.trees(true);
    const intent = { agent, consulted: sorted(this.#consulted) };
    return this.#checkout.judge({
      ...options,
      base,
      proposed: current,
      intent,
      trusts: this.#trustsIn(current),
    });
  }

  #taken(step: Step): Outcome {
    for (const decision of step.decisions ?? []) this.#consulted.add(decision);
    return step;
  }

  async #judgeStep(
    { base, current }: { base: Tree; current: Tree },
    payload: unknown,
    { agent, ...options }: StepOptions,
  ): Promise<Step> {
    const plan = propose(current, payload);
    if (!plan.ok) return { base, proposed: current, verdict: makeVerdict({ violations: plan.violations }) };
    const { edits, moves, invariants, decisions } = plan;
    const proposed = withEdits(current, edits);
    const intent = { agent, invariants, consulted: sorted(new Set([...this.#consulted, ...decisions])) };
    const verdict = await this.#checkout.judge({
      ...options,
      base,
      current,
      proposed,
      intent,
      trusts: this.#trustsIn(current),
    });
    if (verdict.status === 'REJECTED') return { base, proposed, verdict };
    return { base, proposed, verdict, decisions, transaction: { from: current, edits, moves } };
  }

  /** A person may run `prewrite approve` while the gate is open. No mutation can bring a record. */
  #trustsIn(current: Tree): Trial['trusts'] {
    const { root, history } = this.#checkout;
    return (path, text) =>
      text !== null && current.isFile(path) && wasRecordedHere(root, history?.repository, path, text);
  }
}
