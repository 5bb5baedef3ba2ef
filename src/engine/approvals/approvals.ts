import type { Change, FileChange } from '../../files/change.js';
import type { History } from '../../files/history.js';
import { ancestorsOf, joinPath } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import { approvalPath, isApprovalPath } from '../../policy/approval-record.js';
import { PROTECTED_PATH_RULE, protectedPathId } from '../../policy/protected-paths.js';
import { POLICY_PATHS } from '../../support/find-root.js';
import { once } from '../../support/memo.js';
import { MESSAGES } from '../messages.js';
import type { CheckRequest } from '../request.js';
import type { ReportedFinding, Steps } from '../rule-run.js';
import { carriedRecords } from './carried.js';
import { canReplay, type Replay } from './replay.js';
import { isSpent, isSpentOnFile } from './spent.js';
import { timelineOf } from './timeline.js';
import { type FiledRecord, isTrusted, trustedRecord } from './trust.js';

/** Runs one rule over two other trees. */
export type Rerun = (rule: string, before: Tree, after: Tree) => Steps<ReportedFinding[]>;

export interface Sorted {
  readonly approved: readonly ReportedFinding[];
  readonly unapproved: readonly ReportedFinding[];
}

/** Keeps a command line of git short. */
const MOST_PATHS = 100;

/** Where nothing was judged, there is nothing that a person could approve. */
export function isApprovable({ rule }: ReportedFinding): boolean {
  return rule.gate !== 'GATE_ERROR';
}

function withHint(found: ReportedFinding, hint: string): ReportedFinding {
  return { ...found, violation: { ...found.violation, hint } };
}

