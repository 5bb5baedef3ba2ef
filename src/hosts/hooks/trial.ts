import type { Trial } from '../../gate/checkout.js';
import { Hearing } from '../../gate/hearing.js';
import { weigh } from '../../gate/weigh.js';
import { unmappedWriteScope, writeScope } from '../../rules/agents/write-scope.js';
import { introduced } from '../../rules/introduced.js';
import { sorted } from '../../support/order.js';
import { changeOf, withEdits } from '../../tree/lineage.js';
import type { Tree } from '../../tree/tree.js';
import { makeVerdict, type Verdict, type VerdictParts } from '../../verdict/verdict.js';
import type { Violation } from '../../verdict/violation.js';
import { explained } from '../explain.js';
import { searchTranscript } from './consulted.js';
import type { Occasion } from './occasion.js';
import { isSameWriter } from './runs/holding.js';
import type { TextId, Writer } from './runs/state.js';
import { rewirings } from './runs/wiring.js';

export type Question = Pick<Trial, 'proposed' | 'current' | 'partial' | 'explain'>;

/** Judges a tree against the run's base, less what others brought and with what the run has consulted. */
export async function judgeRun(occasion: Occasion, question: Question): Promise<Verdict> {
  const { run, event } = occasion;
  let verdict = await ask(occasion, question);
  const unread = [...verdict.violations, ...verdict.warnings].some(
    ({ rule }) => rule === 'decision-not-consulted',
  );
  if (unread && searchTranscript(run, event, occasion)) verdict = await ask(occasion, question);
  if (!occasion.isObserved)
    verdict = await explained(verdict, () => ask(occasion, { ...question, explain: true }));
  if (verdict.violations.length + verdict.warnings.length > 0) await weighOverlaps(occasion);
  const isOwn = ({ id }: Violation): boolean => !run.excused.has(id);
  return makeVerdict({
    ...verdict,
    violations: verdict.violations.filter(isOwn),
    warnings: verdict.warnings.filter(isOwn),
  });
}

/** Judges what stands on disk. A subagent answers for its own part, and the main agent for the whole run. */
export async function judgeWork(occasion: Occasion, partial: boolean): Promise<Verdict> {
  const { ledger, run, event } = occasion;
  const marks = [...run.files].flatMap(([path, { writers }]) => writers.map((mark) => ({ path, ...mark })));
  const without = (writer: Writer): Tree =>
    ledger.withTexts(
      ledger.now,
      marks.filter((mark) => isSameWriter(mark.writer, writer)).map(({ path, found }) => [path, found]),
    );
  const current = event.agentId === undefined ? undefined : without(event);
  const rewired = { violations: rewirings(run, occasion.checkout.root) };
  if (run.files.size === 0 || current === ledger.now) return makeVerdict(rewired);

  const writers = current ? [event] : new Map(marks.map(({ writer }) => [writer.agentId, writer])).values();
  return together(
    rewired,
    await judgeRun(occasion, { proposed: ledger.now, current, partial }),
    ...[...writers].map((writer) => judgeScope(occasion, writer, without(writer), ledger.now)),
  );
}

function ask({ checkout, base, ledger, run }: Occasion, question: Question): Promise<Verdict> {
  const distrusted = [...run.distrusted, ...ledger.planted].filter(
    ([path, text]) => base.read(path) === ledger.store.text(text),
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
async function weighOverlaps(occasion: Occasion): Promise<void> {
  const { ledger, run } = occasion;
  const findingsWith = async (path: string, text: TextId): Promise<Violation[]> => {
    const { violations, warnings } = await ask(occasion, {
      proposed: ledger.withTexts(ledger.now, [[path, text]]),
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
  { policy }: Occasion,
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
