import { withExternalFilesOf } from '../../files/compare-trees.js';
import type { Tree } from '../../files/tree.js';
import { PROCESS_CHECKS } from '../../rules/index.js';
import type { ReportedFinding, Steps } from '../rule-run.js';
import type { Timeline } from './timeline.js';

/** Past this many commits to judge again, an approval does not count, and a person is asked anew. */
export const MOST_COMMITS = 40;

/** The means to judge other states of the project by one finding's rule, under the policy that governs the change. */
export interface Replay {
  readonly base: Tree;
  readonly proposed: Tree;
  /** Undefined where there is no git history. */
  readonly timeline: Timeline | undefined;
  /** The base's commit, or HEAD where the base is not one. */
  readonly tip: string;
  /** The files whose edits can bring the finding about. */
  readonly paths: readonly string[];
  readonly findings: (before: Tree, after: Tree) => Steps<ReportedFinding[]>;
}

/** A tool of the project judges what is on disk, and so no earlier commit. */
export function canReplay(rule: string): boolean {
  return !PROCESS_CHECKS.some(({ runsTool, rules }) => runsTool && rules.some(({ name }) => name === rule));
}

export function treeAt({ timeline, proposed }: Replay, commit: string): Tree {
  return withExternalFilesOf(proposed, (timeline as Timeline).treeAt(commit));
}
