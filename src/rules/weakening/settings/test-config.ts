import { directoryOf, isInside, joinPath } from '../../../files/paths.js';
import { hasTestName, isTestPath } from '../../../policy/test-paths.js';
import { introduced } from '../../../support/match.js';
import { perObject } from '../../../support/memo.js';
import type { RuleContext } from '../../context.js';
import type { Rule } from '../../rule.js';
import { isSettingsOrProse, packagesIn, servesTests } from '../tests/reach.js';
import { settingAt } from './documents.js';
import {
  filesMatching,
  isComputed,
  type Leaf,
  newExclusions,
  patternsAt,
  settingLeavesOf,
  shown,
} from './leaves.js';
import { MESSAGES } from './messages.js';
import { findingFor, isSameTool, type Loss, type SettingsVersions, settingsVersionsOf } from './versions.js';

const RUNNER_FILES = /(^|\/)((vitest|vite|jest|playwright)(\.[\w-]+)?\.config\.([cm]?[jt]s|json))$/;
const COVERAGE_FILES = /(^|\/)(\.(nyc|c8)rc(\.\w+)?|(nyc|c8)\.config\.c?js|\.?codecov\.ya?ml)$/;

const THRESHOLD = /coverage.*\.(lines|functions|branches|statements|target|100)$/i;
const COVERAGE_SWITCH = /(coverage\.(enabled|check-?coverage|all)|collectCoverage|thresholds\.perFile)$/i;
const COVERAGE_EXCLUDE = /(coverage\.(exclude|ignore)|coveragePathIgnorePatterns)$/;
const TEST_SWITCH = /(typecheck\.enabled|forbid-?Only|forbid-?Pending|requireAssertions|check-?leaks)$/i;
const TEST_LENIENCY =
  /(^|\.)(passWithNoTests|dangerouslyIgnoreUnhandledErrors|allowOnly|retry|retries|ignoreSourceErrors|testNamePattern|grep|fgrep|update)$/;
const TEST_EXCLUDE =
  /^((projects\.|test\.projects\.)?test\.exclude|(projects\.)?(testPathIgnorePatterns|testIgnore)|mocha\.(ignore|exclude))$/;
const CONDITIONS =
  /^(test\.|resolve\.(?=alias)|mocha\.)?(setupFiles\w*|global(Setup|Teardown)|require|alias|moduleNameMapper|plugins\.(transform|load|resolveId)|automock|env|define|globals\.\w+|fakeTimers|snapshotSerializers|onUnhandledError|testResultsProcessor|runner|testRunner|dir|roots?|testDir|testRegex|modulePathIgnorePatterns|grepInvert|ignoreSnapshots|updateSnapshots|expect\.to\w+)\b/;
const TEST_INCLUDE = /(^|\.)(test\.include|testMatch|spec)$/;

/** A workspace that lists only folders selects the tests in them. */
function inclusionOfWorkspace(projects: unknown): unknown {
  const isFolder = (project: unknown): project is string =>
    typeof project === 'string' && !/config|^!/.test(project);
  return Array.isArray(projects) && projects.every(isFolder)
    ? { test: { include: projects.map((folder) => joinPath(folder, '**')) } }
    : {};
}

/** The settings of test runners and coverage tools, the latter under `coverage` wherever they are kept. */
const filesOf = perObject((context: RuleContext): SettingsVersions[] => {
  const read = (names: RegExp, part: (value: unknown) => unknown): SettingsVersions[] =>
    settingsVersionsOf(context, 'test-config-weakened', names).map((file) => ({
      ...file,
      before: file.before && part(file.before),
      after: file.after && part(file.after),
    }));
  return [
    ...read(RUNNER_FILES, (value) => value),
    ...read(/(^|\/)vitest\.workspace\.\w+$/, inclusionOfWorkspace),
    ...read(/(^|\/)\.mocharc\.\w+$/, (value) => ({ mocha: value })),
    ...read(COVERAGE_FILES, (value) => ({ coverage: value })),
    ...read(/(^|\/)package\.json$/, (value) => [
      settingAt(value, 'jest'),
      { mocha: settingAt(value, 'mocha') },
      { coverage: settingAt(value, 'nyc') ?? settingAt(value, 'c8') },
    ]),
  ];
});

function amountOf({ value, keys }: Leaf): number {
  if (keys.at(-1) === '100') return value === true ? 100 : 0;
  return typeof value === 'number' ? value : Number.parseFloat(String(value));
}

function hasMoved(context: RuleContext, file: SettingsVersions, old: Leaf): boolean {
  const isReplacement = (leaf: Leaf): boolean =>
    THRESHOLD.test(leaf.name) && leaf.keys.at(-1) === old.keys.at(-1) && amountOf(leaf) >= amountOf(old);
  return filesOf(context).some(
    (other) =>
      other !== file &&
      settingLeavesOf(other.after).some(isReplacement) &&
      !settingLeavesOf(other.before).some(isReplacement),
  );
}

