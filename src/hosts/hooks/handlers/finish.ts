import type { Answer } from '../event.js';
import { markTold, type HookContext, untold } from '../context.js';
import { judgeWork } from '../trial.js';
import { finalNotice, sendingBack } from '../wording.js';

const DEFAULT_ATTEMPTS = 3;

export async function finish(context: HookContext): Promise<Answer> {
  const { run, event, policy, isObserved, log } = context;
  const { agentId = '' } = event;
  const earlier = event.sentBack === false ? 0 : (run.sentBack.get(agentId) ?? 0);
  const verdict = await judgeWork(context, false);
  const { violations, warnings } = verdict;
  run.sentBack.set(agentId, violations.length > 0 ? earlier + 1 : 0);

  // What a subagent leaves may be its parent's to mend, and the parent's finish still stands in the way.
  const attempts = agentId === '' ? (policy.hooks?.finishAttempts ?? DEFAULT_ATTEMPTS) : 1;
  const sendsBack = violations.length > 0 && earlier < attempts;
  const unmended = sendsBack ? 'sent-back' : 'gave-up';
  if (run.files.size > 0) log({ outcome: violations.length > 0 ? unmended : 'passed', violations, warnings });
  if (sendsBack && !isObserved) return { objection: sendingBack(violations, earlier + 1 === attempts) };
  if (agentId !== '') return {};

  const news = {
    violations,
    warnings: untold(run.toldPerson, warnings),
    skipped: verdict.skipped.filter((skipped) => !run.toldPerson.has(JSON.stringify(skipped))),
  };
  markTold(run.toldPerson, warnings);
  for (const skipped of news.skipped) run.toldPerson.add(JSON.stringify(skipped));
  return { toPerson: finalNotice(news, isObserved) };
}

/** A new prompt renews the attempts of a run that has used them up. Some hosts send a sending-back as a prompt. */
export function renewAttempts({ run, policy }: HookContext): void {
  if ((run.sentBack.get('') ?? 0) > (policy.hooks?.finishAttempts ?? DEFAULT_ATTEMPTS))
    run.sentBack.delete('');
}
