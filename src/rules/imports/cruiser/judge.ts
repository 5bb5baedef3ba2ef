import { possibleImporters, possibleUsersOf } from '../../../compiler/retargeting.js';
import { comesOrGoes, isManifestPath } from '../../../compiler/structure.js';
import { declaredRanges, packageAt } from '../../../compiler/workspaces.js';
import { once } from '../../../support/memo.js';
import { sorted } from '../../../support/order.js';
import { excerpt } from '../../../support/text.js';
import { directoryOf, isSourcePath } from '../../../tree/paths.js';
import type { CruiserDetails } from '../../../verdict/details/boundary.js';
import type { RuleContext } from '../../context.js';
import type { FindingOf } from '../../rule.js';
import type { Tangle } from '../graph.js';
import { answerableIn, pathsOf, revisionsOf } from '../revisions.js';
import { type Side, tanglesAround } from '../tangles.js';
import { asksForCycles, type Breach, breachesOf, type Scene } from './breaches.js';
import type { CruiserConfig } from './config.js';
import { Cruise, type Dependency } from './dependencies.js';
import { meetsPaths } from './patterns.js';
import { cruisedBy } from './scope.js';

type Finding = FindingOf<CruiserDetails>;

const COMMENT_LENGTH = 600;

/** What a change introduces under a dependency-cruiser configuration. */
export function cruiserFindings(context: RuleContext, config: CruiserConfig): Finding[] {
  const scenes = { before: sceneOf(context, 'before', config), after: sceneOf(context, 'after', config) };
  const { oldOf } = pathsOf(context.change);
  const summaryOf = (side: Side, path: string): string =>
    JSON.stringify(scenes[side].cruise.dependenciesOf(path).map(({ resolved, types }) => [resolved, types]));
  const revised = [
    ...new Set([...revisionsOf(context).map(({ path }) => path), ...usersOfRedeclared(context)]),
  ].filter((path) => oldOf(path) !== path || summaryOf('before', path) !== summaryOf('after', path));
  const isCruised = once(() => cruisedBy(context.before));
  const isJudged = (path: string): boolean =>
    answerableIn(context)(path) && scenes.after.cruise.visits(path) && isCruised()(path);
  return [
    ...newBreaches(context, config, scenes, revised, isJudged).map(findingFor),
    ...(config.orphanRules.length > 0 ? newOrphans(context, config, scenes, revised, isJudged) : []),
  ];
}

function sceneOf(context: RuleContext, side: Side, config: CruiserConfig): Scene {
  const cruise = new Cruise(context[side], config.options);
  const edgesOf = (path: string): string[] => cruise.dependenciesOf(path).map(({ resolved }) => resolved);
  const known = new Map<string, Tangle | undefined>();
  const survey = (paths: readonly string[]): void => {
    const fresh = paths.filter((path) => !known.has(path));
    const tangles = tanglesAround(
      context.change,
      side,
      new Map(fresh.map((path) => [path, edgesOf(path)])),
      edgesOf,
    );
    for (const path of [...fresh, ...tangles.keys()]) known.set(path, tangles.get(path));
  };
  const tangleOf = (path: string): Tangle | undefined => {
    survey([path]);
    return known.get(path);
  };
  return { cruise, survey, tangleOf };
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

function newBreaches(
  context: RuleContext,
  config: CruiserConfig,
  scenes: Record<Side, Scene>,
  revised: readonly string[],
  isJudged: (path: string) => boolean,
): Breach[] {
  const { oldOf, newOf } = pathsOf(context.change);
  // A new import makes every older one on its cycle circular too.
  const subjects = new Set(sorted(revised));
  if ([...config.forbidden, ...config.allowed].some(asksForCycles)) {
    scenes.after.survey(revised);
    const tangles = new Set(revised.map(scenes.after.tangleOf));
    for (const path of sorted([...tangles].flatMap((tangle) => [...(tangle ?? [])]))) subjects.add(path);
  }
  const keyOf = ({ rule }: Breach, target: string): string => `${rule.name}\0${target}`;
  const shownCycles = new Set<string>();
  return [...subjects].filter(isJudged).flatMap((path) => {
    const found = breachesOf(scenes.after, config, path);
    const old = found.length === 0 ? [] : breachesOf(scenes.before, config, oldOf(path));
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

function newOrphans(
  context: RuleContext,
  config: CruiserConfig,
  scenes: Record<Side, Scene>,
  revised: readonly string[],
  isJudged: (path: string) => boolean,
): Finding[] {
  const { change } = context;
  const { oldOf, newOf } = pathsOf(change);
  const dependenciesOf = (side: Side, path: string): readonly Dependency[] =>
    scenes[side].cruise.dependenciesOf(path);
  const rulesBrokenBy = (side: Side, path: string): CruiserConfig['orphanRules'] => {
    const isOrphan = once(
      () =>
        dependenciesOf(side, path).length === 0 &&
        !possibleImporters(change, path).some((importer) =>
          dependenciesOf(side, importer).some(({ resolved }) => resolved === path),
        ),
    );
    return config.orphanRules.filter(
      ({ from }) => scenes[side].cruise.visits(path) && meetsPaths(from, path) && from.orphan === isOrphan(),
    );
  };
  const files = [...revised, ...change.files.filter(comesOrGoes).map(({ path }) => path)];
  const neighbours = files.flatMap((path) => [
    ...dependenciesOf('before', oldOf(path)),
    ...dependenciesOf('after', path),
  ]);
  return [...new Set([...files, ...neighbours.map(({ resolved }) => newOf(resolved))])]
    .filter((path) => isSourcePath(path) && isJudged(path))
    .flatMap((path) =>
      rulesBrokenBy('after', path)
        .filter((rule) => !rulesBrokenBy('before', oldOf(path)).includes(rule))
        .map((rule) => ({
          path,
          ...verdictOf(rule, 'Import the file where it is needed, or delete it.'),
          error: `The dependency-cruiser rule '${rule.name}' is broken: ${rule.from.orphan ? 'the file imports nothing, and nothing imports it' : 'the file is no longer an orphan'}.`,
          form: rule.name,
          unfinished: true,
        })),
    );
}

function verdictOf(
  { name, severity, comment }: Breach['rule'],
  advice: string,
): Pick<Finding, 'cruiserRule' | 'severity' | 'hint'> {
  return {
    cruiserRule: name,
    severity: severity === 'error' ? 'reject' : 'warn',
    hint: comment ? excerpt(comment, COMMENT_LENGTH) : advice,
  };
}

function findingFor({ rule, dependency, cycle }: Breach): Finding {
  const { link, resolved, types, couldNotResolve } = dependency;
  const destination = couldNotResolve ? 'cannot be resolved' : `leads to ${resolved} (${types.join(', ')})`;
  return {
    path: link.importer,
    ...link.position(),
    ...verdictOf(
      rule,
      'Remove the import, or reach what you need through a module that this file may import.',
    ),
    error: `The dependency-cruiser rule '${rule.name}' is broken: '${link.specifier}' ${cycle ? `closes the cycle ${cycle.join(' -> ')}` : destination}.`,
    form: `${rule.name} ${resolved}`,
    // A later step can add the file or the package.json entry, or open the cycle.
    unfinished: couldNotResolve || cycle !== undefined || types.includes('npm-no-pkg'),
    specifier: link.specifier,
    resolved,
    cycle,
  };
}
