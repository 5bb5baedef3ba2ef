import { wasRecordedHere } from '../../engine/approvals/record.js';
import { approvalsFor } from '../../engine/approvals/standing.js';
import { governanceOf } from '../../engine/governance.js';
import { openCheckout } from '../../engine/open-checkout.js';
import type { GateSettings } from '../../engine/open-gate.js';
import { createQueue } from '../../support/queue.js';
import { ruleSet } from '../../engine/rule-set.js';
import { startingBase } from '../../engine/starting-base.js';
import { Work } from '../../engine/work.js';
import { parsePolicy } from '../../policy/load.js';
import { ArgumentError } from '../../support/errors.js';
import { changeOf } from '../../files/lineage.js';
import type { Standing } from './standing.js';

/** One writer's piece of work. Use `work` and `standing` only inside `inTurn`. */
export interface Session {
  readonly root: string;
  readonly agent: string | undefined;
  readonly work: Work;
  /** Throws a `PolicyError` if the policy is broken. */
  standing(): Promise<Standing>;
  inTurn<Result>(job: () => Promise<Result>, signal: AbortSignal | undefined): Promise<Result>;
  close(): Promise<void>;
}

export async function openSession(settings: GateSettings, agent: string | undefined): Promise<Session> {
  const checkout = await openCheckout(settings);
  const { root, history } = checkout;
  const start = await startingBase(checkout, settings.base);
  const given = settings.policy === undefined ? undefined : parsePolicy(settings.policy);
  const rules = ruleSet(settings.rules);
  const queue = createQueue();
  let isClosed = false;

  return {
    root,
    agent,
    work: new Work(checkout, start),
    async standing() {
      const { base, current } = await start.trees();
      const change = changeOf(base, current);
      const isApproved = approvalsFor(change, {
        base,
        proposed: current,
        trusts: (path, text) => text !== null && wasRecordedHere(root, history?.repository, path, text),
      });
      return { base, current, agent, ...governanceOf(change, { given, rules, isApproved }) };
    },
    async inTurn(job, signal) {
      if (isClosed) throw new ArgumentError('The tools are closed.');
      return queue(() => {
        signal?.throwIfAborted();
        return job();
      });
    },
    close() {
      isClosed = true;
      return queue(() => checkout.close());
    },
  };
}
