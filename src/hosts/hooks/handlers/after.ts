import type { ToolCall } from '../../../engine/agent-runs/events.js';
import { subjectOf } from '../../../engine/agent-runs/run-baseline.js';
import type { OpenCall } from '../../../engine/agent-runs/state.js';
import type { Violation } from '../../../verdict/violation.js';
import { type HookContext, markTold, untold } from '../context.js';
import type { Answer } from '../event.js';
import { caution, report } from '../wording.js';

/** `ended` is the call as it was let through, with what was foreseen for it. */
export async function afterCall(context: HookContext, call: ToolCall, ended: OpenCall): Promise<Answer> {
  const { run, event, log } = context;
  const foreseen = call.failed ? [] : (ended.warnings ?? []);
  const asked = call.failed ? undefined : ended.asked;
  markTold(run.state.toldModel, foreseen);
  const pending = event.deafBeforeCalls ? foreseen : [];
  if (!run.state.hasNews) {
    if (asked) await approve(context, asked);
    return { toModel: caution(pending) };
  }

  const verdict = await run.judgeWork(true);
  run.state.hasNews = false;
  // The person may have altered the edit at the prompt. Their yes is to what they let through.
  const subjects = new Set(asked?.map(subjectOf));
  const granted = verdict.violations.filter((violation) => subjects.has(subjectOf(violation)));
  if (granted.length > 0) await approve(context, granted);
  const violations = verdict.violations.filter((violation) => !granted.includes(violation));
  const warnings = untold(run.state.toldModel, verdict.warnings);
  markTold(run.state.toldModel, warnings);
  log({ outcome: violations.length > 0 ? 'reported' : 'passed', violations, warnings });
  const news = [...pending, ...warnings];
  return violations.length > 0 ? { objection: report(violations, news) } : { toModel: caution(news) };
}

/** The host runs a call that it asked about only after a yes. */
async function approve({ run, event, log }: HookContext, violations: readonly Violation[]): Promise<void> {
  await run.approve(violations, `Approved at the prompt of the ${event.host} hook.`);
  log({ outcome: 'approved', violations });
}
