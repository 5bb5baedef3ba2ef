import { recordApprovals } from '../../../engine/approvals/record.js';
import type { Violation } from '../../../verdict/violation.js';
import type { Answer, ToolCall } from '../event.js';
import { markTold, type HookContext, untold } from '../context.js';
import type { OpenCall } from '../../../engine/agent-runs/state.js';
import { judgeWork, subjectOf } from '../trial.js';
import { caution, report } from '../wording.js';

/** `ended` is the call as it was let through, with what was foreseen for it. */
export async function afterCall(context: HookContext, call: ToolCall, ended: OpenCall): Promise<Answer> {
  const { run, event, log } = context;
  const foreseen = call.failed ? [] : (ended.warnings ?? []);
  const asked = call.failed ? undefined : ended.asked;
  markTold(run.toldModel, foreseen);
  const pending = event.deafBeforeCalls ? foreseen : [];
  if (!run.hasNews) {
    if (asked) await approve(context, asked);
    return { toModel: caution(pending) };
  }

  const verdict = await judgeWork(context, true);
  run.hasNews = false;
  // The person may have altered the edit at the prompt. Their yes is to what they let through.
  const subjects = new Set(asked?.map(subjectOf));
  const granted = verdict.violations.filter((violation) => subjects.has(subjectOf(violation)));
  if (granted.length > 0) await approve(context, granted);
  const violations = verdict.violations.filter((violation) => !granted.includes(violation));
  const warnings = untold(run.toldModel, verdict.warnings);
  markTold(run.toldModel, warnings);
  log({ outcome: violations.length > 0 ? 'reported' : 'passed', violations, warnings });
  const news = [...pending, ...warnings];
  return violations.length > 0 ? { objection: report(violations, news) } : { toModel: caution(news) };
}

/** The host runs a call that it asked about only after a yes. */
async function approve(
  { checkout, attribution, event, log }: HookContext,
  violations: readonly Violation[],
): Promise<void> {
  const records = recordApprovals(
    checkout.root,
    violations,
    `Approved at the prompt of the ${event.host} hook.`,
  );
  await attribution.adopt(records);
  for (const { session, agentId, approvalsMeanwhile } of attribution.calls) {
    // One subagent can be asked while another runs a command. Otherwise that command may have sent these events.
    if (session !== event.session || agentId === event.agentId) approvalsMeanwhile?.push(...records);
  }
  log({ outcome: 'approved', violations });
}
