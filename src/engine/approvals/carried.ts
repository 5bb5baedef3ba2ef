import type { Tree } from '../../files/tree.js';
import type { Violation } from '../../verdict/violation.js';
import type { ReportedFinding, Steps } from '../rule-run.js';
import { MOST_COMMITS, type Replay, treeAt } from './replay.js';
import { withDeclaration } from './step.js';
import type { FiledRecord } from './trust.js';

export interface Candidates {
  /** The records that no finding of the change has used. */
  readonly records: readonly FiledRecord[];
  /** The one of those that approves a finding, if it is not spent. */
  readonly recordFor: (found: ReportedFinding) => Steps<FiledRecord | undefined>;
}

function subjectOf(violation: Violation): string {
  return 'symbol' in violation ? `symbol ${violation.symbol}` : `path ${violation.path}`;
}

/**
 * The records that cover a finding together although none has its id: the way from the base to the proposed tree is
 * their steps, and edits in between that the rule accepts. The states on that way are the branch's commits or, where
 * those were squashed or never made, the declarations that the records hold.
 */
export function* carriedRecords(
  { violation }: ReportedFinding,
  candidates: Candidates,
  replay: Replay,
): Steps<FiledRecord[] | undefined> {
  const { proposed, timeline, tip, paths } = replay;
  const declared = candidates.records.flatMap(({ record: { declaration } }) =>
    declaration === undefined ? [] : (withDeclaration(proposed, violation, declaration) ?? []),
  );
  // Twice over, since records have no order.
  const states = declared.length > 1 ? [...declared, ...declared] : declared;
  const records = yield* recordsAlong(states.slice(0, MOST_COMMITS), violation, candidates, replay);
  if (records || !timeline) return records;
  const commits = timeline.commits([`${tip}..HEAD`], paths).slice(0, MOST_COMMITS);
  const committed = commits.map((commit) => treeAt(replay, commit));
  return yield* recordsAlong([...committed, proposed], violation, candidates, replay);
}

function* recordsAlong(
  states: readonly Tree[],
  violation: Violation,
  { recordFor }: Candidates,
  { base, proposed, findings }: Replay,
): Steps<FiledRecord[] | undefined> {
  const used: FiledRecord[] = [];
  /** The records that a step needs. Undefined if it has a fault that none covers. */
  function* needed(before: Tree, after: Tree): Steps<FiledRecord[] | undefined> {
    const records: FiledRecord[] = [];
    for (const found of before === after ? [] : yield* findings(before, after)) {
      if (found.rule.gate === 'GATE_ERROR') return undefined;
      if (!found.rejects || subjectOf(found.violation) !== subjectOf(violation)) continue;
      const filed = yield* recordFor(found);
      if (!filed || used.some(({ path }) => path === filed.path)) return undefined;
      records.push(filed);
    }
    return records;
  }

  // What lies between two approved steps is judged as a whole, so that harmless edits cannot add up to a fault.
  let [reached, previous] = [base, base];
  for (const state of states) {
    if (reached === base && state === proposed && previous === base) break;
    let records = yield* needed(reached, state);
    if (!records && previous !== reached && (yield* needed(reached, previous))?.length === 0)
      records = yield* needed(previous, state);
    previous = state;
    if (!records?.length) continue;
    used.push(...records);
    reached = state;
  }
  return used.length > 0 && (yield* needed(reached, proposed))?.length === 0 ? used : undefined;
}
