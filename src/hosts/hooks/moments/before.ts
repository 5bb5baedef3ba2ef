import { setImmediate } from 'node:timers/promises';
import { whyCallIsDenied, whyToolIsDenied } from '../../../agents/subagents.js';
import { PrewriteError } from '../../../support/errors.js';
import { withEdits } from '../../../tree/lineage.js';
import type { Edits } from '../../../tree/overlay-tree.js';
import type { Violation } from '../../../verdict/violation.js';
import type { Answer, ToolCall, Write } from '../event.js';
import { awaitsInstall, installCommand } from '../install.js';
import { type Occasion, untold } from '../occasion.js';
import { predict } from '../predict/index.js';
import { describeCall, replaces } from '../runs/calls.js';
import type { OpenCall } from '../runs/state.js';
import { unlistedWiring } from '../runs/wiring.js';
import { judgeRun, judgeScope, together } from '../trial.js';
import { caution, denial, needsPerson, question } from '../wording.js';

export async function beforeCall(occasion: Occasion, call: ToolCall): Promise<Answer> {
  const { ledger, event, isObserved, log } = occasion;
  const opening = describeCall(event, call);
  ledger.calls = ledger.calls.filter((open) => !replaces(opening, open));

  const objection = whyNotGranted(occasion, call);
  if (objection !== undefined) log({ outcome: 'denied', cause: objection });
  if (objection !== undefined && !isObserved) return { objection };
  if (call.action.kind === 'write') return beforeWrite(occasion, call.action, opening);
  if (call.action.kind === 'command')
    ledger.calls.push({ ...opening, approvalsMeanwhile: [], wiring: unlistedWiring(ledger.now) });
  return {};
}

function whyNotGranted({ base, policy, event }: Occasion, { tool, action }: ToolCall): string | undefined {
  const { agentName } = event;
  if (agentName === undefined) return undefined;
  const command = action.kind === 'command' ? action.command : undefined;
  return (
    whyToolIsDenied(base, agentName, { tool, command }, policy.agents?.tools) ??
    (action.kind === 'delegate' ? whyCallIsDenied(base, agentName, action.callee) : undefined)
  );
}

async function beforeWrite(occasion: Occasion, write: Write, opening: OpenCall): Promise<Answer> {
  const { checkout, ledger, run, event, isObserved, locate, log } = occasion;
  const { root } = checkout;
  if (awaitsInstall(root))
    throw new PrewriteError(
      `The project's packages are not installed. Run \`${installCommand(root)}\` in ${root}.`,
    );

  const paths = write.paths.flatMap((path) => locate(path) ?? []);
  const prediction = predict(ledger.now, write, locate);
  if ('violation' in prediction) {
    log({ outcome: 'denied', paths, violations: [prediction.violation] });
    return { objection: denial([prediction.violation]) };
  }

  const current = ledger.now;
  const proposed = withEdits(current, prediction.edits);
  if (proposed === current) return {};
  const [ofRun, writes] = await Promise.all([
    judgeRun(occasion, { current, proposed, partial: true }),
    // Stored while the compiler works.
    setImmediate().then(() => expectations(occasion, prediction.edits)),
  ]);
  const verdict = together(ofRun, judgeScope(occasion, event, current, proposed));
  const { violations } = verdict;
  const warnings = untold(run.toldModel, verdict.warnings);
  const outcome = outcomeOf(occasion, violations);
  log({ outcome, paths, violations, warnings });
  if (outcome === 'denied' && !isObserved) return { objection: denial(violations) };

  const asked = outcome === 'asked' && !isObserved ? violations : undefined;
  ledger.calls.push({ ...opening, writes, asked, warnings });
  return { question: asked && question(asked), toModel: caution(warnings) };
}

function outcomeOf(
  { event, policy }: Occasion,
  violations: readonly Violation[],
): 'passed' | 'asked' | 'denied' {
  if (violations.length === 0) return 'passed';
  const asking: readonly string[] = policy.hooks?.ask ?? ['claude'];
  return event.canAsk && asking.includes(event.host) && violations.every(needsPerson) ? 'asked' : 'denied';
}

function expectations({ ledger: { store, now } }: Occasion, edits: Edits): OpenCall['writes'] {
  return new Map(
    [...edits].map(([path, text]) => [path, { from: store.put(now.read(path)), to: store.put(text) }]),
  );
}
