import { LRUCache } from 'lru-cache';
import { type Codebase, codebasesOf } from '../../compiler/codebase.js';
import { implementationOf, retargetedBy } from '../../compiler/retargeting.js';
import { mentionsIn } from '../../compiler/mentions.js';
import type { Resolver } from '../../compiler/resolver.js';
import { perObject, remember } from '../../support/memo.js';
import { digest } from '../../support/text.js';
import type { Change } from '../../tree/change.js';
import { type Successors, type Tangle, tanglesFrom } from './graph.js';
import { isOwn } from './links.js';
import { pathsOf } from './revisions.js';

export type Side = 'before' | 'after';

/** Files, each with the files that a cycle through it may continue at. */
export type Leads = ReadonlyMap<string, readonly string[]>;

const targetsByPath = perObject((_codebase: Codebase) => new Map<string, readonly string[]>());
/** The steps of one piece of work ask the same question again with each body edit. */
const roughAnswers = perObject(
  (_resolver: Resolver) => new LRUCache<string, Map<string, Tangle>>({ max: 4 }),
);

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

/** The tangles that the leads are in, going by whatever looks like an import. Nothing is parsed. */
function roughTangles(change: Change, side: Side, leads: Leads): Map<string, Tangle> {
  const codebases = codebasesOf(change);
  const { changed } = pathsOf(change);
  const retargeted = retargetedBy(change);
  const successorsOf: Successors = (path) =>
    mentionedFiles(changed.has(path) || retargeted.has(path) ? codebases[side] : codebases.before, path);
  // Only a file that the change reaches can import a new one.
  const imported = new Set([...changed, ...retargeted].flatMap(successorsOf));
  const starts = [...leads].filter(([path]) => change.before.isFile(path) || imported.has(path));
  const edited = [...changed].filter(
    (path) => successorsOf(path).join() !== mentionedFiles(codebases.before, path).join(),
  );
  const key = digest(side, JSON.stringify([starts, edited.map((path) => [path, successorsOf(path)])]));
  return remember<string, Map<string, Tangle>>(roughAnswers(codebases[side].resolver), key, () => {
    const tangles = tanglesFrom(
      starts.flatMap(([, targets]) => targets),
      successorsOf,
    );
    const entered = new Set(
      starts
        .filter(([path, targets]) => targets.some((target) => tangles.get(path)?.has(target)))
        .map(([path]) => tangles.get(path)),
    );
    return new Map([...tangles].filter(([, tangle]) => entered.has(tangle)));
  });
}

/** The tangles around the leads by the exact edges, which are asked for only where a cycle looks possible. */
export function tanglesAround(
  change: Change,
  side: Side,
  leads: Leads,
  edgesOf: Successors,
): Map<string, Tangle> {
  if (leads.size === 0) return new Map();
  const rough = roughTangles(change, side, leads);
  const starts = [...leads.keys()].filter((path) => rough.has(path));
  return tanglesFrom(starts, (path) => edgesOf(path).filter((target) => rough.get(path)?.has(target)));
}
