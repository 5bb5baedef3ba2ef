import type { AgentRun } from '../../../engine/agent-runs/agent-run.js';
import type { Verdict } from '../../../verdict/verdict.js';
import { mayAskToApprove } from '../answers.js';
import { type HookContext, isTold, takeUntold } from '../context.js';
import { type Answer, STILL_CHECKING } from '../event.js';
import { judgeWork } from '../nested.js';
import { finalNotice, relay, sendingBack } from '../wording.js';

const DEFAULT_ATTEMPTS = 3;

/** A verdict that comes too late to be heard uses up no attempt. It waits for the retry, which then need not be slow. */
async function verdictInTime(context: HookContext): Promise<Verdict | undefined> {
  const { state } = context.run;
  const { agentId = '', expiresAt = Infinity } = context.event;
  const changes = JSON.stringify(
    [...state.files].map(([path, { original, latest }]) => [path, original, latest]),
  );
  const waiting = state.unheard?.get(agentId);
  const verdict = waiting?.changes === changes ? waiting.verdict : await judgeWork(context, false);
  state.unheard?.delete(agentId);
  if (Date.now() <= expiresAt) return verdict;
  (state.unheard ??= new Map()).set(agentId, { changes, verdict });
  return undefined;
}

export async function finish(context: HookContext): Promise<Answer> {
  const { run, event, log } = context;
  const { state, policy, isObserved } = run;
  const { agentId = '' } = event;
  const earlier = event.sentBack === false ? 0 : (state.sentBack.get(agentId) ?? 0);
  const verdict = await verdictInTime(context);
  if (!verdict) return { objection: STILL_CHECKING };
  const { violations, warnings } = verdict;
  state.sentBack.set(agentId, violations.length > 0 ? earlier + 1 : 0);

  // What a subagent leaves may be its parent's to mend, and the parent's finish still stands in the way.
  const attempts = agentId === '' ? (policy.hooks?.finishAttempts ?? DEFAULT_ATTEMPTS) : 1;
  const sendsBack = violations.length > 0 && earlier < attempts;
  const unmended = sendsBack ? 'sent-back' : 'gave-up';
  if (state.files.size > 0)
    log({ outcome: violations.length > 0 ? unmended : 'passed', violations, warnings });
  if (sendsBack && !isObserved) {
    const known = violations.filter((violation) => isTold(context, violation));
    const isLast = earlier + 1 === attempts;
    const news = takeUntold(context, violations);
    return {
      objection: sendingBack(news, known, isLast, mayAskToApprove(context), (found) =>
        run.mayBeTheUsers(found),
      ),
    };
  }
  return agentId === '' ? tellPerson(context, verdict) : {};
}

function tellPerson(context: HookContext, { violations, warnings, skipped }: Verdict): Answer {
  const { run, event } = context;
  const { toldPerson } = run.state;
  const isNews = (key: string): boolean => !toldPerson.has(key) && Boolean(toldPerson.add(key));
  const news = {
    violations,
    warnings: warnings.filter(({ id }) => isNews(id)),
    skipped: skipped.filter((entry) => isNews(JSON.stringify(entry))),
  };
  const toPerson = finalNotice(news, run.isObserved);
  if (!event.hidesNotices || run.isObserved || violations.length > 0) return { toPerson };
  // With each finding that it has heard, the agent was asked to pass it on.
  return {
    toPerson,
    objection: relay({ warnings: takeUntold(context, news.warnings), skipped: news.skipped }),
  };
}

/** A new prompt renews the attempts of a run that has used them up. Some hosts send a sending-back as a prompt. */
export function renewAttempts({ state, policy }: AgentRun): void {
  if ((state.sentBack.get('') ?? 0) > (policy.hooks?.finishAttempts ?? DEFAULT_ATTEMPTS))
    state.sentBack.delete('');
}