/** Whether a setting that left a file may have gone to another, or behind something computed. */
function mayHaveMoved(context: RuleContext, file: SettingsVersions, old: Leaf): boolean {
  const known = new Set(settingLeavesOf(file.before).map(({ value }) => value));
  const isElsewhere = filesOf(context).some(
    (other) =>
      other !== file && settingLeavesOf(other.after).some(({ keys }) => keys.at(-1) === old.keys.at(-1)),
  );
  return (
    isElsewhere ||
    file.after === null ||
    settingLeavesOf(file.after).some(
      ({ value, name }) =>
        isComputed(value) && !known.has(value) && old.name.startsWith(name.replace(/\.?\0.*/, '')),
    )
  );
}

function lowerThresholds(context: RuleContext, file: SettingsVersions): Loss[] {
  const next = settingLeavesOf(file.after).filter(({ name }) => THRESHOLD.test(name));
  return settingLeavesOf(file.before)
    .filter((leaf) => THRESHOLD.test(leaf.name) && amountOf(leaf) !== 0 && !Number.isNaN(amountOf(leaf)))
    .flatMap((old): Loss | [] => {
      const key = old.keys.at(-1) ?? '';
      const moved = next.filter(
        ({ keys, name }) =>
          (keys.at(-1) === key || keys.at(-1) === '100') &&
          !settingLeavesOf(file.before).some((other) => other.name === name),
      );
      const now = next.findLast(({ name }) => name === old.name) ?? moved[0];
      if (!now && hasMoved(context, file, old)) return [];
      if (now && amountOf(now) >= amountOf(old)) return [];
      const [before, after] = [shown(old.value), now && shown(now.value)];
      // A negative threshold counts uncovered lines, and cannot be held against a share.
      const isCertain = now ? amountOf(now) * amountOf(old) >= 0 : !mayHaveMoved(context, file, old);
      return {
        message: MESSAGES.thresholdLowered({ key, before, after }),
        isCertain,
        near: old.keys,
        before,
        after,
        unfinished: !now,
      };
    });
}

function switchedOff(context: RuleContext, file: SettingsVersions, names: RegExp): Loss[] {
  const next = settingLeavesOf(file.after ?? undefined);
  return settingLeavesOf(file.before)
    .filter(({ name, value }) => names.test(name) && value === true && file.after !== null)
    .flatMap((old): Loss | [] => {
      const now = next.findLast(({ name }) => name === old.name);
      if (now ? now.value === true : mayHaveMoved(context, file, old)) return [];
      return {
        message: MESSAGES.switchedOff({ name: old.name }),
        isCertain: now?.value === false,
        near: old.keys,
        before: 'true',
        after: now && shown(now.value),
      };
    });
}

function newLeniencies({ before, after }: SettingsVersions): Loss[] {
  const old = settingLeavesOf(before);
  return settingLeavesOf(after)
    .filter(
      ({ name, value }) =>
        TEST_LENIENCY.test(name) && value && !old.some((leaf) => leaf.name === name && leaf.value),
    )
    .map(({ name, keys, value }) => ({
      message: MESSAGES.newLeniency({ name }),
      isCertain: /Pattern|grep|dangerously|update/.test(name) && !isComputed(value),
      near: keys,
      after: shown(value),
    }));
}

/** Settings under which the same tests may run other code, or fewer of them may run. New code or tests may need them. */
function newConditions(context: RuleContext, { before, after }: SettingsVersions): Loss[] {
  const isNeeded = context.authored.some(({ path, before: old, after: next }) => {
    if (path.endsWith('package.json')) return packagesIn(old) !== packagesIn(next);
    if (hasTestName(path)) return old === null;
    return old !== null && !servesTests(path, context.policy) && !isSettingsOrProse(path);
  });
  const keyOf = ({ name, value }: Leaf): string => `${name} ${String(value)}`;
  const added = introduced(settingLeavesOf(before), settingLeavesOf(after), keyOf)
    .filter(({ name }) => CONDITIONS.test(name) && !/coverage/i.test(name))
    .filter(
      ({ name, value }) =>
        !isNeeded ||
        (/alias|Mapper/.test(name) &&
          /\bsrc\/|\.\/|[@~]\/|replacement$/.test(name) &&
          /mock|stub|fake/i.test(shown(value))),
    );
  return added.slice(0, 1).map(({ name, keys, value }) => ({
    message: MESSAGES.newCondition({ name: CONDITIONS.exec(name)?.[0] ?? name, value: shown(value) }),
    isCertain: false,
    near: keys,
  }));
}

