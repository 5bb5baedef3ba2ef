import type { ForeseenWrite } from '../../../engine/agent-runs/agent-run.js';
import type { ToolCall } from '../../../engine/agent-runs/events.js';
import type { OpenCall } from '../../../engine/agent-runs/state.js';
import type { Write } from '../../../engine/index.js';
import { needsPerson } from '../../../engine/rule-set.js';
import { PrewriteError } from '../../../support/errors.js';
import type { Violation } from '../../../verdict/violation.js';
import { mayAsk, mayAskToApprove } from '../answers.js';
import { approvalAskedBy, dependenciesAddedBy, valuesLostBy } from '../commands.js';
import { type HookContext, isTold } from '../context.js';
import type { Answer } from '../event.js';
import { awaitsInstall, installCommand } from '../install.js';
import { afterRefusal, approvalQuestion, denial, question } from '../wording.js';

export async function beforeCall(context: HookContext, call: ToolCall): Promise<Answer> {
  const { run, log } = context;
  run.dropEarlier(call);
  const objection = run.whyNotGranted(call);
  if (objection !== undefined) log({ outcome: 'denied', cause: objection });
  if (objection !== undefined && !run.isObserved) return { objection };

  if (call.action.kind === 'write') return beforeWrite(context, call, call.action);
  return call.action.kind === 'command' ? beforeCommand(context, call, call.action.command) : {};
}

/** A command that adds a dependency, overwrites a `.env` or approves a violation, is the person's to allow. */
async function beforeCommand(context: HookContext, call: ToolCall, command: string = ''): Promise<Answer> {
  const { run, log } = context;
  // Noted first, so that a failure below leaves the command's writes accounted for.
  run.open(call);
  if (run.isObserved) return {};
  const losses = await valuesLostBy(command, context);
  if (losses.length > 0 && !mayAsk(context)) {
    run.dropEarlier(call);
    log({ outcome: 'denied', violations: losses });
    return { objection: denial(losses, mayAskToApprove(context)) };
  }
  if (!mayAskToApprove(context)) return {};
  const approval = await approvalAskedBy(command, context);
  const asked = mayAsk(context) ? [...losses, ...(await dependenciesAddedBy(command, context))] : [];
  if (approval === undefined && asked.length === 0) return {};
  run.dropEarlier(call);
  run.open(call, { asked, approval });
  log({ outcome: 'asked', violations: [...asked, ...(approval?.approves ?? [])] });
  const parts = [approval && approvalQuestion(approval), asked.length > 0 && question(asked, 'command')];
  return { question: parts.filter(Boolean).join('\n'), toModel: afterRefusal(asked) };
}

async function beforeWrite(context: HookContext, call: ToolCall, write: Write): Promise<Answer> {
  const { run, root, locate, log } = context;
  if (awaitsInstall(root))
    throw new PrewriteError(
      `The project's packages are not installed. Run \`${installCommand(root)}\` in ${root}.`,
    );

  const foreseen = await judgeInTurn(context, write);
  if (!foreseen) return {};
  const { verdict, writes, isStacked } = foreseen;
  const { violations } = verdict;
  const warnings = verdict.warnings.filter((warning) => !isTold(context, warning));
  const outcome = writes ? outcomeOf(context, violations) : 'denied';
  log({ outcome, paths: write.paths.flatMap((path) => locate(path) ?? []), violations, warnings });
  if (outcome === 'denied' && (!run.isObserved || !writes))
    return { objection: denial(violations, mayAskToApprove(context)) };

  // Warnings wait for the end of the call, since the person may yet refuse it.
  const asked = outcome === 'asked' && !run.isObserved ? violations : undefined;
  run.open(call, { writes, asked, warnings, isStacked });
  return { question: asked && question(asked, 'write'), toModel: asked && afterRefusal(asked) };
}

/**
 * A host may check all the calls of a turn before it makes one, so a write is judged on top of the agent's open ones.
 * One of those may have been refused at a prompt, which no host reports, so a fault must show without them too.
 */
async function judgeInTurn(
  { run, event }: HookContext,
  write: Write,
): Promise<(ForeseenWrite & Pick<OpenCall, 'isStacked'>) | undefined> {
  const earlier = run.openCalls.filter(({ agentId, writes }) => writes && agentId === event.agentId);
  if (earlier.length === 0) return run.judgeWrite(write);
  for (const open of earlier) open.isStacked = true;
  const stacked = await run.judgeWrite(write, earlier);
  if (stacked?.verdict.violations.length === 0) return { ...stacked, isStacked: true };
  const alone = await run.judgeWrite(write);
  const standsAlone = alone?.writes && (alone.verdict.violations.length === 0 || !stacked?.writes);
  const foreseen = standsAlone ? alone : (stacked ?? alone);
  return foreseen && { ...foreseen, isStacked: true };
}

function outcomeOf(context: HookContext, violations: readonly Violation[]): 'passed' | 'asked' | 'denied' {
  if (violations.length === 0) return 'passed';
  return mayAsk(context) && violations.every(needsPerson) ? 'asked' : 'denied';
}
