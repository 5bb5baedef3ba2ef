import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { withExternalFilesOf } from '../../files/compare-trees.js';
import type { Tree } from '../../files/tree.js';
import { APPROVALS_DIRECTORY, approvalPath, parseApproval } from '../../policy/approval-record.js';
import { PolicyError } from '../../support/errors.js';
import type { Checkout } from '../checkout.js';
import { usualBase } from './find.js';
import { canReplay, MOST_COMMITS } from './replay.js';
import { type Timeline, timelineOf } from './timeline.js';
import type { FiledRecord } from './trust.js';

export interface PruneOptions {
  /** The branch that changes are merged into. */
  readonly base?: string;
  readonly dryRun?: boolean;
}

/** Deletes the records whose step is in the main branch, and returns their paths. The others may yet be needed. */
export async function pruneApprovals(checkout: Checkout, { base, dryRun }: PruneOptions): Promise<string[]> {
  const history = checkout.requireHistory();
  const tip = history.mergeBase(base ?? usualBase(history.repository) ?? 'HEAD');
  const current = await checkout.snapshot();
  const spent: string[] = [];
  for (const path of current.paths().filter((name) => name.startsWith(`${APPROVALS_DIRECTORY}/`))) {
    const record =
      current.realPath(path) === path ? parseApproval(path, current.read(path) ?? '') : undefined;
    const filed = record && { path, record, about: record.path, isNew: false };
    if (filed && (await wasTaken(filed, { checkout, current, tip, timeline: timelineOf(history) })))
      spent.push(path);
  }
  if (!dryRun) for (const path of spent) rmSync(join(checkout.root, path));
  return spent;
}

interface Search {
  readonly checkout: Checkout;
  readonly current: Tree;
  readonly timeline: Timeline;
  readonly tip: string;
}

async function wasTaken(filed: FiledRecord, { checkout, current, timeline, tip }: Search): Promise<boolean> {
  const { id, rule, path } = filed.record;
  const commit = timeline.commitOf(filed, tip);
  if (commit === undefined) return false;
  if (!canReplay(rule)) return timeline.commits([`${commit}^..${tip}`], [path]).length > 0;
  const treeAt = (at: string): Tree => withExternalFilesOf(current, timeline.treeAt(at));
  const earlier = timeline
    .commits(['--max-count=1', commit], [path])
    .filter((at) => !timeline.treeAt(at).isFile(filed.path));
  for (const at of [...timeline.since(commit, tip, [path]).slice(0, MOST_COMMITS), ...earlier]) {
    const parent = timeline.parentOf(at);
    if (parent === undefined) continue;
    const proposed = treeAt(at);
    const request = { base: treeAt(parent), proposed, only: ({ name }: { name: string }) => name === rule };
    const { approvable = [] } = await checkout
      .evaluate({ ...request, withoutDiff: true })
      .catch((error: unknown) => {
        if (error instanceof PolicyError) return { approvable: undefined };
        throw error;
      });
    // A squashed commit, or a record of version 0.1.0, has the same step under another id.
    const isOwn = (other: string): boolean => other === id || !proposed.isFile(approvalPath(other));
    if (approvable.some((found) => found.path === path && isOwn(found.id))) return true;
  }
  return false;
}
