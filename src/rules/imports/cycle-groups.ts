import type { Change } from '../../files/change.js';
import { isOwn } from '../../files/paths.js';
import { type Codebase, codebasesOf } from '../../project/codebase.js';
import { mentionsIn } from '../../project/import-scan.js';
import type { Resolver } from '../../project/resolver.js';
import { implementationOf, retargetedBy } from '../../project/retargeting.js';
import { recentPer } from '../../support/cache.js';
import { perObject, remember } from '../../support/memo.js';
import { digest } from '../../support/text.js';
import { pathsOf } from './affected-files.js';
import { type CycleGroup, cycleGroupsFrom, type Successors } from './graph.js';

export type Side = 'before' | 'after';

/** Files, each with the files that a cycle through it may continue at. */
export type Leads = ReadonlyMap<string, readonly string[]>;

const targetsByPath = perObject((_codebase: Codebase) => new Map<string, readonly string[]>());
/** The steps of one piece of work ask the same question again with each body edit. */
const roughAnswers = recentPer<Resolver, Map<string, CycleGroup>>(4);

function mentionedFiles(codebase: Codebase, path: string): readonly string[] {
  return remember(targetsByPath(codebase), path, () => {
    const targets = mentionsIn(codebase, path).map(({ specifier, kind }) =>
      codebase.resolver.resolve(path, specifier, kind),
    );
    return [
      ...new Set(targets.filter(isOwn).flatMap((target) => [target, implementationOf(codebase, target)])),
    ];
  });
}

/** The project's files that a file may import, going by whatever looks like an import. */
export function roughSuccessors(change: Change, side: Side): Successors {
  const codebases = codebasesOf(change);
  const { changed } = pathsOf(change);
  const retargeted = retargetedBy(change);
  return (path) =>
    mentionedFiles(changed.has(path) || retargeted.has(path) ? codebases[side] : codebases.before, path);
}

/** The cycle groups that the leads are in, going by whatever looks like an import. Nothing is parsed. */
function roughGroups(change: Change, side: Side, leads: Leads): Map<string, CycleGroup> {
  const codebases = codebasesOf(change);
  const { changed } = pathsOf(change);
  const retargeted = retargetedBy(change);
  const successorsOf = roughSuccessors(change, side);
  // Only a file that the change reaches can import a new one.
  const imported = new Set([...changed, ...retargeted].flatMap(successorsOf));
  const starts = [...leads].filter(([path]) => change.before.isFile(path) || imported.has(path));
  const edited = [...changed].filter(
    (path) => successorsOf(path).join() !== mentionedFiles(codebases.before, path).join(),
  );
  const key = digest(side, JSON.stringify([starts, edited.map((path) => [path, successorsOf(path)])]));
  return remember<string, Map<string, CycleGroup>>(roughAnswers(codebases[side].resolver), key, () => {
    const groups = cycleGroupsFrom(
      starts.flatMap(([, targets]) => targets),
      successorsOf,
    );
    const entered = new Set(
      starts
        .filter(([path, targets]) => targets.some((target) => groups.get(path)?.has(target)))
        .map(([path]) => groups.get(path)),
    );
    return new Map([...groups].filter(([, group]) => entered.has(group)));
  });
}

/** The cycle groups around the leads by the exact edges, which are asked for only where a cycle looks possible. */
export function cycleGroupsAround(
  change: Change,
  side: Side,
  leads: Leads,
  edgesOf: Successors,
): Map<string, CycleGroup> {
  if (leads.size === 0) return new Map();
  const rough = roughGroups(change, side, leads);
  const starts = [...leads.keys()].filter((path) => rough.has(path));
  return cycleGroupsFrom(starts, (path) => edgesOf(path).filter((target) => rough.get(path)?.has(target)));
}
