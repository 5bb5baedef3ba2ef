import { isReferenceTo } from '../../decisions/consulted.js';
import { type DecisionRecord, isAccepted, recordNameOf } from '../../decisions/record.js';
import { type DecisionStore, decisionsIn } from '../../decisions/store.js';
import { ArgumentError } from '../../support/errors.js';
import { printable } from '../../support/terminal.js';
import { overlayTree } from '../../files/overlay.js';
import type { Tree } from '../../files/tree.js';
import { auditRecords, recordsByFolder } from '../../decisions/audit.js';
import { draftRecord, withStatus } from '../../decisions/authoring.js';
import { indexPageOf } from '../../decisions/index-page.js';
import { currentProject, type ProjectState, reportAudit, writeFiles } from './audit.js';
import type { AuditCommandOptions } from './commands/audit-options.js';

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
function save({ tree, policy }: ProjectState, edits: readonly Edit[]): void {
  const after = overlayTree(tree, new Map(edits));
  const pages = recordsByFolder(decisionsIn(after, policy)).map(([folder, records]) =>
    indexPageOf(after, folder, records),
  );
  writeFiles(tree, new Map([...edits, ...pages.map(({ path, fresh }): Edit => [path, fresh])]));
}

function today(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

export async function newRecord(title: string, options: NewOptions): Promise<void> {
  const project = await currentProject();
  const { tree } = project;
  const store = decisionsIn(tree, project.policy);
  const supersedes = recordsToSupersede(store, options);
  const record = draftRecord(tree, store.home(), {
    title,
    date: today(),
    scope: options.scope ?? [],
    supersedes,
  });
  save(project, [[record.path, record.text], ...supersedes.map((old) => restated(tree, old, record))]);
  for (const old of supersedes.filter(isAccepted)) {
    const note = `${recordNameOf(old)} is now superseded, which a person must approve. Nothing binds in its place until \`prewrite adr accept ${record.id}\`.`;
    process.stderr.write(`${printable(note)}\n`);
  }
}

export async function acceptRecord(reference: string, options: AcceptOptions): Promise<void> {
  const project = await currentProject();
  const { tree } = project;
  const store = decisionsIn(tree, project.policy);
  const record = recordNamed(store, reference);
  const supersedes = recordsToSupersede(store, options);
  if (record.status.state === 'superseded')
    throw new ArgumentError(`${recordNameOf(record)} is superseded. Propose a new record.`);
  if (supersedes.includes(record)) throw new ArgumentError('A record cannot supersede itself.');
  save(project, [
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

export async function rewriteIndex(): Promise<void> {
  const project = await currentProject();
  storeWithRecords(project);
  save(project, []);
}

export async function checkRecords(options: AuditCommandOptions): Promise<void> {
  const project = await currentProject();
  const problems = [...auditRecords(project.tree, storeWithRecords(project))];
  const weighed = options.strict
    ? problems.map((problem) => ({ ...problem, severity: undefined }))
    : problems;
  await reportAudit(project, 'DECISION_VIOLATED', weighed, options);
}
