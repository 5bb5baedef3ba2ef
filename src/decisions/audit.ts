import { posix } from 'node:path';
import { directoryOf } from '../files/paths.js';
import type { Tree } from '../files/tree.js';
import { matchesGlobs, scopeGlobs } from '../support/globs.js';
import { remember } from '../support/memo.js';
import type { MessageFinding } from '../verdict/finding.js';
import type { Message } from '../verdict/message.js';
import { type IndexPage, indexPageOf, isLive, linkTarget } from './index-page.js';
import { MESSAGES } from './messages.js';
import { type DecisionRecord, isAccepted, isEnforceable, recordNameOf } from './record.js';
import type { StatementCheck } from './statements.js';
import type { DecisionStore } from './store.js';

/** Something amiss among the records. */
interface RecordProblem extends MessageFinding {
  readonly name:
    | 'malformed-record'
    | 'unenforced-statement'
    | 'empty-scope'
    | 'duplicate-number'
    | 'stale-index'
    | 'not-binding';
}

function globsIn({ files = [], api, protect = [], layers = {} }: StatementCheck): string[] {
  return [
    ...files,
    ...(api?.entryPoints ?? []),
    ...protect,
    ...Object.values(layers).flatMap(({ paths }) => paths),
  ];
}

function problem(
  name: RecordProblem['name'],
  { path, line }: Pick<RecordProblem, 'path' | 'line'>,
  message: Message,
  severity?: 'reject' | 'warn',
): RecordProblem {
  return { name, path, line, message, severity };
}

/** Whether a record's globs match files, and its statements have checks. */
function* auditEnforcement(
  record: DecisionRecord,
  matchesNothing: (glob: string) => boolean,
): Generator<RecordProblem> {
  const { path } = record;
  const name = recordNameOf(record);
  // A proposal may be about files that are yet to be written.
  const severity = isAccepted(record) ? 'reject' : 'warn';
  for (const { text, line } of record.scope.filter((glob) => matchesNothing(glob.text)))
    yield problem('empty-scope', { path, line }, MESSAGES.emptyScope({ text, record: name }), severity);
  for (const { text, line, checks } of record.statements) {
    const at = { path, line };
    for (const glob of checks.flatMap(globsIn).filter(matchesNothing))
      yield problem('empty-scope', at, MESSAGES.emptyCheckGlob({ glob }), 'warn');
    if (checks.length === 0)
      yield problem('unenforced-statement', at, MESSAGES.unenforcedStatement({ record: name, text }), 'warn');
  }
}

function whyNotBinding(subject: DecisionRecord, records: readonly DecisionRecord[]): Message | undefined {
  const { status, number } = subject;
  const record = recordNameOf(subject);
  if (status.state === '' && isEnforceable(subject)) return MESSAGES.noStatus({ record, number });
  if (status.successor === undefined) return undefined;
  const successor = records.find((other) => other.number === status.successor);
  if (!successor) return MESSAGES.missingSuccessor({ record, successor: status.successor });
  if (successor.status.state !== 'proposed') return undefined;
  return MESSAGES.proposedSuccessor({ record, successor: recordNameOf(successor), id: successor.id });
}

/** MADR numbers each category's folder by itself. */
function* auditNumbers(records: readonly DecisionRecord[]): Generator<RecordProblem> {
  const firsts = new Map<string, DecisionRecord>();
  for (const record of records.filter(({ number }) => number !== undefined)) {
    const { path } = remember(firsts, `${directoryOf(record.path)}/${record.number}`, () => record);
    if (path !== record.path)
      yield problem('duplicate-number', record, MESSAGES.duplicateNumber({ id: record.id, path }));
  }
}

function* auditIndex(page: IndexPage, records: readonly DecisionRecord[]): Generator<RecordProblem> {
  const { path, text = '', state } = page;
  if (state === 'stale') yield problem('stale-index', page, MESSAGES.staleIndex());
  if (state === 'stale' || state === 'current') return;
  const isListed = (record: DecisionRecord): boolean =>
    text.includes(linkTarget(directoryOf(path), record.path)) || text.includes(posix.basename(record.path));
  const unlisted = records.filter((record) => !isListed(record)).map(recordNameOf);
  if (unlisted.length === records.length) yield problem('stale-index', page, MESSAGES.noIndex(), 'warn');
  else if (unlisted.length > 0) yield problem('stale-index', page, MESSAGES.incompleteIndex({ unlisted }));
}

/** The records of each folder that has some. */
export function recordsByFolder(store: DecisionStore): [string, DecisionRecord[]][] {
  return store.folders
    .map((folder): [string, DecisionRecord[]] => [
      folder,
      store.all().filter(({ path }) => path.startsWith(`${folder}/`)),
    ])
    .filter(([, records]) => records.length > 0);
}

export function* auditRecords(tree: Tree, store: DecisionStore): Generator<RecordProblem> {
  const emptiness = new Map<string, boolean>();
  const matchesNothing = (glob: string): boolean =>
    remember(emptiness, glob, () => {
      const globs = scopeGlobs([glob]);
      return !glob.startsWith('!') && !tree.paths().some((path) => matchesGlobs(path, globs));
    });
  for (const record of store.all()) {
    const { path, faults, status } = record;
    for (const { text, line } of faults)
      yield problem('malformed-record', { path, line }, MESSAGES.malformedRecord({ text }));
    if (faults.length > 0) continue;
    const why = whyNotBinding(record, store.all());
    if (why) yield problem('not-binding', { path, line: status.line }, why, 'warn');
    if (isLive(record)) yield* auditEnforcement(record, matchesNothing);
  }
  yield* auditNumbers(store.all());
  for (const [folder, records] of recordsByFolder(store))
    yield* auditIndex(indexPageOf(tree, folder, records), records);
}
