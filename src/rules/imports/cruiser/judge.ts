import { possibleImporters, possibleUsersOf } from '../../../project/retargeting.js';
import { comesOrGoes, isManifestPath } from '../../../project/structure.js';
import { declaredRanges, packageAt } from '../../../project/workspaces.js';
import { once } from '../../../support/memo.js';
import { sorted } from '../../../support/order.js';
import { directoryOf, isScriptPath } from '../../../files/paths.js';
import type { RuleContext } from '../../context.js';
import type { CycleGroup } from '../graph.js';
import { isAuthoredIn, pathsOf, affectedFilesOf } from '../affected-files.js';
import { type Side, cycleGroupsAround } from '../cycle-groups.js';
import { asksForCycles, type Breach, breachesOf, type CruisedSide } from './breaches.js';
import type { CruiserConfig } from './config.js';
import { Cruise, type Dependency } from './dependencies.js';
import { breachFinding, type CruiserFinding, orphanFinding } from './findings.js';
import { meetsPaths } from './patterns.js';
import { cruisedBy } from './scope.js';

interface Inputs {
  readonly context: RuleContext;
  readonly config: CruiserConfig;
  readonly sides: Readonly<Record<Side, CruisedSide>>;
  /** The files whose dependencies differ between the sides. */
  readonly revised: readonly string[];
  readonly isJudged: (path: string) => boolean;
}

/** What a change introduces under a dependency-cruiser configuration. */
export function cruiserFindings(context: RuleContext, config: CruiserConfig): CruiserFinding[] {
  const sides = {
    before: cruisedSideOf(context, 'before', config),
    after: cruisedSideOf(context, 'after', config),
  };
  const { oldOf } = pathsOf(context.change);
  const summaryOf = (side: Side, path: string): string =>
    JSON.stringify(sides[side].cruise.dependenciesOf(path).map(({ resolved, types }) => [resolved, types]));
  const revised = [
    ...new Set([...affectedFilesOf(context).map(({ path }) => path), ...usersOfRedeclared(context)]),
  ].filter((path) => oldOf(path) !== path || summaryOf('before', path) !== summaryOf('after', path));
  const isCruised = once(() => cruisedBy(context.before));
  const isJudged = (path: string): boolean =>
    isAuthoredIn(context)(path) && sides.after.cruise.visits(path) && isCruised()(path);
  const inputs = { context, config, sides, revised, isJudged };
  return [
    ...newBreaches(inputs).map(breachFinding),
    ...(config.orphanRules.length > 0 ? newOrphans(inputs) : []),
  ];
}

function cruisedSideOf(context: RuleContext, side: Side, config: CruiserConfig): CruisedSide {
  const cruise = new Cruise(context[side], config.options);
  const edgesOf = (path: string): string[] => cruise.dependenciesOf(path).map(({ resolved }) => resolved);
  const known = new Map<string, CycleGroup | undefined>();
  const survey = (paths: readonly string[]): void => {
    const fresh = paths.filter((path) => !known.has(path));
    const groups = cycleGroupsAround(
      context.change,
      side,
      new Map(fresh.map((path) => [path, edgesOf(path)])),
      edgesOf,
    );
    for (const path of [...fresh, ...groups.keys()]) known.set(path, groups.get(path));
  };
  const cycleGroupOf = (path: string): CycleGroup | undefined => {
    survey([path]);
    return known.get(path);
  };
  return { cruise, survey, cycleGroupOf };
}

/** The files that import a package which the change moves in or out of a package.json's lists. */
function usersOfRedeclared({ change, before }: RuleContext): string[] {
  return change.files
    .filter(({ path }) => isManifestPath(path))
    .flatMap(({ path }) => {
      const manifests = [change.before, change.after].map(
        (tree) => packageAt(tree, directoryOf(path))?.manifest ?? {},
      );
      const listsOf = (name: string): string[] =>
        manifests.map((manifest) =>
          [name, `@types/${name}`]
            .flatMap((listed) => declaredRanges(manifest, listed).map(({ field }) => field))
            .join(),
        );
      return possibleUsersOf(before, (name) => new Set(listsOf(name)).size > 1);
    });
}

function newBreaches({ context, config, sides, revised, isJudged }: Inputs): Breach[] {
  const { oldOf, newOf } = pathsOf(context.change);
  // A new import makes every older one on its cycle circular too.
  const subjects = new Set(sorted(revised));
  if ([...config.forbidden, ...config.allowed].some(asksForCycles)) {
    sides.after.survey(revised);
    const groups = new Set(revised.map(sides.after.cycleGroupOf));
    for (const path of sorted([...groups].flatMap((group) => [...(group ?? [])]))) subjects.add(path);
    sides.before.survey([...subjects].filter(sides.after.cycleGroupOf).map(oldOf));
  }
  const keyOf = ({ rule }: Breach, target: string): string => `${rule.name}\0${target}`;
  const shownCycles = new Set<string>();
  return [...subjects].filter(isJudged).flatMap((path) => {
    const found = breachesOf(sides.after, config, path);
    const old = found.length === 0 ? [] : breachesOf(sides.before, config, oldOf(path));
    const known = new Set(old.map((breach) => keyOf(breach, newOf(breach.dependency.resolved))));
    return found.filter((breach) => {
      const key = keyOf(breach, breach.dependency.resolved);
      const cycleKey = breach.cycle && keyOf(breach, sorted(new Set(breach.cycle)).join('\0'));
      if (known.has(key) || (cycleKey && shownCycles.has(cycleKey))) return false;
      if (cycleKey) shownCycles.add(cycleKey);
      return known.add(key);
    });
  });
}

function newOrphans({ context, config, sides, revised, isJudged }: Inputs): CruiserFinding[] {
  const { change } = context;
  const { oldOf, newOf } = pathsOf(change);
  const dependenciesOf = (side: Side, path: string): readonly Dependency[] =>
    sides[side].cruise.dependenciesOf(path);
  const rulesBrokenBy = (side: Side, path: string): CruiserConfig['orphanRules'] => {
    const isOrphan = once(
      () =>
        dependenciesOf(side, path).length === 0 &&
        !possibleImporters(change, path).some((importer) =>
          dependenciesOf(side, importer).some(({ resolved }) => resolved === path),
        ),
    );
    return config.orphanRules.filter(
      ({ from }) => sides[side].cruise.visits(path) && meetsPaths(from, path) && from.orphan === isOrphan(),
    );
  };
  const files = [...revised, ...change.files.filter(comesOrGoes).map(({ path }) => path)];
  const neighbours = files.flatMap((path) => [
    ...dependenciesOf('before', oldOf(path)),
    ...dependenciesOf('after', path),
  ]);
  return [...new Set([...files, ...neighbours.map(({ resolved }) => newOf(resolved))])]
    .filter((path) => isScriptPath(path) && isJudged(path))
    .flatMap((path) =>
      rulesBrokenBy('after', path)
        .filter((rule) => !rulesBrokenBy('before', oldOf(path)).includes(rule))
        .map((rule) => orphanFinding(path, rule)),
    );
}
