import { differingPaths } from '../../files/compare-trees.js';
import { withEdits } from '../../files/overlay.js';
import { isSourcePath } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import type { Policy } from '../../policy/schema.js';
import { hasTestName, isTestPath } from '../../policy/test-paths.js';
import type { RuleInfo } from '../../rules/rule.js';
import { introduced } from '../../support/match.js';
import type { Verdict, VerdictParts } from '../../verdict/verdict.js';
import type { Violation } from '../../verdict/violation.js';
import type { ChangeAttribution } from './attribution.js';
import type { ChangeSet, RunState } from './state.js';

interface Work {
  readonly attribution: ChangeAttribution;
  readonly state: RunState;
  readonly policy: Policy;
  readonly base: Tree;
  readonly proposed: Tree;
  /** On the change from the run's base. */
  readonly verdict: Verdict;
}

type Judge = (changes: ChangeSet, base: Tree, only: (rule: RuleInfo) => boolean) => Promise<Verdict>;

/** Starts a new turn's changes. A test that stands weakened keeps its earlier text, so a prompt forgives nothing. */
export function markPrompt(state: RunState, policy: Policy): void {
  const { sincePrompt: earlier, weakened = [] } = state;
  const files = new Map([...(earlier?.files ?? [])].filter(([path]) => weakened.includes(path)));
  const hasTests = files.size > 0 || [...state.files.keys()].some((path) => isTestPath(path, policy));
  state.sincePrompt = hasTests ? { files, excused: earlier?.excused ?? new Set() } : undefined;
}

/** Holds a change to the tests that the run itself had written by the latest prompt. Undefined if it touches none. */
export async function judgeEarlierTests(work: Work, judge: Judge): Promise<VerdictParts | undefined> {
  const { attribution, state, policy, base, proposed, verdict } = work;
  const changes = state.sincePrompt;
  if (!changes) return undefined;
  const atPrompt = attribution.baseOf(changes);
  const written = differingPaths(base, atPrompt);
  const touched = written.filter(
    (path) =>
      isTestPath(path, policy) && atPrompt.isFile(path) && atPrompt.read(path) !== proposed.read(path),
  );
  const isOnDisk = proposed === attribution.now;
  if (isOnDisk) state.weakened = [];
  if (touched.length === 0) return undefined;

  // The policy stays the base's, and so does all that a plugin could load.
  const counts = (path: string): boolean =>
    isSourcePath(path) ? !policy.plugins?.length || hasTestName(path) : isTestPath(path, policy);
  const texts = new Map(written.filter(counts).map((path) => [path, atPrompt.read(path) ?? null]));
  const found = await judge(changes, withEdits(base, texts), ({ gate }) => gate === 'CHECKS_WEAKENED');
  const news = (findings: readonly Violation[], known: readonly Violation[]): Violation[] =>
    introduced(
      known,
      findings.filter(({ gate, path }) => gate === 'GATE_ERROR' || isTestPath(path, policy)),
      ({ id }) => id,
      ({ rule, path, line }) => [rule, path, line].join('\0'),
    );
  const violations = news(found.violations, [...verdict.violations, ...(verdict.approved ?? [])]);
  if (isOnDisk && violations.length > 0) state.weakened = touched;
  return { violations, warnings: news(found.warnings, [...verdict.violations, ...verdict.warnings]) };
}
