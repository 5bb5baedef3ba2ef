import { posix } from 'node:path';
import type { StatementCheck } from './check.js';
import { type DecisionRecord, isEnforceable, isAccepted, recordNameOf } from './record.js';
import type { DecisionStore } from './store.js';
import { matchesGlobs } from '../support/globs.js';
import { remember } from '../support/memo.js';
import { scopeGlobs } from '../support/scope.js';
import { excerpt } from '../support/text.js';
import { directoryOf } from '../files/paths.js';
import type { Tree } from '../files/tree.js';
import type { Finding } from '../verdict/finding.js';
import { type IndexPage, indexPageOf, isLive, linkTarget } from './index-page.js';

/** Something amiss among the records. */
export interface RecordProblem extends Finding {
  readonly name:
    | 'malformed-record'
    | 'unenforced-statement'
    | 'empty-scope'
    | 'duplicate-number'
    | 'stale-index'
    | 'not-binding';
}

const REWRITE = 'Run `prewrite adr index`.';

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
  const hint = 'Correct the glob, which starts at the root of the project.';
  // A proposal may be about files that are yet to be written.
  const severity = isAccepted(record) ? 'reject' : 'warn';
  for (const { text, line } of record.scope.filter((glob) => matchesNothing(glob.text))) {
    yield {
      name: 'empty-scope',
      path,
      line,
      error: `The scope '${text}' of ${recordNameOf(record)} matches no file.`,
      hint,
      severity,
    };
  }
  for (const { line, checks } of record.statements) {
    for (const glob of checks.flatMap(globsIn).filter(matchesNothing)) {
      yield {
        name: 'empty-scope',
        path,
        line,
        error: `The check of this statement names '${glob}', which matches no file.`,
        hint,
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
      error: `Nothing enforces this statement of ${recordNameOf(record)}: "${excerpt(text, 400)}"`,
      hint: 'If a rule can check it, put a `yaml prewrite` block below it.',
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
      error: `${recordNameOf(record)} has no status, so it binds nothing.`,
      hint: `If it is decided, run \`prewrite adr accept ${record.number ?? 'NAME'}\`.`,
    };
  }
  if (status.successor === undefined) return;
  const successor = records.find(({ number }) => number === status.successor);
  if (!successor) {
    yield {
      ...problem,
      error: `${recordNameOf(record)} is superseded by record ${status.successor}, which does not exist.`,
      hint: 'Correct the number.',
    };
  } else if (successor.status.state === 'proposed') {
    const error = `${recordNameOf(record)} is superseded by ${recordNameOf(successor)}, which is only proposed, so neither binds.`;
    yield { ...problem, error, hint: `If it is decided, run \`prewrite adr accept ${successor.id}\`.` };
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
      error: `The number ${record.id} is also that of ${first.path}.`,
      hint: 'Give the later record the next free number.',
    };
  }
}

function* auditIndex(
  { path, text = '', state, line }: IndexPage,
  records: readonly DecisionRecord[],
): Generator<RecordProblem> {
  const problem = { name: 'stale-index', path, line, hint: REWRITE } as const;
  if (state === 'stale') yield { ...problem, error: 'The index is stale: it no longer matches the records.' };
  if (state === 'stale' || state === 'current') return;
  const folder = directoryOf(path);
  const unlisted = records.filter(
    (record) =>
      ![linkTarget(folder, record.path), posix.basename(record.path)].some((name) => text.includes(name)),
  );
  if (unlisted.length === records.length)
    yield { ...problem, error: 'No index lists the records.', severity: 'warn' };
  else if (unlisted.length > 0)
    yield {
      ...problem,
      error: `The index is stale: it does not list ${unlisted.map(recordNameOf).join(', ')}.`,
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
        error: text,
        hint: 'Correct it: a broken record that is accepted stops every change that it may govern.',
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
