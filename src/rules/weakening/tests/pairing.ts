import { match, type Matching, type Similarity } from '../../../support/match.js';
import { perObject } from '../../../support/memo.js';
import { fullTitle, type TestUnit } from './catalogue.js';
import { outerSkipsOf, outerTablesOf, retriesOf } from './modes.js';
import { checksOf, literalsOf, tokensOfUnit } from './unit-assertions.js';

function overlap(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  let shared = 0;
  for (const feature of one) if (other.has(feature)) shared++;
  return (2 * shared) / (one.size + other.size || 1);
}

const featuresOf = perObject((test: TestUnit) => ({
  code: new Set(tokensOfUnit(test).map((token, index, all) => `${all[index - 1]} ${token}`)),
  words: new Set(test.title.toLowerCase().match(/[\p{L}\p{N}]+/gu)),
}));

export function likeness(one: TestUnit, other: TestUnit): number {
  const code = overlap(featuresOf(one).code, featuresOf(other).code);
  return Math.max(code - 0.2, 0.6 * code + 0.4 * overlap(featuresOf(one).words, featuresOf(other).words));
}

/** Pairs the tests that were renamed and edited at once. */
const ALIKE: Similarity<TestUnit> = {
  featuresOf: (unit) => (unit.kind === 'test' ? featuresOf(unit).code : new Set()),
  score: (old, next) => (areStrangers(old, next) ? 0 : likeness(old, next)),
  threshold: 0.55,
  mostOwners: 30,
};

/** All that decides what a unit checks, as text: equal on both sides, it needs no closer look. */
function sourceOf(unit: TestUnit): string | undefined {
  if (unit.kind === 'rest') return undefined;
  const marks = unit.kind === 'test' ? [...outerSkipsOf(unit), ...retriesOf(unit)] : [];
  const around = [...marks.map(({ node }) => node), ...(unit.kind === 'test' ? outerTablesOf(unit) : [])];
  return [unit.path, fullTitle(unit), ...[unit.body, ...around].map((node) => node?.getFullText())].join(
    '\0',
  );
}

export function bodyOf(unit: TestUnit): string | undefined {
  const tokens = tokensOfUnit(unit);
  return tokens.length > 1 && unit.kind !== 'value' ? `${unit.kind} ${tokens.join(' ')}` : undefined;
}

function subjectsOf(unit: TestUnit): string {
  return checksOf(unit)
    .map(({ subjects }) => subjects[1])
    .join();
}

/** Whether two tests that only look alike have another title, other inputs and other expected values. */
function areStrangers(old: TestUnit, next: TestUnit): boolean {
  const [was = [], is = []] = [old, next].map((unit) => checksOf(unit).flatMap(literalsOf));
  return (
    old.kind === 'test' &&
    old.title !== next.title &&
    was.length > 1 &&
    is.length > 1 &&
    !was.some((literal) => is.includes(literal))
  );
}

/** Finds each unit again after moves and renames. Those whose text did not change are kept apart. */
export function pairUnits(
  before: readonly TestUnit[],
  after: readonly TestUnit[],
  movedTo: ReadonlyMap<string, string>,
): Matching<TestUnit> & { readonly unchanged: Matching<TestUnit>['pairs'] } {
  const { pairs: unchanged, lost, gained } = match(before, after, sourceOf);
  const place = ({ kind, path }: TestUnit): string => `${kind} ${movedTo.get(path) ?? path}`;
  const edited = match(
    lost,
    gained,
    (unit) => `${fullTitle(unit)} ${bodyOf(unit) ?? place(unit)}`,
    (unit) => `${unit.title} ${bodyOf(unit) ?? place(unit)}`,
    bodyOf,
    (unit) => `${place(unit)} ${fullTitle(unit)}`,
    (unit) => (unit.kind === 'test' && unit.calls.length > 1 ? fullTitle(unit) : undefined),
    (unit) => `${place(unit)} ${unit.title}`,
    (unit) => (unit.kind === 'helper' ? unit.title : undefined),
    (unit) => (subjectsOf(unit).includes('(') ? `${place(unit)} ${subjectsOf(unit)}` : undefined),
    ALIKE,
  );
  return { ...edited, unchanged };
}
