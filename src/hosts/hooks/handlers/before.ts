import type { ToolCall } from '../../../engine/agent-runs/events.js';
import type { Write } from '../../../engine/index.js';
import { needsPerson } from '../../../engine/rule-set.js';
import { PrewriteError } from '../../../support/errors.js';
import type { Violation } from '../../../verdict/violation.js';
import { type HookContext, untold } from '../context.js';
import type { Answer } from '../event.js';
import { awaitsInstall, installCommand } from '../install.js';
import { caution, denial, question } from '../wording.js';

export async function beforeCall(context: HookContext, call: ToolCall): Promise<Answer> {
  const { run, log } = context;
  run.dropEarlier(call);
  const objection = run.whyNotGranted(call);
  if (objection !== undefined) log({ outcome: 'denied', cause: objection });
  if (objection !== undefined && !run.isObserved) return { objection };

  if (call.action.kind === 'write') return beforeWrite(context, call, call.action);
  if (call.action.kind === 'command') run.open(call);
  return {};
}

async function beforeWrite(context: HookContext, call: ToolCall, write: Write): Promise<Answer> {
  const { run, root, locate, log } = context;
  if (awaitsInstall(root))
    throw new PrewriteError(
      `The project's packages are not installed. Run \`${installCommand(root)}\` in ${root}.`,
    );

  const foreseen = await run.judgeWrite(write);
  if (!foreseen) return {};
  const { verdict, writes } = foreseen;
  const { violations } = verdict;
  const warnings = untold(run.state.toldModel, verdict.warnings);
  const outcome = writes ? outcomeOf(context, violations) : 'denied';
  log({ outcome, paths: write.paths.flatMap((path) => locate(path) ?? []), violations, warnings });
  if (outcome === 'denied' && (!run.isObserved || !writes)) return { objection: denial(violations) };

  const asked = outcome === 'asked' && !run.isObserved ? violations : undefined;
  run.open(call, { writes, asked, warnings });
  return { question: asked && question(asked), toModel: caution(warnings) };
}

function outcomeOf(
  { event, run }: HookContext,
  violations: readonly Violation[],
): 'passed' | 'asked' | 'denied' {
  if (violations.length === 0) return 'passed';
  const asking: readonly string[] = run.policy.hooks?.ask ?? ['claude'];
  return event.canAsk && asking.includes(event.host) && violations.every(needsPerson) ? 'asked' : 'denied';
}
