import {
  type DecisionRecord,
  hides,
  isAccepted,
  mayBeAccepted,
  recordNameOf,
} from '../../decisions/record.js';
import { decisionsIn, type DecisionStore, POINTER_PATH } from '../../decisions/store.js';
import type { Change } from '../../files/change.js';
import { hasPolicy } from '../../policy/load.js';
import { digest } from '../../support/text.js';
import type { RecordDetails } from '../../verdict/details.js';
import type { FindingOf, Rule } from '../rule.js';
import { referenceTo } from './in-force.js';
import { type Act, MESSAGES } from './messages.js';

const scopeOf = (record: DecisionRecord): string => JSON.stringify(record.scope.map(({ text }) => text));
const checksOf = (record: DecisionRecord): string[] =>
  record.statements.flatMap(({ checks }) => checks.map((check) => JSON.stringify(check)));
/** What a formatter changes: spacing, quotes, list markers, emphasis and the rules of a table. */
const wordsOf = (text: string): string => text.replace(/[\s"'*_\\-]+/g, '');

function saysTheSame(old: DecisionRecord, now: DecisionRecord): boolean {
  const meaningOf = (record: DecisionRecord): string =>
    digest(
      wordsOf(record.text),
      record.status.state,
      scopeOf(record),
      ...checksOf(record),
      ...record.statements.map(({ severity }) => severity),
      record.faults.length,
    );
  return meaningOf(old) === meaningOf(now);
}

/** A repair keeps all that could be read of the broken record. */
function isRepair(old: DecisionRecord, now: DecisionRecord): boolean {
  if (now.faults.length >= old.faults.length) return false;
  if (isAccepted(old) && !isAccepted(now)) return false;
  // Until its frontmatter is closed, a record's prose cannot be told from it.
  if (old.frontmatterLines === 0 && hides(old, 'status')) return wordsOf(old.text) === wordsOf(now.text);
  const kept = new Set(checksOf(now));
  return (
    (hides(old, 'scope') || scopeOf(old) === scopeOf(now)) &&
    checksOf(old).every((check) => kept.has(check)) &&
    wordsOf(old.prose) === wordsOf(now.prose)
  );
}

function actOf(old: DecisionRecord | undefined, now: DecisionRecord | undefined): Act | undefined {
  if (!old || !mayBeAccepted(old)) return now && isAccepted(now) ? 'Accepting' : undefined;
  if (!now) return 'Removing';
  if (saysTheSame(old, now) || isRepair(old, now)) return undefined;
  if (mayBeAccepted(now)) return 'Rewriting';
  return now.status.state === 'superseded' ? 'Superseding' : 'Withdrawing';
}

function findingOf(
  act: Act,
  record: DecisionRecord,
  path: string,
  text: string | null,
): FindingOf<RecordDetails> {
  return {
    path,
    line: act === 'Rewriting' || act === 'Removing' ? 1 : record.status.line,
    message: MESSAGES.needsPerson({ act, name: recordNameOf(record) }),
    form: digest(act, record.path, text),
    record: referenceTo(record),
  };
}

/** The commit that adopts prewrite brings its first decisions with it. */
function isAdoption({ before, after }: Change): boolean {
  return !hasPolicy(before) && hasPolicy(after);
}

/** Pointing `.adr-dir` elsewhere drops or brings in records that the change does not touch. */
function* repointed(
  change: Change,
  before: DecisionStore,
  after: DecisionStore,
): Generator<FindingOf<RecordDetails>> {
  const pointer = change.files.find(({ path }) => path === POINTER_PATH);
  if (!pointer) return;
  const touched = new Set(change.files.map(({ path }) => path));
  const only = (store: DecisionStore, other: DecisionStore): DecisionRecord[] =>
    store
      .enforceable()
      .filter((record) => isAccepted(record) && !touched.has(record.path) && !other.at(record.path));
  for (const record of only(before, after)) yield findingOf('Removing', record, POINTER_PATH, pointer.after);
  if (isAdoption(change)) return;
  for (const record of only(after, before))
    yield { ...findingOf('Accepting', record, POINTER_PATH, pointer.after), line: 1 };
}

export const personsDecision: Rule<FindingOf<RecordDetails>> = {
  name: 'decision-needs-person',
  gate: 'DECISION_VIOLATED',
  needsPerson: true,
  guardsFile: true,
  *check({ change, policy }) {
    const [before, after] = [decisionsIn(change.before, policy), decisionsIn(change.after, policy)];
    const continued = new Set(
      change.files.map(({ path, movedFrom }) => movedFrom && after.at(path) && movedFrom),
    );
    for (const { path, movedFrom, after: text } of change.files) {
      if (continued.has(path)) continue;
      const now = after.at(path);
      const old = before.at(now && movedFrom ? movedFrom : path);
      const act = actOf(old, now);
      const record = now ?? old;
      if (act && record && !(act === 'Accepting' && isAdoption(change)))
        yield findingOf(act, record, path, text);
    }
    yield* repointed(change, before, after);
  },
};
