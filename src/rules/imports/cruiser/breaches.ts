import { directoryOf } from '../../../files/paths.js';
import { shortestPath, type CycleGroup } from '../graph.js';
import type { CruiserConfig, CruiserRule, StepConditions } from './config.js';
import type { Cruise, Dependency } from './dependencies.js';
import { groupsOf, meetsPaths } from './patterns.js';

/** One side of a change, and what is known of its cycles. */
export interface CruisedSide {
  readonly cruise: Cruise;
  /** Finds the cycle groups of many files in one walk. */
  readonly survey: (paths: readonly string[]) => void;
  readonly cycleGroupOf: (path: string) => CycleGroup | undefined;
}

export interface Breach {
  readonly rule: Pick<CruiserRule, 'name' | 'severity' | 'comment'>;
  readonly dependency: Dependency;
  readonly cycle?: readonly string[];
}

/** The kinds that exclude each other, so that having two is worth a rule. */
const EXCLUSIVE_TYPE = /^(core|local|localmodule|npm(-.+)?)$/;

export function asksForCycles({ to }: CruiserRule): boolean {
  return to.circular !== undefined;
}

function meetsStep(
  conditions: StepConditions,
  { resolved, types }: Dependency,
  groups: readonly string[],
): boolean {
  const hasOneOf = (wanted: readonly string[]): boolean => wanted.some((type) => types.includes(type));
  return (
    meetsPaths(conditions, resolved, groups) &&
    (!conditions.dependencyTypes || hasOneOf(conditions.dependencyTypes)) &&
    !hasOneOf(conditions.dependencyTypesNot ?? [])
  );
}

function meetsFlags({ to }: CruiserRule, dependency: Dependency): boolean {
  const { link, resolved, types, couldNotResolve, dynamic, preCompilationOnly } = dependency;
  const [from, folder] = [link.importer, resolved].map((path) => `/${directoryOf(path)}/`.replace('//', '/'));
  const isFile = !couldNotResolve && !types.includes('core');
  const facts = {
    couldNotResolve,
    dynamic,
    preCompilationOnly,
    moreThanOneDependencyType: types.filter((type) => EXCLUSIVE_TYPE.test(type)).length > 1,
    ancestor: isFile ? from !== folder && from?.startsWith(folder ?? '') : undefined,
  };
  return Object.entries(facts).every(([name, fact]) => to[name] === undefined || to[name] === fact);
}

/** A shortest cycle that starts with the dependency and takes only the steps that `isOpen` lets through. */
function cycleThrough(
  { cruise, cycleGroupOf }: CruisedSide,
  first: Dependency,
  isOpen: (step: Dependency) => boolean,
): Dependency[] | undefined {
  const { importer } = first.link;
  const group = cycleGroupOf(importer);
  if (!group?.has(first.resolved) || !isOpen(first)) return undefined;
  const stepsFrom = (path: string): Dependency[] =>
    cruise.dependenciesOf(path).filter((step) => group.has(step.resolved) && isOpen(step));
  const back = shortestPath(first.resolved, importer, (path) =>
    stepsFrom(path).map(({ resolved }) => resolved),
  );
  return (
    back && [
      first,
      ...back.flatMap((path, at) => stepsFrom(path).find(({ resolved }) => resolved === back[at + 1]) ?? []),
    ]
  );
}

/** What a rule finds in a dependency; undefined if it does not match. */
function match(side: CruisedSide, rule: CruiserRule, dependency: Dependency): Breach | undefined {
  const { from, to } = rule;
  const { importer } = dependency.link;
  if (!meetsPaths(from, importer)) return undefined;
  const groups = groupsOf(from, importer);
  if (!meetsStep(to, dependency, groups) || !meetsFlags(rule, dependency)) return undefined;
  if (!asksForCycles(rule)) return { rule, dependency };
  if (!to.circular) return cycleThrough(side, dependency, () => true) ? undefined : { rule, dependency };
  const steps = cycleThrough(side, dependency, (step) =>
    meetsStep({ pathNot: to.viaNot, ...to.viaOnly }, step, groups),
  );
  const passes = Object.entries({ pathNot: to.viaSomeNot, ...to.via }).every(([name, wanted]) =>
    steps?.some((step) => meetsStep({ [name]: wanted }, step, groups)),
  );
  return steps && passes
    ? { rule, dependency, cycle: [importer, ...steps.map(({ resolved }) => resolved)] }
    : undefined;
}

/** Every way in which a file's dependencies break the rules. */
export function breachesOf(side: CruisedSide, config: CruiserConfig, path: string): Breach[] {
  const notAllowed = { name: 'not-in-allowed', severity: config.allowedSeverity };
  return side.cruise.dependenciesOf(path).flatMap((dependency) => {
    const isAllowed =
      config.allowed.length === 0 || config.allowed.some((rule) => match(side, rule, dependency));
    const forbidden = config.forbidden.flatMap((rule) => match(side, rule, dependency) ?? []);
    return isAllowed ? forbidden : [{ rule: notAllowed, dependency }, ...forbidden];
  });
}
