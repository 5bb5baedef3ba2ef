// A host runs a call that a hook asked about only after a yes. But a program can give that yes too.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ToolCall } from '../../engine/agent-runs/events.js';
import type { AnsweredCall } from '../../engine/agent-runs/state.js';
import type { Approvable } from '../../engine/approvals/rejections.js';
import { objectIn, textIn } from '../../support/record.js';
import type { Violation } from '../../verdict/violation.js';
import { mayAnswerByItself } from './adapters/claude-settings.js';
import { tailOf } from './consulted.js';
import type { HookContext } from './context.js';
import type { HookEvent } from './event.js';

/** Claude Code writes a call's result to its transcript some time after the call's last hook. */
const LONGEST_WAIT = 5000;
const POLL = 25;

function isListed({ event, run }: HookContext): boolean {
  const asking: readonly string[] = run.policy.hooks?.ask ?? ['claude'];
  return asking.includes(event.host);
}

export function mayAsk(context: HookContext): boolean {
  return context.event.canAsk === true && isListed(context);
}

/** In an unattended mode, only the agent's own request for an approval is worth a prompt that may go unanswered. */
export function mayAskToApprove(context: HookContext): boolean {
  const { canAsk, mayBeAttended } = context.event;
  return isListed(context) && Boolean(canAsk || (mayBeAttended && transcriptOf(context.event)));
}

function transcriptOf({ host, transcript, agentId }: HookEvent): string | undefined {
  if (host !== 'claude' || !transcript) return undefined;
  const path =
    agentId === undefined
      ? transcript
      : join(dirname(transcript), basename(transcript, '.jsonl'), 'subagents', `agent-${agentId}.jsonl`);
  return existsSync(path) ? path : undefined;
}

/** Takes note of the yes to a call that has run. It is recorded once it is known to be a person's. */
export async function noteAnswer(
  context: HookContext,
  { id }: ToolCall,
  approves: readonly Approvable[],
  reason: string = `Approved at the prompt of the ${context.event.host} hook.`,
): Promise<void> {
  if (approves.length === 0) return;
  const { run, event } = context;
  const answered = { id, transcript: transcriptOf(event), approves, reason, askedAt: run.ended?.startedAt };
  if (answered.transcript === undefined || id === undefined) await record(context, answered, undefined);
  else (run.state.answered ??= []).push(answered);
}

/** Whether a violation, or its record, is what a yes was given to that may yet count. */
export function awaitsAnswer(
  { run }: HookContext,
  violation: Violation,
  more: readonly Approvable[] = [],
): boolean {
  return [...(run.state.answered ?? []).flatMap(({ approves }) => approves), ...more].some(
    ({ id }) => id === violation.id || basename(violation.path) === `${id}.json`,
  );
}

/** Records each earlier yes that the transcript shows to be a person's, and says whether there was one. */
export async function settleAnswers(context: HookContext): Promise<boolean> {
  const { run, event } = context;
  let hasRecorded = false;
  for (const answered of run.state.answered ?? []) {
    const waits = event.moment === 'finish' || (event.moment === 'before' && !answered.isOverdue);
    const result = await resultOf(answered, waits ? LONGEST_WAIT : 0);
    answered.isOverdue ||= waits;
    if (result === undefined && (event.moment !== 'finish' || event.agentId !== undefined)) continue;
    run.state.answered = run.state.answered?.filter((other) => other !== answered);
    if (await record(context, answered, textIn(objectIn(result?.permissionDecision), 'source')))
      hasRecorded = true;
  }
  return hasRecorded;
}

/** The transcript's entry for the result of a call. */
async function resultOf(
  { id, transcript = '' }: AnsweredCall,
  patience: number,
): Promise<Readonly<Record<string, unknown>> | undefined> {
  const limit = Date.now() + patience;
  for (let offset = 0; existsSync(transcript); await sleep(POLL)) {
    const { text, end } = tailOf(transcript, offset);
    const lines = text.split('\n').filter((line) => line.includes(`"tool_use_id":${JSON.stringify(id)}`));
    const entry = lines.map(objectIn).find(({ type }) => type === 'user');
    if (entry !== undefined || Date.now() >= limit) return entry;
    offset = end;
  }
  return undefined;
}

/** `source` is who answered, if the host says. Where it does not, nothing but a person must be able to. */
async function record(
  { run, event, log }: HookContext,
  { approves, reason, askedAt }: AnsweredCall,
  source: string | undefined,
): Promise<boolean> {
  const isPersons =
    source?.startsWith('user') ??
    (event.host !== 'claude' ||
      !(event.mayBeAttended || mayAnswerByItself(event.projectFolder ?? event.cwd)));
  if (isPersons) {
    await run.approve(approves, reason, askedAt);
    log({ outcome: 'approved', violations: approves });
  } else {
    run.state.hasNews = true;
    log({
      outcome: 'reported',
      violations: approves,
      cause: "The yes was not a person's, so it approves nothing.",
    });
  }
  return isPersons;
}
