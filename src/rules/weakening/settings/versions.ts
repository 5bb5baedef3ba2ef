import { posix } from 'node:path';
import { directoryOf } from '../../../files/paths.js';
import type { Codebase } from '../../../project/codebase.js';
import { perObject } from '../../../support/memo.js';
import type { MessageFinding } from '../../../verdict/finding.js';
import { type Message, messageKey } from '../../../verdict/message.js';
import type { RuleContext } from '../../context.js';
import { lineOf, readSettings, withImports } from './documents.js';

/** The two versions of a settings file. Null is no such file. */
export interface SettingsVersions {
  readonly path: string;
  readonly oldPath: string;
  readonly before: unknown;
  readonly after: unknown;
}

/** One way in which settings check less than they did. */
export interface Loss {
  readonly message: Message;
  /** A certain loss rejects, and any other warns. */
  readonly isCertain: boolean;
  /** Words that lead to its line. */
  readonly near: readonly string[];
  readonly before?: string;
  readonly after?: string;
  /** Whether it may be on its way to another file. */
  readonly unfinished?: boolean;
}

const MAY_IMPORT = /\.config\.[cm]?[jt]s$|(^|\/)(\.(eslint|oxlint|mocha)rc|biome\.json)[^/]*$/;

const importingFilesOf = perObject(({ tree }: Codebase) =>
  tree.paths().filter((path) => MAY_IMPORT.test(path)),
);

/** The changed files from which a settings file took values. */
export function changedImportsOf({ before, authored }: RuleContext, path: string): string[] {
  const { imported } = withImports(before, path);
  return authored.map((file) => file.path).filter((file) => imported.has(file));
}

/** The files of one kind that changed, or that import one that did. A file that takes the place of another in its folder continues it. */
export function settingsVersionsOf(context: RuleContext, rule: string, names: RegExp): SettingsVersions[] {
  const files = context.authored.filter(({ path }) => names.test(path));
  const deleted = new Set(files.filter(({ after }) => after === null).map(({ path }) => path));
  const continued = files
    .filter(({ after }) => after !== null)
    .map(({ path, before, movedFrom }) => {
      const replaced = movedFrom ?? [...deleted].find((old) => directoryOf(old) === directoryOf(path));
      return {
        path,
        oldPath: before === null && replaced !== undefined && deleted.delete(replaced) ? replaced : path,
      };
    });
  const importing = importingFilesOf(context.before).filter(
    (path) =>
      names.test(path) &&
      !context.change.files.some((file) => file.path === path) &&
      changedImportsOf(context, path).length > 0,
  );
  return [...continued, ...[...deleted, ...importing].map((path) => ({ path, oldPath: path }))].flatMap(
    ({ path, oldPath }) => {
      const [before, after] = [readSettings(context.before, oldPath), readSettings(context.after, path)];
      if (before !== undefined && after !== undefined) return { path, oldPath, before, after };
      context.skip({
        rule,
        path,
        reason: 'One version of the file does not parse, so the two were not compared.',
      });
      return [];
    },
  );
}

/** Another tool, or another format of its settings, has other defaults, and another folder has other files. */
export function isSameTool({ path, oldPath }: SettingsVersions): boolean {
  return directoryOf(path) === directoryOf(oldPath) && posix.parse(path).name === posix.parse(oldPath).name;
}

export function findingFor(
  context: RuleContext,
  settingsPath: string,
  { isCertain, near, ...loss }: Loss,
): MessageFinding {
  const edited = context.authored.filter((file) => file.path === settingsPath).map((file) => file.path);
  const places = [...edited, ...changedImportsOf(context, settingsPath)];
  const holds = (file: string): boolean => !!context.after.text(file)?.includes(near.at(-1) ?? '');
  const path = places.find(holds) ?? places[0] ?? settingsPath;
  return {
    path,
    line: lineOf(context.after.text(path), ...near),
    ...loss,
    form: [messageKey(loss.message), loss.before, loss.after].join(),
    legacyForm: (error) => [error, loss.before, loss.after].join(),
    severity: isCertain ? 'reject' : 'warn',
  };
}
