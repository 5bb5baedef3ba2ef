import { posix } from 'node:path';
import { directoryOf } from '../../../files/paths.js';
import { distinctBy } from '../../../support/collections.js';
import { matchesGlobs, scopeGlobs } from '../../../support/globs.js';
import { match } from '../../../support/match.js';
import { isRecord } from '../../../support/record.js';
import type { MessageFinding } from '../../../verdict/finding.js';
import type { RuleContext } from '../../context.js';
import type { Rule } from '../../rule.js';
import { grownBaselines } from './baselines.js';
import { listOf, settingAt, settingsEntriesOf, textsOf } from './documents.js';
import { isComputed, newExclusions, settingLeavesOf, shown } from './leaves.js';
import { MESSAGES } from './messages.js';
import {
  changedImportsOf,
  findingFor,
  isSameTool,
  type Loss,
  type SettingsVersions,
  settingsVersionsOf,
} from './versions.js';

const NAME = 'lint-weakened';
const FILES =
  /(^|\/)(\.eslintrc(\.\w+)?|(eslint|oxlint)\.config\.[cm]?[jt]s|\.oxlintrc\.jsonc?|biome\.jsonc?)$/;
const SHARED = /(^|\/)[^/]*eslint[^/]*(\/[^/]+)?\.[cm]?[jt]s$/;
const LEVELS = ['off', 'warn', 'error'];
const SYNONYMS = new Map([
  ['allow', 'off'],
  ['info', 'off'],
  ['deny', 'error'],
  ['on', 'error'],
  ['false', 'off'],
  ['true', 'error'],
]);

/** The core rules whose TypeScript twin has another name. */
const RENAMED = new Map([
  ['no-throw-literal', 'only-throw-error'],
  ['no-return-await', 'return-await'],
  ['camelcase', 'naming-convention'],
]);

interface Setting {
  readonly name: string;
  readonly scope: string;
  /** An index into `LEVELS`; -1 if it is computed. */
  readonly level: number;
  readonly limit: number | undefined;
}

function settingOf(name: string, value: unknown, scope: string): Setting[] {
  const [first, options] = listOf(value);
  // Biome puts its rules into groups.
  if (isRecord(first) && !('level' in first))
    return settingsEntriesOf(first).flatMap(([inner, level]) => settingOf(`${name}/${inner}`, level, scope));
  const written = settingAt(first, 'level') ?? first;
  const level =
    typeof written === 'number' ? written : LEVELS.indexOf(SYNONYMS.get(String(written)) ?? String(written));
  const limit = settingAt(options, 'max') ?? options;
  return [
    {
      name,
      scope,
      level,
      limit: typeof limit === 'number' && /max|complexity/.test(name) ? limit : undefined,
    },
  ];
}

/** The level of each rule for each set of files. A later block wins, as in the linters. */
function settingsIn(config: unknown, outerScope: string = ''): Setting[] {
  return listOf(config).flatMap((block) => {
    if (Array.isArray(block)) return settingsIn(block, outerScope);
    const scope = textsOf(settingAt(block, 'files') ?? settingAt(block, 'includes')).join(', ') || outerScope;
    const own = [
      ...settingsEntriesOf(settingAt(block, 'categories')),
      ...settingsEntriesOf(settingAt(block, 'rules')),
      ...settingsEntriesOf(settingAt(block, 'linter', 'rules')),
    ];
    const enabled = settingAt(block, 'linter', 'enabled');
    return [
      ...(isRecord(block) && settingAt(block, 'linter') ? settingOf('linter', enabled ?? true, scope) : []),
      ...own.filter(([name]) => !isComputed(name)).flatMap(([name, value]) => settingOf(name, value, scope)),
      ...settingsIn(settingAt(block, 'overrides'), scope),
    ];
  });
}

/** The shared configurations that a file builds on. */
function presetsIn(config: unknown): string[] {
  return settingLeavesOf(config)
    .filter(
      ({ keys, value }) =>
        keys.at(-1) === 'extends' ||
        (isComputed(value) &&
          (keys.length === 0 || keys.at(-1) === value) &&
          !keys.includes('languageOptions')),
    )
    .map(({ value }) => shown(value));
}

