import { isSourcePath } from '../../files/paths.js';
import type { Codebase } from '../../project/codebase.js';
import { redeclaresExports } from '../../project/export-meanings.js';
import { syntaxWithinLimits } from '../../project/import-scan.js';
import type { Link } from '../../project/links.js';
import { loadsOf, possibleLoadsOf } from '../../project/loads.js';
import { distinctBy, groupBy } from '../../support/collections.js';
import { introduced } from '../../support/match.js';
import { remember } from '../../support/memo.js';
import { sorted } from '../../support/order.js';
import { WHOLE_MODULE } from '../../syntax/elision.js';
import { positionOf } from '../../syntax/nodes.js';
import { quote } from '../../syntax/tokens.js';
import { ts } from '../../syntax/ts.js';
import type { CycleDetails } from '../../verdict/details.js';
import type { RuleContext } from '../context.js';
import type { FindingOf, Rule } from '../rule.js';
import { type AffectedFile, affectedFilesOf, isAuthoredIn, pathsOf } from './affected-files.js';
import { cycleGroupsAround, type Side } from './cycle-groups.js';
import { canFail, type EarlyRead, earlyReadsOf } from './early-reads.js';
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

/** The files that a revision may newly load, or newly read while it loads. For a body edit there are none, and no graph is walked. */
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
  const added = loads.filter(
    ({ target, names }) =>
      !known.has(`${target}\0${WHOLE_MODULE}`) && names.some((name) => !known.has(`${target}\0${name}`)),
  );
  const newlyRead = introduced(
    earlyReadsOf(context.before, oldPath),
    earlyReadsOf(context.after, path),
    ({ load, node, name }) => `${load.target} ${name} ${node.parent.kind}`,
  );
  return [...added, ...newlyRead.map(({ load }) => load)].map(({ target }) => target);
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

/** A cycle, as it is shown at the import of its first file. */
interface Cycle {
  readonly link: Link;
  readonly files: readonly string[];
  /** Undefined if nothing in it is read before all of it has loaded. */
  readonly read?: EarlyRead;
}

type Groups = ReadonlyMap<string, CycleGroup>;

function cycleThrough(context: RuleContext, groups: Groups, path: string, target: string): string[] {
  const edges = edgesOn(context, 'after');
  const inside: Successors = (file) => edges(file).filter((next) => groups.get(next) === groups.get(path));
  return [path, ...(shortestPath(target, path, inside) ?? [])];
}

function isNewEdge(context: RuleContext, path: string, target: string): boolean {
  const { oldOf } = pathsOf(context.change);
  return isAuthoredIn(context)(path) && !loadsOf(context.before, oldOf(path)).has(oldOf(target));
}

/** For each file of its own cycle group, the first read from it that can come too early. */
function failingReads(codebase: Codebase, groups: Groups, path: string): EarlyRead[] {
  const group = groups.get(path);
  const isInCycle = (file: string): boolean => group?.has(file) === true;
  const reads = earlyReadsOf(codebase, path).filter(
    (read) =>
      isInCycle(read.load.target) &&
      loadsOf(codebase, path).has(read.load.target) &&
      canFail(codebase, read, isInCycle),
  );
  return distinctBy(reads, ({ load }) => load.target);
}

/** The cycles in which something is newly read too early: the read is new, or the cycle around it is. */
function* failingCycles(context: RuleContext, groups: Groups, members: readonly string[]): Generator<Cycle> {
  const { change, before, after } = context;
  const { oldOf, changed } = pathsOf(change);
  const reads = members.flatMap((path) => failingReads(after, groups, path));
  const leads = groupBy(reads, ({ load }) => oldOf(load.link.importer));
  const oldGroups = cycleGroupsAround(
    change,
    'before',
    new Map([...leads].map(([path, found]) => [path, found.map(({ load }) => oldOf(load.target))])),
    edgesOn(context, 'before'),
  );
  for (const read of reads) {
    const { link, target } = read.load;
    if (
      failingReads(before, oldGroups, oldOf(link.importer)).some(({ load }) => load.target === oldOf(target))
    )
      continue;
    const files = cycleThrough(context, groups, link.importer, target);
    const ring = files.slice(0, -1);
    const newSteps = [...ring.keys()].filter((at) =>
      isNewEdge(context, files[at] ?? '', files[at + 1] ?? ''),
    );
    const at = newSteps.find((step) => changed.has(files[step] ?? '')) ?? newSteps[0] ?? 0;
    const turned = [...ring.slice(at), ...files.slice(0, at + 1)];
    const [path = '', next = ''] = turned;
    if (isAuthoredIn(context)(path))
      yield { link: loadsOf(after, path).get(next) ?? link, files: turned, read };
  }
}

/** `export * as M` of the file itself is a way to name its exports. */
function namesItself({ importer, site }: Link, target: string): boolean {
  if (importer !== target || typeof site === 'string') return false;
  const { node } = site;
  const clause = ts.isImportDeclaration(node)
    ? node.importClause?.namedBindings
    : (node as ts.ExportDeclaration).exportClause;
  return clause !== undefined && (ts.isNamespaceExport(clause) || ts.isNamespaceImport(clause));
}

/** A cycle for each new import that lies on one. `isShown` spares the search for one that is not wanted. */
function* newCycles(
  context: RuleContext,
  groups: Groups,
  members: readonly string[],
  isShown: (path: string, target: string) => boolean,
): Generator<Cycle> {
  const oldGroups = new Map<string, CycleGroup | undefined>();
  for (const path of members) {
    for (const [target, link] of loadsOf(context.after, path)) {
      if (groups.get(target) !== groups.get(path) || isShown(path, target)) continue;
      if (!isNewEdge(context, path, target) || namesItself(link, target)) continue;
      const files = cycleThrough(context, groups, path, target);
      if (!reroutes(context, files, oldGroups)) yield { link, files };
    }
  }
}

function findingFor({ link, files: cycle, read }: Cycle, groups: Groups): FindingOf<CycleDetails> {
  const { importer: path, specifier } = link;
  const [, target = ''] = cycle;
  const details = { path, ...link.position(), specifier, cycle };
  if (!read) {
    const message = MESSAGES.deferredCycle({ specifier, cycle });
    const [group] = groups.get(path) ?? [];
    return {
      ...details,
      message,
      form: `deferred ${target}`,
      legacyForm: () => target,
      severity: 'warn',
      group,
    };
  }
  const reader = `${read.load.link.importer}:${positionOf(read.node).line}`;
  return {
    ...details,
    message: MESSAGES.cycle({ specifier, cycle, reader, code: quote(read.node) }),
    form: target,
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
    const groups = cycleGroupsAround(context.change, 'after', new Map(leads), edgesOn(context, 'after'));
    const { changed } = pathsOf(context.change);
    // A cycle is shown once, and best in a file that the change edits.
    const members = sorted(groups.keys()).sort((a, b) => Number(changed.has(b)) - Number(changed.has(a)));
    const shown = new Set<string>();
    const isShown = (path: string, target?: string): boolean => shown.has(`${path}\0${target}`);
    for (const cycles of [
      failingCycles(context, groups, members),
      newCycles(context, groups, members, isShown),
    ]) {
      for (const cycle of cycles) {
        const { link, files } = cycle;
        if (isShown(link.importer, files[1])) continue;
        for (const [at, file] of files.entries()) shown.add(`${file}\0${files[at + 1]}`);
        yield findingFor(cycle, groups);
      }
    }
  },
};
