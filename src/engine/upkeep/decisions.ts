import { auditRecords, recordsByFolder } from '../../decisions/audit.js';
import { draftRecord, withStatus } from '../../decisions/authoring.js';
import { isReferenceTo } from '../../decisions/consulted.js';
import { indexPageOf } from '../../decisions/index-page.js';
import { type DecisionRecord, isAccepted, recordNameOf } from '../../decisions/record.js';
import { decisionsIn, type DecisionStore } from '../../decisions/store.js';
import { withEdits } from '../../files/overlay.js';
import type { Tree } from '../../files/tree.js';
import { ArgumentError } from '../../support/errors.js';
import type { Verdict } from '../../verdict/verdict.js';
import { auditVerdict, type ProjectState, type Upkeep, writeFiles } from '../project-state.js';

export interface AcceptOptions {
  readonly supersedes?: readonly string[];
}

export interface NewOptions extends AcceptOptions {
  readonly scope?: readonly string[];
}

type Edit = readonly [path: string, text: string];

function recordNamed(store: DecisionStore, reference: string): DecisionRecord {
  const [record, twin] = store.all().filter((candidate) => isReferenceTo(candidate, reference));
  if (!record) throw new ArgumentError(`There is no record '${reference}'.`);
  if (twin) throw new ArgumentError(`'${reference}' is both ${record.path} and ${twin.path}. Give the path.`);
  const [fault] = record.faults;
  if (fault) throw new ArgumentError(`${record.path}:${fault.line}: ${fault.text} Repair the record first.`);
  return record;
}

function recordsToSupersede(store: DecisionStore, { supersedes = [] }: AcceptOptions): DecisionRecord[] {
  const records = [...new Set(supersedes.map((reference) => recordNamed(store, reference)))];
  const gone = records.find(({ status }) => status.state === 'superseded');
  if (gone) throw new ArgumentError(`${recordNameOf(gone)} is superseded already. Supersede its successor.`);
  return records;
}

/** Marks a record as accepted or, given a successor, as superseded. */
function restated(tree: Tree, record: DecisionRecord, successor?: DecisionRecord): Edit {
  return [record.path, withStatus(tree.read(record.path) ?? '', record, successor)];
}

/** Writes the edits, and the index as it is after them. */
function save({ tree, policy }: ProjectState, edits: readonly Edit[], notes: readonly string[] = []): Upkeep {
  const after = withEdits(tree, new Map(edits));
  const pages = recordsByFolder(decisionsIn(after, policy)).map(([folder, records]) =>
    indexPageOf(after, folder, records),
  );
  const files = new Map([...edits, ...pages.map(({ path, fresh }): Edit => [path, fresh])]);
  return { written: writeFiles(tree, files), notes };
}

function today(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export function proposeRecord(project: ProjectState, title: string, options: NewOptions): Upkeep {
  const { tree } = project;
  const store = decisionsIn(tree, project.policy);
  const supersedes = recordsToSupersede(store, options);
  const record = draftRecord(tree, store.home(), {
    title,
    date: today(),
    scope: options.scope ?? [],
    supersedes,
  });
  const notes = supersedes
    .filter(isAccepted)
    .map(
      (old) =>
        `${recordNameOf(old)} is now superseded, which a person must approve. Nothing binds in its place until \`prewrite adr accept ${record.id}\`.`,
    );
  return save(
    project,
    [[record.path, record.text], ...supersedes.map((old) => restated(tree, old, record))],
    notes,
  );
}

export function markAccepted(project: ProjectState, reference: string, options: AcceptOptions): Upkeep {
  const { tree } = project;
  const store = decisionsIn(tree, project.policy);
  const record = recordNamed(store, reference);
  const supersedes = recordsToSupersede(store, options);
  if (record.status.state === 'superseded')
    throw new ArgumentError(`${recordNameOf(record)} is superseded. Propose a new record.`);
  if (supersedes.includes(record)) throw new ArgumentError('A record cannot supersede itself.');
  return save(project, [
    ...(isAccepted(record) ? [] : [restated(tree, record)]),
    ...supersedes.map((old) => restated(tree, old, record)),
  ]);
}

function storeWithRecords({ tree, policy }: ProjectState): DecisionStore {
  const store = decisionsIn(tree, policy);
  if (store.all().length > 0) return store;
  throw new ArgumentError(
    `There are no decision records in ${store.folders.join(', ')}. Write one with \`prewrite adr new\`, or set decisions.directory.`,
  );
}

export function refreshIndex(project: ProjectState): Upkeep {
  storeWithRecords(project);
  return save(project, []);
}

export function auditDecisions(project: ProjectState, strict?: boolean): Verdict {
  const problems = [...auditRecords(project.tree, storeWithRecords(project))];
  return auditVerdict(
    'DECISION_VIOLATED',
    strict ? problems.map((problem) => ({ ...problem, severity: undefined })) : problems,
  );
}
