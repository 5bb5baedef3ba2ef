import { posix } from 'node:path';
import { directoryOf } from '../files/paths.js';
import type { Tree } from '../files/tree.js';
import { matchesGlobs, scopeGlobs } from '../support/globs.js';
import { remember } from '../support/memo.js';
import type { MessageFinding } from '../verdict/finding.js';
import type { StatementCheck } from './check.js';
import { type IndexPage, indexPageOf, isLive, linkTarget } from './index-page.js';
import { RECORD_MESSAGES } from './messages.js';
import { type DecisionRecord, isAccepted, isEnforceable, recordNameOf } from './record.js';
import type { DecisionStore } from './store.js';

/** Something amiss among the records. */
export interface RecordProblem extends MessageFinding {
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

function* auditReach(
  record: DecisionRecord,
  matchesNothing: (glob: string) => boolean,
): Generator<RecordProblem> {
  const { path } = record;
  // A proposal may be about files that are yet to be written.
  const severity = isAccepted(record) ? 'reject' : 'warn';
  for (const { text, line } of record.scope.filter((glob) => matchesNothing(glob.text))) {
    yield {
      name: 'empty-scope',
      path,
      line,
      message: RECORD_MESSAGES.emptyScope({ text, record: recordNameOf(record) }),
      severity,
    };
  }
  for (const { line, checks } of record.statements) {
    for (const glob of checks.flatMap(globsIn).filter(matchesNothing)) {
      yield {
        name: 'empty-scope',
        path,
        line,
        message: RECORD_MESSAGES.emptyCheckGlob({ glob }),
        severity: 'warn',
      };
    }
  }
}

function* auditStatements(record: DecisionRecord): Generator<RecordProblem> {
  for (const { text, line } of record.statements.filter(({ checks }) => checks.length === 0)) {
    yield {
      name: 'unenforced-statement',
      path: record.path,
      line,
      message: RECORD_MESSAGES.unenforcedStatement({ record: recordNameOf(record), text }),
      severity: 'warn',
    };
  }
}

function* auditStatus(record: DecisionRecord, records: readonly DecisionRecord[]): Generator<RecordProblem> {
  const { path, status } = record;
  const problem = { name: 'not-binding', path, line: status.line, severity: 'warn' } as const;
  if (status.state === '' && isEnforceable(record)) {
    yield {
      ...problem,
      message: RECORD_MESSAGES.noStatus({ record: recordNameOf(record), number: record.number }),
    };
  }
  if (status.successor === undefined) return;
  const successor = records.find(({ number }) => number === status.successor);
  if (!successor) {
    yield {
      ...problem,
      message: RECORD_MESSAGES.missingSuccessor({
        record: recordNameOf(record),
        successor: status.successor,
      }),
    };
  } else if (successor.status.state === 'proposed') {
    yield {
      ...problem,
      message: RECORD_MESSAGES.proposedSuccessor({
        record: recordNameOf(record),
        successor: recordNameOf(successor),
        id: successor.id,
      }),
    };
  }
}

/** MADR numbers each category's folder by itself. */
function* auditNumbers(records: readonly DecisionRecord[]): Generator<RecordProblem> {
  const firsts = new Map<string, DecisionRecord>();
  for (const record of records.filter(({ number }) => number !== undefined)) {
    const first = remember(firsts, `${directoryOf(record.path)}/${record.number}`, () => record);
    if (first === record) continue;
    yield {
      name: 'duplicate-number',
      path: record.path,
      message: RECORD_MESSAGES.duplicateNumber({ id: record.id, path: first.path }),
    };
  }
}

function* auditIndex(
  { path, text = '', state, line }: IndexPage,
  records: readonly DecisionRecord[],
): Generator<RecordProblem> {
  const problem = { name: 'stale-index', path, line } as const;
  if (state === 'stale') yield { ...problem, message: RECORD_MESSAGES.staleIndex() };
  if (state === 'stale' || state === 'current') return;
  const folder = directoryOf(path);
  const unlisted = records.filter(
    (record) =>
      ![linkTarget(folder, record.path), posix.basename(record.path)].some((name) => text.includes(name)),
  );
  if (unlisted.length === records.length)
    yield { ...problem, message: RECORD_MESSAGES.noIndex(), severity: 'warn' };
  else if (unlisted.length > 0)
    yield {
      ...problem,
      message: RECORD_MESSAGES.incompleteIndex({ unlisted: unlisted.map(recordNameOf) }),
    };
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
    for (const { text, line } of record.faults) {
      yield {
        name: 'malformed-record',
        path: record.path,
        line,
        message: RECORD_MESSAGES.malformedRecord({ text }),
      };
    }
    if (record.faults.length > 0) continue;
    yield* auditStatus(record, store.all());
    if (!isLive(record)) continue;
    yield* auditReach(record, matchesNothing);
    yield* auditStatements(record);
  }
  yield* auditNumbers(store.all());
  for (const [folder, records] of recordsByFolder(store))
    yield* auditIndex(indexPageOf(tree, folder, records), records);
}
