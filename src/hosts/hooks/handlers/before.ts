import { setImmediate } from 'node:timers/promises';
import { whyCallIsDenied, whyToolIsDenied } from '../../../agents/subagents.js';
import { PrewriteError } from '../../../support/errors.js';
import { withEdits } from '../../../files/lineage.js';
import type { Edits } from '../../../files/overlay.js';
import type { Violation } from '../../../verdict/violation.js';
import type { Answer, ToolCall, Write } from '../event.js';
import { awaitsInstall, installCommand } from '../install.js';
import { type HookContext, untold } from '../context.js';
import { predict } from '../../../mutation/host-edits/predict.js';
import { describeCall, replaces } from '../../../engine/agent-runs/calls.js';
import type { OpenCall } from '../../../engine/agent-runs/state.js';
import { unlistedWiring } from '../../../engine/agent-runs/wiring.js';
import { judgeRun, judgeScope, together } from '../trial.js';
import { caution, denial, needsPerson, question } from '../wording.js';

export async function beforeCall(context: HookContext, call: ToolCall): Promise<Answer> {
  const { attribution, event, isObserved, log } = context;
  const opening = describeCall(event, call);
  attribution.calls = attribution.calls.filter((open) => !replaces(opening, open));

  const objection = whyNotGranted(context, call);
  if (objection !== undefined) log({ outcome: 'denied', cause: objection });
  if (objection !== undefined && !isObserved) return { objection };
  if (call.action.kind === 'write') return beforeWrite(context, call.action, opening);
  if (call.action.kind === 'command')
    attribution.calls.push({ ...opening, approvalsMeanwhile: [], wiring: unlistedWiring(attribution.now) });
  return {};
}

function whyNotGranted({ base, policy, event }: HookContext, { tool, action }: ToolCall): string | undefined {
  const { agentName } = event;
  if (agentName === undefined) return undefined;
  const command = action.kind === 'command' ? action.command : undefined;
  return (
    whyToolIsDenied(base, agentName, { tool, command }, policy.agents?.tools) ??
    (action.kind === 'delegate' ? whyCallIsDenied(base, agentName, action.callee) : undefined)
  );
}

async function beforeWrite(context: HookContext, write: Write, opening: OpenCall): Promise<Answer> {
  const { checkout, attribution, run, event, isObserved, locate, log } = context;
  const { root } = checkout;
  if (awaitsInstall(root))
    throw new PrewriteError(
      `The project's packages are not installed. Run \`${installCommand(root)}\` in ${root}.`,
    );

  const paths = write.paths.flatMap((path) => locate(path) ?? []);
  const prediction = predict(attribution.now, write, locate);
  if ('violation' in prediction) {
    log({ outcome: 'denied', paths, violations: [prediction.violation] });
    return { objection: denial([prediction.violation]) };
  }

  const current = attribution.now;
  const proposed = withEdits(current, prediction.edits);
  if (proposed === current) return {};
  const [ofRun, writes] = await Promise.all([
    judgeRun(context, { current, proposed, partial: true }),
    // Stored while the compiler works.
    setImmediate().then(() => expectations(context, prediction.edits)),
  ]);
  const verdict = together(ofRun, judgeScope(context, event, current, proposed));
  const { violations } = verdict;
  const warnings = untold(run.toldModel, verdict.warnings);
  const outcome = outcomeOf(context, violations);
  log({ outcome, paths, violations, warnings });
  if (outcome === 'denied' && !isObserved) return { objection: denial(violations) };

  const asked = outcome === 'asked' && !isObserved ? violations : undefined;
  attribution.calls.push({ ...opening, writes, asked, warnings });
  return { question: asked && question(asked), toModel: caution(warnings) };
}

function outcomeOf(
  { event, policy }: HookContext,
  violations: readonly Violation[],
): 'passed' | 'asked' | 'denied' {
  if (violations.length === 0) return 'passed';
  const asking: readonly string[] = policy.hooks?.ask ?? ['claude'];
  return event.canAsk && asking.includes(event.host) && violations.every(needsPerson) ? 'asked' : 'denied';
}

function expectations({ attribution: { store, now } }: HookContext, edits: Edits): OpenCall['writes'] {
  return new Map(
    [...edits].map(([path, text]) => [path, { from: store.put(now.read(path)), to: store.put(text) }]),
  );
}