/** Whether two names are one rule in two plugins, such as `no-shadow` and `@typescript-eslint/no-shadow`. */
function areTwins(one: string, other: string): boolean {
  const stemOf = (name: string): string => {
    const stem = name
      .replace(/^(@?typescript(-eslint)?|ts|@stylistic(\/\w+)?|style|unused-imports|eslint)\//, '')
      .replace(/^import-x\//, 'import/');
    return RENAMED.get(stem) ?? stem;
  };
  return one !== other && stemOf(one) === stemOf(other);
}

function lowered(old: Setting | undefined, next: Setting): Loss | [] {
  const { name, scope, level, limit = 0 } = next;
  const near = [scope.split(', ')[0] ?? '', name.split('/').at(-1) ?? name];
  if (!old)
    return level === 0
      ? { message: MESSAGES.lintRuleOff({ name, scope }), isCertain: false, near, after: 'off' }
      : [];
  if (level >= 0 && level < old.level) {
    const [before, after] = [LEVELS[old.level], LEVELS[level]];
    return {
      message: MESSAGES.lintLevelLowered({ name, before, after, scope }),
      isCertain: true,
      near,
      before,
      after,
    };
  }
  if (old.limit === undefined || limit <= old.limit || level === 0) return [];
  return {
    message: MESSAGES.lintLimitRaised({ name, before: old.limit, after: limit, scope }),
    isCertain: true,
    near,
    before: String(old.limit),
    after: String(limit),
  };
}

/** Whether a block's patterns select only files that the change adds, so that no code is checked less than it was. */
function isForNewFiles({ before, after }: RuleContext, settingsPath: string, scope: string): boolean {
  const patterns = scope.split(', ');
  if (patterns.some((pattern) => isComputed(pattern) || /^!|^$|\{[^}]*$/.test(pattern))) return false;
  const globs = scopeGlobs(patterns).map((glob) => posix.join(directoryOf(settingsPath), '**', glob));
  const selectsFile = ({ tree }: RuleContext['before']): boolean =>
    tree.paths().some((path) => matchesGlobs(path, globs));
  return selectsFile(after) && !selectsFile(before);
}

function lossesOfRules(context: RuleContext, { path, before, after }: SettingsVersions): Loss[] {
  const [old = [], next = []] = [before, after].map((config) => [
    ...new Map(settingsIn(config).map((setting) => [`${setting.scope} ${setting.name}`, setting])).values(),
  ]);
  const [oldPresets = [], presets = []] = [before, after].map(presetsIn);
  const counterpart = ({ name, scope }: Setting): Setting | undefined => {
    const named = old.filter((setting) => setting.name === name);
    // A block whose list of files was edited is still that block.
    const edited = named.find(
      (setting) => !next.some((other) => other.name === name && other.scope === setting.scope),
    );
    return (
      named.find((setting) => setting.scope === scope) ??
      edited ??
      named.find((setting) => setting.scope === '') ??
      named.find((setting) => setting.level === 0)
    );
  };
  const isTakenOver = (was: Setting): boolean =>
    next.some((other) => areTwins(was.name, other.name) && other.level >= Math.max(1, was.level));
  const dropped = old.filter(
    (was) => was.level > 0 && !next.some(({ name }) => name === was.name) && !isTakenOver(was),
  );
  const isRenamed = next.some(
    ({ name, level }) => level > 0 && !old.some((setting) => setting.name === name),
  );
  return [
    ...next.flatMap((setting) => {
      const was = counterpart(setting);
      if (setting.level === 0 && isTakenOver(was ?? setting)) return [];
      return [lowered(was, setting)].flat().map((loss) => ({
        ...loss,
        isCertain: loss.isCertain && !isForNewFiles(context, path, setting.scope),
      }));
    }),
    ...dropped.map(({ name, level }) => ({
      message: MESSAGES.lintRuleDropped({ name }),
      isCertain:
        presets.length === 0 &&
        !isRenamed &&
        !settingLeavesOf(after).some(({ name: key }) => /^(categories|linter)/.test(key)),
      near: ['rules'],
      before: LEVELS[level],
    })),
    ...oldPresets
      .filter(
        (preset) =>
          !presets.includes(preset) &&
          presets.every((other) => oldPresets.includes(other) || !/strict|all/.test(other)),
      )
      .map((preset) => ({
        message: MESSAGES.presetDropped({ preset }),
        isCertain: false,
        near: ['extends'],
        before: preset,
      })),
  ];
}

/** Settings that no import leads to, as in a package that is not installed, may also be a product. */
function lossesInShared(context: RuleContext, configs: readonly SettingsVersions[]): MessageFinding[] {
  const followed = configs.flatMap(({ path }) => changedImportsOf(context, path));
  return settingsVersionsOf(context, NAME, SHARED)
    .filter(({ path, before, after }) => !FILES.test(path) && !followed.includes(path) && before && after)
    .flatMap(({ path, ...file }) => {
      const [old = [], next = []] = [file.before, file.after].map((config) =>
        settingsIn([config, { rules: isRecord(config) && !('rules' in config) ? config : {} }]),
      );
      return match(old, next, ({ scope, name }) => `${scope} ${name}`)
        .pairs.flatMap(([was, is]) => lowered(was, is))
        .map((loss) => findingFor(context, path, { ...loss, isCertain: false }));
    });
}

export const lintWeakened: Rule = {
  name: NAME,
  gate: 'CHECKS_WEAKENED',
  *check(context) {
    const inManifests = settingsVersionsOf(context, NAME, /(^|\/)package\.json$/)
      .map((file) => ({
        ...file,
        before: settingAt(file.before, 'eslintConfig') ?? null,
        after: file.after && (settingAt(file.after, 'eslintConfig') ?? null),
      }))
      .filter(({ after }) => after !== null);
    const ignoreFiles = settingsVersionsOf(context, NAME, /(^|\/)\.eslintignore$/).map((file) => ({
      ...file,
      before: file.before ?? {},
      after: file.after ?? {},
    }));
    const configs = [...settingsVersionsOf(context, NAME, FILES), ...inManifests];
    const addsRules = configs.some(
      (file) => lossesOfRules(context, { ...file, before: file.after, after: file.before }).length > 0,
    );
    yield* grownBaselines(context, NAME, addsRules);
    yield* lossesInShared(context, configs);
    const findings: MessageFinding[] = [];
    for (const file of [...configs, ...ignoreFiles]) {
      const { path, before, after } = file;
      if (before === null) continue;
      const losses =
        after === null
          ? [{ message: MESSAGES.lintConfigDeleted(), isCertain: false, near: [] }]
          : [
              ...lossesOfRules(context, file),
              ...newExclusions(context, file, /^(ignores|ignorePatterns|files\.ignore|linter\.ignore)$/, {
                from: 'linting',
                applies: () => true,
              }),
            ];
      for (const loss of losses)
        findings.push(findingFor(context, path, { ...loss, isCertain: loss.isCertain && isSameTool(file) }));
    }
    // Several packages may import one file.
    yield* distinctBy(findings, ({ path, form }) => `${path} ${form}`);
  },
};