/** Which findings of one change a person has approved: through the caller, or by a trusted record that is not spent. */
export class Approvals {
  readonly #change: Change;
  readonly #request: CheckRequest;
  readonly #history: History | undefined;
  readonly #allRecords = once(() =>
    this.#request.proposed
      .paths()
      .filter(isApprovalPath)
      .flatMap((path) => trustedRecord(path, this.#request) ?? []),
  );

  constructor(change: Change, request: CheckRequest, history: History | undefined) {
    this.#change = change;
    this.#request = request;
    this.#history = history;
  }

  /** For the change of a protected file, which can be told before any rule has run. */
  coversFile(file: FileChange): boolean {
    const id = protectedPathId(file);
    if (this.#request.approve?.includes(id)) return true;
    const filed = trustedRecord(approvalPath(id), this.#request);
    return filed !== undefined && !this.#isSpentOnFile(filed, file.path);
  }

  /** A trusted record is no finding of its own beside the one that it approves, and neither is its deletion. */
  *sort(findings: readonly ReportedFinding[], rerun: Rerun): Steps<Sorted> {
    const edits = this.#change.files.filter(
      ({ path, after }) => isApprovalPath(path) && isTrusted(path, after, this.#request),
    );
    const given = new Set([...(this.#request.approve ?? []), ...edits.map(protectedPathId)]);
    const covered = new Map<ReportedFinding, readonly FiledRecord[]>();
    const spent = new Set<ReportedFinding>();
    for (const found of findings.filter(isApprovable)) {
      const filed = this.#recordNaming(found);
      if (given.has(found.violation.id) || given.has(found.legacyId)) covered.set(found, []);
      else if (filed && (yield* this.#isSpent(filed, found, rerun))) spent.add(found);
      else if (filed) covered.set(found, [filed]);
    }
    const used = new Set([...covered.values()].flat().map(({ path }) => path));
    for (const found of findings) {
      if (!found.rejects || !isApprovable(found) || covered.has(found) || spent.has(found)) continue;
      const records = yield* this.#carried(found, used, rerun);
      if (records) covered.set(found, records);
      for (const { path } of records ?? []) used.add(path);
    }

    const moot = new Set(
      edits.filter(({ path, after }) => after === null || used.has(path)).map(protectedPathId),
    );
    return {
      approved: [...covered]
        .filter(([{ violation }]) => !moot.has(violation.id))
        .map(([found, records]) => {
          const reasons = [...new Set(records.map(({ record }) => record.reason))];
          return reasons.length > 0 ? withHint(found, MESSAGES.approvedFor({ reasons }).text()) : found;
        }),
      unapproved: findings
        .filter((found) => !covered.has(found))
        .map((found) =>
          spent.has(found)
            ? withHint(found, MESSAGES.spentApproval({ hint: found.violation.hint }).text())
            : found,
        ),
    };
  }

  /** A project within this one keeps its own records, under the ids that it gives. */
  #recordNaming(found: ReportedFinding): FiledRecord | undefined {
    const { path } = found.violation;
    const { base } = this.#request;
    return ancestorsOf(path)
      .filter((folder) => folder === '' || POLICY_PATHS.some((name) => base.isFile(joinPath(folder, name))))
      .flatMap((folder) =>
        found
          .idsAt(folder === '' ? path : path.slice(folder.length + 1))
          .flatMap((id) => trustedRecord(joinPath(folder, approvalPath(id)), this.#request) ?? []),
      )
      .at(0);
  }

  /** A record that the change brings, and that a person has reviewed with it, is a new yes whatever its past. */
  #isReviewedAnew({ isNew }: FiledRecord): boolean {
    return isNew && this.#request.trust?.isReviewed === true;
  }

  #isSpentOnFile(filed: FiledRecord, path: string): boolean {
    return !this.#isReviewedAnew(filed) && isSpentOnFile(filed, path, this.#states());
  }

  *#isSpent(filed: FiledRecord, found: ReportedFinding, rerun: Rerun): Steps<boolean> {
    if (found.rule.name === PROTECTED_PATH_RULE.name) return this.#isSpentOnFile(filed, found.violation.path);
    return !this.#isReviewedAnew(filed) && (yield* isSpent(filed, found, this.#replay(found, rerun)));
  }

  *#carried(
    found: ReportedFinding,
    used: ReadonlySet<string>,
    rerun: Rerun,
  ): Steps<FiledRecord[] | undefined> {
    const { rule, path } = found.violation;
    const symbol = 'symbol' in found.violation ? found.violation.symbol : undefined;
    // A protected file's id is the same against any base.
    if (rule === PROTECTED_PATH_RULE.name || !canReplay(rule)) return undefined;
    const records = this.#allRecords().filter(
      (filed) =>
        filed.record.rule === rule &&
        !used.has(filed.path) &&
        (filed.record.symbol ?? symbol) === symbol &&
        (filed.about === path || filed.isNew),
    );
    if (records.length === 0) return undefined;
    const recordFor = (step: ReportedFinding): Steps<FiledRecord | undefined> =>
      this.#unspent(step, records, rerun);
    const replay = this.#replay(found, rerun);
    const paths = [...new Set([...replay.paths, ...records.map(({ about }) => about)])].slice(0, MOST_PATHS);
    return yield* carriedRecords(found, { records, recordFor }, { ...replay, paths });
  }

  *#unspent(
    found: ReportedFinding,
    records: readonly FiledRecord[],
    rerun: Rerun,
  ): Steps<FiledRecord | undefined> {
    const filed = this.#recordNaming(found);
    if (!filed || !records.some(({ path }) => path === filed.path)) return undefined;
    return (yield* this.#isSpent(filed, found, rerun)) ? undefined : filed;
  }

  #states(): Pick<Replay, 'base' | 'proposed' | 'timeline' | 'tip'> {
    const { base, proposed, trust } = this.#request;
    return {
      base,
      proposed,
      timeline: this.#history && timelineOf(this.#history),
      tip: trust?.baseCommit ?? 'HEAD',
    };
  }

  #replay({ violation: { rule, path } }: ReportedFinding, rerun: Rerun): Replay {
    const changed = this.#change.files.map((file) => file.path).filter((name) => !isApprovalPath(name));
    return {
      ...this.#states(),
      paths: changed.includes(path) ? [path] : [path, ...changed].slice(0, MOST_PATHS),
      findings: (before, after) => rerun(rule, before, after),
    };
  }
}
