import { posix } from 'node:path';
import { directoryOf, isSourcePath } from '../../../files/paths.js';
import { matchesGlobs } from '../../../support/globs.js';
import { isRecord } from '../../../support/record.js';
import { COMPUTED } from '../../../syntax/static-value.js';
import type { RuleContext } from '../../context.js';
import { settingAt, settingsEntriesOf, textsOf } from './documents.js';
import { MESSAGES } from './messages.js';
import type { Loss, SettingsVersions } from './versions.js';

/** One plain value of a settings file. Positions in lists are left out of the keys, so that order does not count. */
export interface Leaf {
  readonly keys: readonly string[];
  /** The keys, joined with dots. */
  readonly name: string;
  readonly value: unknown;
  /** The files to which the block around it is limited; empty for all. */
  readonly scope: string;
}

const DEEPEST = 30;
/** What a build or a tool writes, which no check is meant to read. */
const OUTPUT =
  /(^|\/)(node_modules|dist[\w-]*|build|out|coverage|te?mp|vendor|(__)?generated(__)?|(__)?fixtures(__)?|\.[a-z][\w.-]*)(\/|$)|\.(min|gen|generated|d)\.\w+$/;

export function settingLeavesOf(value: unknown, keys: readonly string[] = [], scope: string = ''): Leaf[] {
  if (keys.length > DEEPEST) return [];
  if (Array.isArray(value))
    return value.flatMap((item) => settingLeavesOf(item, Array.isArray(item) ? [...keys, ''] : keys, scope));
  if (!isRecord(value)) return [{ keys, name: keys.filter(Boolean).join('.'), value, scope }];
  const limited =
    keys.length > 0 || settingAt(value, 'rules')
      ? textsOf(settingAt(value, 'files') ?? settingAt(value, 'includes')).join(', ')
      : '';
  return settingsEntriesOf(value).flatMap(([key, inner]) =>
    settingLeavesOf(inner, [...keys, key], limited || scope),
  );
}

export function isComputed(value: unknown): value is string {
  return typeof value === 'string' && value.startsWith(COMPUTED);
}

export function shown(value: unknown): string {
  return String(value).replace(COMPUTED, '');
}

export function isOutput(path: string): boolean {
  return OUTPUT.test(path.replace(/^(\.\/|<rootDir>)/, ''));
}

/** The patterns that a settings file lists under some names. */
export function patternsAt(leaves: readonly Leaf[], names: RegExp): string[] {
  return [
    ...new Set(
      leaves
        .filter(({ name, value, scope }) => names.test(name) && scope === '' && !isComputed(value))
        .flatMap(({ value }) => textsOf(value)),
    ),
  ];
}

/** The source files below a settings file that one of its patterns selects, be it a glob, a folder or a part of a path. */
export function filesMatching({ after }: RuleContext, settingsPath: string, pattern: string): string[] {
  const folder = directoryOf(settingsPath);
  const glob = pattern.replace(/^(<rootDir>\/?|\.?\/)|[/$]$|\\/g, '');
  const globs = [
    glob,
    `${glob}/**`,
    ...(glob.includes('/') && !pattern.startsWith('/') ? [] : [`**/${glob}`, `**/${glob}/**`]),
  ];
  return after.tree.paths().filter((path) => {
    const isBelow = folder === '' || path.startsWith(`${folder}/`);
    return (
      glob !== '' &&
      isBelow &&
      isSourcePath(path) &&
      !isOutput(path) &&
      matchesGlobs(posix.relative(`/${folder}`, `/${path}`), globs)
    );
  });
}

/** A loss for each new pattern that leaves files out. It is certain if a file that was checked is among them. */
export function newExclusions(
  context: RuleContext,
  { path, before, after }: SettingsVersions,
  names: RegExp,
  { from, applies }: { readonly from: string; readonly applies: (path: string) => boolean },
): Loss[] {
  const old = patternsAt(settingLeavesOf(before), names);
  const added = patternsAt(settingLeavesOf(after), names).filter(
    (pattern) => !old.includes(pattern) && !pattern.startsWith('!') && !isOutput(pattern),
  );
  const excluded = new Set(
    added.length > 0 ? old.flatMap((pattern) => filesMatching(context, path, pattern)) : [],
  );
  return added.flatMap((pattern) => {
    const matched = filesMatching(context, path, pattern);
    const [first] = matched.filter((file) => !excluded.has(file) && applies(file));
    if (first === undefined && matched.length > 0) return [];
    const isCertain = first !== undefined && context.before.tree.isFile(first);
    return {
      message: MESSAGES.excluded({ pattern, from, first }),
      isCertain,
      near: [pattern],
      after: pattern,
    };
  });
}
