import type { Trial } from '../../engine/checkout.js';
import { Hearing } from '../../engine/hearing.js';
import { weigh } from '../../engine/weigh.js';
import { unmappedWriteScope, writeScope } from '../../rules/agents/write-scope.js';
import { introduced } from '../../support/match.js';
import { sorted } from '../../support/order.js';
import { changeOf, withEdits } from '../../files/lineage.js';
import type { Tree } from '../../files/tree.js';
import { makeVerdict, type Verdict, type VerdictParts } from '../../verdict/verdict.js';
import type { Violation } from '../../verdict/violation.js';
import { explained } from '../explain.js';
import { searchTranscript } from './consulted.js';
import type { HookContext } from './context.js';
import { isSameWriter } from '../../engine/agent-runs/run-files.js';
import type { TextId, Writer } from '../../engine/agent-runs/state.js';
import { rewirings } from '../../engine/agent-runs/wiring.js';

export type Question = Pick<Trial, 'proposed' | 'current' | 'partial' | 'explain'>;

/** Judges a tree against the run's base, less what others brought and with what the run has consulted. */
export async function judgeRun(context: HookContext, question: Question): Promise<Verdict> {
  const { run, event } = context;
  let verdict = await ask(context, question);
  const unread = [...verdict.violations, ...verdict.warnings].some(
    ({ rule }) => rule === 'decision-not-consulted',
  );
  if (unread && searchTranscript(run, event, context)) verdict = await ask(context, question);
  if (!context.isObserved)
    verdict = await explained(verdict, () => ask(context, { ...question, explain: true }));
  if (verdict.violations.length + verdict.warnings.length > 0) await weighOverlaps(context);
  const isOwn = ({ id }: Violation): boolean => !run.excused.has(id);
  return makeVerdict({
    ...verdict,
    violations: verdict.violations.filter(isOwn),
    warnings: verdict.warnings.filter(isOwn),
  });
}

/** Judges what stands on disk. A subagent answers for its own part, and the main agent for the whole run. */
export async function judgeWork(context: HookContext, partial: boolean): Promise<Verdict> {
  const { attribution, run, event } = context;
  const marks = [...run.files].flatMap(([path, { writers }]) => writers.map((mark) => ({ path, ...mark })));
  const without = (writer: Writer): Tree =>
    attribution.withTexts(
      attribution.now,
      marks.filter((mark) => isSameWriter(mark.writer, writer)).map(({ path, found }) => [path, found]),
    );
  const current = event.agentId === undefined ? undefined : without(event);
  const rewired = { violations: rewirings(run, context.checkout.root) };
  if (run.files.size === 0 || current === attribution.now) return makeVerdict(rewired);

  const writers = current ? [event] : new Map(marks.map(({ writer }) => [writer.agentId, writer])).values();
  return together(
    rewired,
    await judgeRun(context, { proposed: attribution.now, current, partial }),
    ...[...writers].map((writer) => judgeScope(context, writer, without(writer), attribution.now)),
  );
}

function ask({ checkout, base, attribution, run }: HookContext, question: Question): Promise<Verdict> {
  const distrusted = [...run.distrusted, ...attribution.agentApprovals].filter(
    ([path, text]) => base.read(path) === attribution.store.text(text),
  );
  const without = (tree: Tree): Tree => withEdits(tree, new Map(distrusted.map(([path]) => [path, null])));
  return checkout.judge({
    base: without(base),
    proposed: without(question.proposed),
    current: question.current && without(question.current),
    partial: question.partial,
    explain: question.explain,
    withoutDiff: true,
    intent: { consulted: sorted(run.consulted) },
  });
}

/** Excuses what others' edits added to the run's files, where their text could not be told from the run's. */
async function weighOverlaps(context: HookContext): Promise<void> {
  const { attribution, run } = context;
  const findingsWith = async (path: string, text: TextId): Promise<Violation[]> => {
    const { violations, warnings } = await ask(context, {
      proposed: attribution.withTexts(attribution.now, [[path, text]]),
    });
    return [...violations, ...warnings];
  };
  for (const [path, file] of run.files) {
    for (const { from, to } of file.overlaps) {
      const own = (await findingsWith(path, from)).filter(({ id }) => !run.excused.has(id));
      const later = (await findingsWith(path, to)).filter(({ id }) => !run.excused.has(id));
      // An id covers the offending form, which a formatter can change.
      const added = introduced(own, later, ({ id }) => id, subjectOf);
      for (const { id, gate } of added) if (gate !== 'GATE_ERROR') run.excused.add(id);
    }
    file.overlaps = [];
  }
}

/** What a violation is about, whatever its exact form. */
export function subjectOf(violation: Violation): string {
  return [violation.rule, violation.path, 'symbol' in violation ? violation.symbol : ''].join('\0');
}

/** Holds one agent's own step to its write scope. The rest of the run's change is other agents' work. */
export function judgeScope(
  { policy }: HookContext,
  { agentName }: Writer,
  before: Tree,
  after: Tree,
): VerdictParts {
  if (agentName === undefined) return {};
  const hearing = new Hearing(changeOf(before, after), policy, { agent: agentName });
  hearing.run([writeScope, unmappedWriteScope]);
  return { ...weigh(hearing.charges), skipped: hearing.skipped };
}

export function together(...parts: readonly VerdictParts[]): Verdict {
  return makeVerdict({
    violations: parts.flatMap(({ violations = [] }) => violations),
    warnings: parts.flatMap(({ warnings = [] }) => warnings),
    skipped: parts.flatMap(({ skipped = [] }) => skipped),
  });
}
