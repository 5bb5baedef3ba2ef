import { resolve } from 'node:path';
import type { RunSources } from '../../engine/agent-runs/agent-run.js';
import { AgentRuns } from '../../engine/agent-runs/agent-runs.js';
import { type Checkout, openCheckout } from '../../engine/checkout.js';
import { locate } from '../../engine/index.js';
import { noteConsulted, searchTranscript } from './consulted.js';
import type { HookContext } from './context.js';
import type { Answer, HookEvent } from './event.js';
import { afterCall } from './handlers/after.js';
import { beforeCall } from './handlers/before.js';
import { finish, renewAttempts } from './handlers/finish.js';
import { appendToLog } from './log.js';
import { projectOf } from './route.js';

/** Answers the hook events of one checkout. */
export class HookService {
  readonly #runs: AgentRuns;

  constructor(checkout: Checkout) {
    this.#runs = new AgentRuns(checkout);
  }

  answer(reported: HookEvent): Promise<Answer> {
    const { root } = this.#runs.checkout;
    const sources: RunSources = {
      locate: locatorFor(root, reported.cwd),
      searchTranscript: (run) => searchTranscript(run, reported),
    };
    return this.#runs.during(reported, sources, async (run) => {
      const event = { ...reported, ...run.event };
      const log: HookContext['log'] = (details) =>
        appendToLog(root, event, { ...details, observed: run.isObserved });
      noteConsulted(run, event);
      const answer = await respond({ event, run, root, locate: sources.locate, log });
      return run.isObserved ? { toPerson: answer.toPerson } : answer;
    });
  }

  close(): Promise<void> {
    return this.#runs.checkout.close();
  }
}

export async function openService(root: string): Promise<HookService> {
  return new HookService(await openCheckout({ root }));
}

/** Places a host's path in the tree, unless it belongs to another project, which may lie within this one. */
function locatorFor(root: string, cwd: string): RunSources['locate'] {
  return (written) => {
    const path = resolve(cwd, written);
    return projectOf(path) === resolve(root) ? locate(root, path) : undefined;
  };
}

function respond(context: HookContext): Answer | Promise<Answer> {
  const { event, run } = context;
  const { moment, call } = event;
  if (moment === 'before' && call) return beforeCall(context, call);
  if (run.ended && call) return afterCall(context, call, run.ended);
  if (moment === 'finish') return finish(context);
  if (moment === 'prompt') renewAttempts(run);
  return {};
}
