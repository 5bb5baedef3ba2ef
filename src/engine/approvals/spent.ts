import type { Tree } from '../../files/tree.js';
import type { ReportedFinding, Steps } from '../rule-run.js';
import { canReplay, MOST_COMMITS, type Replay, treeAt } from './replay.js';
import { contentDigest } from './step.js';
import type { FiledRecord } from './trust.js';

/*
 * A record is spent once its step is in the base. HEAD may be ahead of a session's base, so a step that was taken and
 * still stands is the approved one. Only taking it again, after it was undone, is a replay.
 */

/** By a file alone, as for a protected one: whether it has left the content that the approved step starts from. */
export function isSpentOnFile(
  filed: FiledRecord,
  path: string,
  { base, proposed, timeline, tip }: Pick<Replay, 'base' | 'proposed' | 'timeline' | 'tip'>,
): boolean {
  const { from } = filed.record;
  if (from && !filed.isNew && !from.includes(contentDigest(base, path))) return true;
  const commit = timeline?.commitOf(filed, tip);
  if (!timeline || commit === undefined) return false;
  const commits = timeline.since(commit, tip, [path]);
  if (commits.length > MOST_COMMITS || (!from && timeline.isCutOffAt(commit))) return true;
  const contents = commits.map((at) => contentDigest(timeline.treeAt(at), path));
  while (contents.at(-1) === contentDigest(proposed, path)) contents.pop();
  return new Set(contents).size > 1;
}

/** For any other finding: whether the step was taken after the record was committed, and was open again later. */
export function* isSpent(filed: FiledRecord, { violation }: ReportedFinding, replay: Replay): Steps<boolean> {
  const { timeline, tip, paths, proposed } = replay;
  if (!canReplay(violation.rule)) return paths.some((path) => isSpentOnFile(filed, path, replay));
  const commit = timeline?.commitOf(filed, tip);
  if (!timeline || commit === undefined) return false;
  const commits = timeline.since(commit, tip, paths);
  if (commits.length > MOST_COMMITS || timeline.isCutOffAt(commit)) return true;

  function* arises(before: string | undefined, after: Tree): Steps<boolean> {
    const findings = before === undefined ? [] : yield* replay.findings(treeAt(replay, before), after);
    return findings.some((found) => found.violation.id === violation.id);
  }
  // The same line can be added twice, so a step that looks open may have been taken.
  const takes = (at: string): Steps<boolean> => arises(timeline.parentOf(at), treeAt(replay, at));

  // A record may be committed after its step, as when CI asked for it.
  const [earlier = commit] = timeline.commits(['--max-count=1', commit], paths);
  let wasTaken = !timeline.treeAt(earlier).isFile(filed.path) && (yield* takes(earlier));
  for (const at of commits) {
    const isOpen = yield* arises(at, proposed);
    wasTaken ||= !isOpen || (yield* takes(at));
    if (wasTaken && isOpen) return true;
  }
  return false;
}
