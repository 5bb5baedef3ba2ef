import { introduced } from '../../support/match.js';
import { makeVerdict, type Skipped, type Verdict } from '../../verdict/verdict.js';
import type { Violation } from '../../verdict/violation.js';
import { HINTS } from '../messages.js';
import type { ChangeAttribution } from './attribution.js';
import { subjectOf } from './run-baseline.js';
import { isSameWriter } from './run-files.js';
import type { ChangeSet, RunState, Writer } from './state.js';
import { idOf } from './store.js';

export const DAMAGE_NOTICE: Skipped = { reason: HINTS.damagedRecord };

export function mayBeTheUsers({ gate, path }: Violation, { files }: ChangeSet): boolean {
  const file = files.get(path);
  // A finding in a file that the run left alone may come from any file that changed.
  return gate !== 'GATE_ERROR' && (file ? [file] : [...files.values()]).some(({ isUnsure }) => isUnsure);
}

/** Says of each finding that may come from the user's edit that it may, so that the agent does not undo that edit. */
export function withDoubts(verdict: Verdict, changes: ChangeSet): Verdict {
  const noted = (findings: readonly Violation[]): Violation[] =>
    findings.map((finding) =>
      mayBeTheUsers(finding, changes) ? { ...finding, hint: HINTS.mayBeTheUsers(finding.hint) } : finding,
    );
  return makeVerdict({
    ...verdict,
    violations: noted(verdict.violations),
    warnings: noted(verdict.warnings),
  });
}

/** The violations that came between a run's calls, as the person is told of them. */
export function unexplained(all: readonly Violation[], own: readonly Violation[]): Violation[] {
  return introduced(own, all, ({ id }) => id, subjectOf).map((finding) => ({
    ...finding,
    hint: HINTS.unexplained(finding.hint),
  }));
}

/** The approval records that are an agent's doing, or may be that of one of this agent's commands. */
export function distrustedRecords(attribution: ChangeAttribution, run: RunState, agent: Writer): Set<string> {
  const { authors, calls, now } = attribution;
  const pending = calls.filter((call) => isSameWriter(call, agent));
  return new Set([
    ...authors.pathsBy('agent').filter((path) => attribution.authorOf(path) === 'agent'),
    ...pending.flatMap(({ approvals }) => [...(approvals?.keys() ?? [])]),
    ...[...run.distrusted]
      .filter(([path, id]) => idOf(now.read(path) ?? '') === id && attribution.authorOf(path) !== 'person')
      .map(([path]) => path),
  ]);
}
