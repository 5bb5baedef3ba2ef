import type { ToolCall } from '../../../engine/agent-runs/events.js';
import { subjectOf } from '../../../engine/agent-runs/run-baseline.js';
import type { OpenCall } from '../../../engine/agent-runs/state.js';
import type { Violation } from '../../../verdict/violation.js';
import { awaitsAnswer, mayAskToApprove, noteAnswer } from '../answers.js';
import { forgetMended, type HookContext, takeUntold } from '../context.js';
import type { Answer } from '../event.js';
import { judgeWork } from '../nested.js';
import { caution, MOST_FINDINGS, report } from '../wording.js';

/** `ended` is the call as it was let through, with what was foreseen for it. */
export async function afterCall(context: HookContext, call: ToolCall, ended: OpenCall): Promise<Answer> {
  const { run, event, log } = context;
  const { state } = run;
  const isCommand = call.action.kind === 'command';
  if (isCommand) state.commandEndedAt = Date.now();
  // A command may fail after it has done what the person allowed.
  const {
    warnings: foreseen = [],
    asked = [],
    approval,
  }: Partial<OpenCall> = call.failed && !isCommand ? {} : ended;

  // Another write of the same turn may mend what this one leaves open, so the last of them reports on the disk.
  const hasFollower = !isCommand && isFollowed(context, ended);
  state.hasNews ||= foreseen.length > 0 && (hasFollower || ended.isStacked === true);
  if (approval) await noteAnswer(context, call, approval.approves, approval.reason);
  if (hasFollower && asked.length === 0) return {};
  if (!state.hasNews) {
    if (!isCommand) await noteAnswer(context, call, asked);
    return { toModel: caution(takeUntold(context, foreseen), event.hidesNotices) };
  }

  const verdict = await judgeWork(context, true);
  state.hasNews = false;
  // The person may have altered the edit at the prompt. Their yes is to what they let through.
  const topics = new Set(asked.map(topicOf));
  const granted = verdict.violations.filter((violation) => topics.has(topicOf(violation)));
  const hasApproval = (violation: Violation): boolean =>
    granted.includes(violation) || awaitsAnswer(context, violation, approval?.approves);
  const violations = verdict.violations.filter((violation) => !hasApproval(violation));
  await noteAnswer(context, call, granted);
  forgetMended(context, [...violations, ...verdict.warnings]);
  const news = takeUntold(context, violations);
  const warnings = takeUntold(context, verdict.warnings, MOST_FINDINGS - news.length);
  log({ outcome: violations.length > 0 ? 'reported' : 'passed', violations, warnings });
  if (news.length > 0) return { objection: report(news, warnings, mayAskToApprove(context)) };
  return { toModel: caution(warnings, event.hidesNotices) };
}

function isFollowed({ run }: HookContext, ended: OpenCall): boolean {
  return run.openCalls.some(
    ({ agentId, writes, startedAt }) => writes && agentId === ended.agentId && startedAt > ended.startedAt,
  );
}

/** A yes to one package is none to another, whichever manifest the package manager chose. */
function topicOf(violation: Violation): string {
  return 'dependency' in violation ? `${violation.rule} ${violation.dependency}` : subjectOf(violation);
}
