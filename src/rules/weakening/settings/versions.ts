import { posix } from 'node:path';
import { directoryOf } from '../../../files/paths.js';
import type { MessageFinding } from '../../../verdict/finding.js';
import { type Message, messageKey } from '../../../verdict/message.js';
import type { RuleContext } from '../../context.js';
import { lineOf, readSettings } from './documents.js';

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

/** The changed files of one kind. A file that takes the place of another in its folder continues it. */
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
  return [...continued, ...[...deleted].map((path) => ({ path, oldPath: path }))].flatMap(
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
  path: string,
  { isCertain, near, ...loss }: Loss,
): MessageFinding {
  return {
    path,
    line: lineOf(context.after.text(path), ...near),
    ...loss,
    form: [messageKey(loss.message), loss.before, loss.after].join(),
    legacyForm: (error) => [error, loss.before, loss.after].join(),
    severity: isCertain ? 'reject' : 'warn',
  };
}
