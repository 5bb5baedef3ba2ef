import { isSourcePath } from '../../files/paths.js';
import { redeclaresExports } from '../../project/export-meanings.js';
import { syntaxWithinLimits } from '../../project/import-scan.js';
import type { Link } from '../../project/links.js';
import { loadsOf, possibleLoadsOf } from '../../project/loads.js';
import { remember } from '../../support/memo.js';
import { sorted } from '../../support/order.js';
import { WHOLE_MODULE } from '../../syntax/elision.js';
import type { CycleDetails } from '../../verdict/details/boundary.js';
import type { RuleContext } from '../context.js';
import type { FindingOf, Rule } from '../rule.js';
import { type AffectedFile, affectedFilesOf, isAuthoredIn, pathsOf } from './affected-files.js';
import { cycleGroupsAround, type Side } from './cycle-groups.js';
import { type CycleGroup, shortestPath, type Successors } from './graph.js';
import { MESSAGES } from './messages.js';

function edgesOn(context: RuleContext, side: Side): Successors {
  return (path) => {
    if (isSourcePath(path) && context[side].tree.isFile(path) && !syntaxWithinLimits(context[side], path)) {
      context.skip({
        rule: 'cycle',
        path,
        reason: 'The file is past the limits, so its imports were not followed.',
      });
    }
    return [...loadsOf(context[side], path).keys()];
  };
}

/** The files that a revision may newly load. For a body edit there are none, and no graph is walked. */
function leadsOf(context: RuleContext, { path, oldPath, isEdited }: AffectedFile): string[] {
  const loads = possibleLoadsOf(context.after, path);
  if (loads.length === 0) return [];
  const [before, after] = [syntaxWithinLimits(context.before, oldPath), context.after.syntax(path)];
  if (!isEdited || oldPath !== path || (before && after && redeclaresExports(before, after))) {
    return loads.map(({ target }) => target);
  }
  const known = new Set(
    possibleLoadsOf(context.before, oldPath).flatMap(({ target, names }) =>
      names.map((name) => `${target}\0${name}`),
    ),
  );
  return loads
    .filter(
      ({ target, names }) =>
        !known.has(`${target}\0${WHOLE_MODULE}`) && names.some((name) => !known.has(`${target}\0${name}`)),
    )
    .map(({ target }) => target);
}

/** Whether a cycle only takes another way through an old cycle group, in place of one that its first file gave up. */
function reroutes(
  context: RuleContext,
  cycle: readonly string[],
  oldGroups: Map<string, CycleGroup | undefined>,
): boolean {
  const { oldOf, newOf } = pathsOf(context.change);
  const [path = ''] = cycle;
  const edges = edgesOn(context, 'before');
  const dropped = edges(oldOf(path)).filter((target) => !loadsOf(context.after, path).has(newOf(target)));
  if (dropped.length === 0) return false;
  const group = remember(oldGroups, path, () =>
    cycleGroupsAround(context.change, 'before', new Map([[oldOf(path), dropped]]), edges).get(oldOf(path)),
  );
  return dropped.some((target) => group?.has(target)) && cycle.every((member) => group?.has(oldOf(member)));
}

function findingFor(link: Link, cycle: readonly string[]): FindingOf<CycleDetails> {
  return {
    path: link.importer,
    ...link.position(),
    message: MESSAGES.cycle({ specifier: link.specifier, cycle }),
    form: cycle[1],
    specifier: link.specifier,
    cycle,
  };
}

export const cycleRule: Rule<FindingOf<CycleDetails>> = {
  name: 'cycle',
  gate: 'BOUNDARY_VIOLATED',
  unfinished: true,
  *check(context) {
    const leads = affectedFilesOf(context)
      .map((affected) => [affected.path, leadsOf(context, affected)] as const)
      .filter(([, targets]) => targets.length > 0);
    const edges = edgesOn(context, 'after');
    const groups = cycleGroupsAround(context.change, 'after', new Map(leads), edges);
    const { oldOf, changed } = pathsOf(context.change);
    // A cycle is shown once, and best in a file that the change edits.
    const members = sorted(groups.keys()).sort((a, b) => Number(changed.has(b)) - Number(changed.has(a)));
    const oldGroups = new Map<string, CycleGroup | undefined>();
    const shown = new Set<string>();
    for (const path of members.filter(isAuthoredIn(context))) {
      const isInside = (file: string): boolean => groups.get(file) === groups.get(path);
      for (const [target, link] of loadsOf(context.after, path)) {
        const isOld = loadsOf(context.before, oldOf(path)).has(oldOf(target));
        if (!isInside(target) || isOld || shown.has(`${path}\0${target}`)) continue;
        const cycle = [path, ...(shortestPath(target, path, (file) => edges(file).filter(isInside)) ?? [])];
        if (reroutes(context, cycle, oldGroups)) continue;
        for (const [at, file] of cycle.entries()) shown.add(`${file}\0${cycle[at + 1]}`);
        yield findingFor(link, cycle);
      }
    }
  },
};