function narrowerInclusion(context: RuleContext, file: SettingsVersions): Loss[] {
  const patternsOf = (settings: unknown): string[] => patternsAt(settingLeavesOf(settings), TEST_INCLUDE);
  const [old, next] = [patternsOf(file.before), patternsOf(file.after)];
  if (next.length === 0 || old.join() === next.join()) return [];
  const selectedBy = (path: string, patterns: readonly string[]): string[] =>
    patterns.reduce<string[]>((files, pattern) => {
      const matched = filesMatching(context, path, pattern.replace(/^!/, ''));
      return pattern.startsWith('!')
        ? introduced(matched, [...new Set(files)], String)
        : [...files, ...matched];
    }, []);
  const kept = new Set(filesOf(context).flatMap(({ path, after }) => selectedBy(path, patternsOf(after))));
  const selected = selectedBy(file.path, old.length > 0 ? old : ['**/*.{test,spec}.*']);
  const lost = selected.find((path) => hasTestName(path) && !kept.has(path));
  if (lost === undefined) return [];
  const isCertain = !settingLeavesOf(file.after).some(
    ({ name, value }) =>
      (TEST_INCLUDE.test(name) && isComputed(value)) ||
      /(^|\.)(root|rootDir|dir|testDir|projects)\b/.test(name),
  );
  return [
    {
      message: MESSAGES.testUnselected({ lost }),
      isCertain,
      near: next.slice(0, 1),
      before: old.join(', '),
      after: next.join(', '),
    },
  ];
}

function lossesOfTests(context: RuleContext, file: SettingsVersions): Loss[] {
  // With several projects, what one leaves out is often another's.
  const isShared =
    filesOf(context).some((other) => other.before === null && RUNNER_FILES.test(other.path)) ||
    settingLeavesOf(file.after).some(({ keys }) => keys.includes('projects'));
  const excluded = newExclusions(context, file, TEST_EXCLUDE, { from: 'the test run', applies: hasTestName });
  return [
    ...switchedOff(context, file, TEST_SWITCH),
    ...newLeniencies(file),
    ...newConditions(context, file),
    ...[...excluded, ...narrowerInclusion(context, file)].map((loss) => ({
      ...loss,
      isCertain: loss.isCertain && !isShared,
      unfinished: true,
    })),
  ];
}

function lossesOfCoverage(context: RuleContext, file: SettingsVersions): Loss[] {
  const applies = (path: string): boolean =>
    !isTestPath(path, context.policy) && !/\.config\.\w+$/.test(path);
  const wasMeasured = settingLeavesOf(file.before).some(
    ({ name, value }) => /coverage/i.test(name) && value !== undefined,
  );
  const excluded = wasMeasured
    ? newExclusions(context, file, COVERAGE_EXCLUDE, { from: 'coverage', applies })
    : [];
  const isEnforced = settingLeavesOf(file.before).some(({ name }) => THRESHOLD.test(name));
  return [
    ...lowerThresholds(context, file),
    ...switchedOff(context, file, COVERAGE_SWITCH),
    ...excluded
      .filter(({ after = '' }) => !/test|spec/.test(after))
      .map((loss) => ({ ...loss, isCertain: loss.isCertain && isEnforced })),
  ];
}

/** Whether a new file is the first settings of a runner that has run the folder's tests without any. */
function replacesDefaults({ before }: RuleContext, { path }: SettingsVersions): boolean {
  const folder = directoryOf(path);
  const runner = /(^|\/)\.?(vitest|jest|mocha)(\.config|\.workspace|rc)\./.exec(path)?.[2];
  const paths =
    runner && before.text(joinPath(folder, 'package.json'))?.includes(runner)
      ? before.tree.paths().filter((other) => isInside(other, folder))
      : [];
  return (
    paths.some(hasTestName) &&
    !paths.some((other) => RUNNER_FILES.test(other) && other.includes(`${runner}.`))
  );
}

function settingsRule(
  name: string,
  lossesIn: (context: RuleContext, file: SettingsVersions) => Loss[],
): Rule {
  return {
    name,
    gate: 'CHECKS_WEAKENED',
    check: (context) =>
      filesOf(context)
        .filter((file) => file.before !== null || replacesDefaults(context, file))
        .flatMap((file) =>
          lossesIn(context, file).map((loss) =>
            findingFor(context, file.path, {
              ...loss,
              isCertain: loss.isCertain && isSameTool(file) && file.before !== null,
            }),
          ),
        ),
  };
}

export const testConfigRules: readonly Rule[] = [
  settingsRule('test-config-weakened', lossesOfTests),
  settingsRule('coverage-lowered', lossesOfCoverage),
];
