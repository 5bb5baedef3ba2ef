import { resolve } from 'node:path';
import type { RunSources } from '../../engine/agent-runs/agent-run.js';
import { AgentRuns } from '../../engine/agent-runs/agent-runs.js';
import { type Checkout, openCheckout } from '../../engine/checkout.js';
import { locate } from '../../engine/index.js';
import { settleAnswers } from './answers.js';
import { noteConsulted, searchTranscript } from './consulted.js';
import type { HookContext } from './context.js';
import type { Answer, HookEvent } from './event.js';
import { afterCall } from './handlers/after.js';
import { beforeCall } from './handlers/before.js';
import { finish, renewAttempts } from './handlers/finish.js';
import { beforeReload } from './handlers/reload.js';
import { appendToLog } from './log.js';
import { projectOf } from './route.js';

/** Answers the hook events of one checkout. */
export class HookService {
  readonly #runs: AgentRuns;

  constructor(checkout: Checkout) {
    this.#runs = new AgentRuns(checkout);
  }

  async answer(reported: HookEvent): Promise<Answer> {
    const { root } = this.#runs.checkout;
    const sources: RunSources = {
      locate: locatorFor(root, reported.cwd),
      searchTranscript: (run) => searchTranscript(run, reported),
    };
    const inRun = <Result>(
      event: HookEvent,
      act: (context: HookContext) => Promise<Result>,
    ): Promise<Result> =>
      this.#runs.during(event, sources, (run) => {
        const log: HookContext['log'] = (details) =>
          appendToLog(root, { ...reported, ...run.event }, { ...details, observed: run.isObserved });
        return act({
          event: { ...reported, ...run.event },
          run,
          root,
          judged: [],
          locate: sources.locate,
          log,
        });
      });
    const handle = async (context: HookContext): Promise<Answer> => {
      noteConsulted(context.run, context.event);
      const answer = await respond(context);
      return context.run.isObserved ? { toPerson: answer.toPerson } : { ...answer, judged: context.judged };
    };
    const answer = await inRun(reported, async (context) => {
      const isJudged = reported.moment === 'before' || reported.moment === 'finish';
      const hasRecorded = await settleAnswers(context);
      return hasRecorded && isJudged ? undefined : handle(context);
    });
    // A new approval is part of the run's base, so what it bears on is judged afresh.
    return answer ?? inRun(reported, handle);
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
  if (event.disabledBy) return beforeReload(context);
  if (moment === 'prompt') renewAttempts(run);
  // After compaction, the model no longer knows what it was told.
  if (moment === 'start') run.state.toldModel.clear();
  return {};
}
