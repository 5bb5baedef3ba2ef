import { perObject, remember } from '../../../support/memo.js';
import { pairBy, type Pairing } from '../pair-by.js';
import { fullTitle, type TestUnit } from './catalogue.js';
import { checksOf, tokensOfUnit } from './unit-assertions.js';
import { outerSkipsOf, outerTablesOf } from './modes.js';

/** A feature of more tests than this does not say which of them is meant, and would cost the square. */
const MOST_OWNERS = 30;
const LEAST_LIKENESS = 0.55;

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

/** Pairs the tests that were renamed and edited at once, the most alike first. */
function pairAlike({ pairs, lost, gained }: Pairing<TestUnit>): Pairing<TestUnit> {
  const owners = new Map<string, TestUnit[]>();
  for (const test of gained.filter(({ kind }) => kind === 'test')) {
    for (const feature of featuresOf(test).code) remember(owners, feature, () => []).push(test);
  }
  const candidates = lost
    .filter(({ kind }) => kind === 'test')
    .flatMap((old) => {
      const sharing = [...featuresOf(old).code]
        .map((feature) => owners.get(feature) ?? [])
        .filter(({ length }) => length <= MOST_OWNERS);
      return [...new Set(sharing.flat())]
        .map((next) => ({ old, next, score: likeness(old, next) }))
        .filter(({ score }) => score >= LEAST_LIKENESS);
    });
  const taken = new Set<TestUnit>();
  for (const { old, next } of candidates.sort((a, b) => b.score - a.score)) {
    if (taken.has(old) || taken.has(next)) continue;
    taken.add(old).add(next);
    pairs.push([old, next]);
  }
  return {
    pairs,
    lost: lost.filter((unit) => !taken.has(unit)),
    gained: gained.filter((unit) => !taken.has(unit)),
  };
}

/** All that decides what a unit checks, as text: equal on both sides, it needs no closer look. */
function sourceOf(unit: TestUnit): string | undefined {
  if (unit.kind === 'rest') return undefined;
  const around =
    unit.kind === 'test' ? [...outerSkipsOf(unit).map(({ node }) => node), ...outerTablesOf(unit)] : [];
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

/** Finds each unit again after moves and renames, and leaves out those that did not change. */
export function pairUnits(
  before: readonly TestUnit[],
  after: readonly TestUnit[],
  movedTo: ReadonlyMap<string, string>,
): Pairing<TestUnit> {
  const { lost, gained } = pairBy(before, after, sourceOf);
  const place = ({ kind, path }: TestUnit): string => `${kind} ${movedTo.get(path) ?? path}`;
  return pairAlike(
    pairBy(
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
    ),
  );
}
