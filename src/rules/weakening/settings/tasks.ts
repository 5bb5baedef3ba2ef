import { posix } from 'node:path';
import type { Codebase } from '../../../project/codebase.js';
import { distinctBy } from '../../../support/collections.js';
import type { MessageFinding } from '../../../verdict/finding.js';
import { messageKey } from '../../../verdict/message.js';
import type { RuleContext } from '../../context.js';
import { readSettings, settingAt, settingsEntriesOf, textsOf } from './documents.js';
import { compareRuns, wentWithItsFiles } from './lost-runs.js';
import { MESSAGES } from './messages.js';
import {
  type CheckCommand,
  commandTextOf,
  isInteractive,
  kindOfScript,
  runsIn,
  type Scripts,
  scriptsOf,
} from './runs.js';
import { worse } from './shell.js';
import { findingFor } from './versions.js';

/** Commands that run under a name: a target of a Makefile, a git hook, or a whole shell script. */
interface Task {
  readonly name: string;
  readonly script: string;
  readonly isOff?: boolean;
  /** Left out, the first command that fails ends the task. */
  readonly goesOn?: boolean;
}

interface TaskRun extends CheckCommand {
  readonly path: string;
  readonly task: string;
}

const RECIPES = /(^|\/)(GNUmakefile|Makefile|\.?justfile)$|\.mk$/i;
const HOOK_SCRIPT = /(^|\/)\.(husky|githooks)\/[a-z-]+$/;
const HOOK_SETTINGS =
  /(^|\/)(\.?lefthook\.ya?ml|\.pre-commit-config\.yaml|\.lintstagedrc(\.\w+)?|lint-staged\.config\.\w+|\.?simple-git-hooks\.\w+|package\.json)$/;
const DEEPEST = 8;

/** Each line of a recipe runs by itself, and `-` before it ignores its failure. */
function recipesIn(text: string): Task[] {
  let name = '';
  return text
    .replaceAll('\\\n', ' ')
    .split('\n')
    .flatMap((line): Task | Task[] => {
      const [, target, needs = ''] = /^([\w./-]+)[^:=#]*:(?!=)([^#=]*)/.exec(line) ?? [];
      name = target ?? name;
      if (name.startsWith('.')) return [];
      if (target)
        return needs
          .split(/\s+/)
          .filter(Boolean)
          .map((need) => ({ name, script: `make ${need}` }));
      const [, prefix = '', script] = /^\s+([@+-]*)(.+)/.exec(line) ?? [];
      const isOff = prefix.includes('-') || /^\.IGNORE:\s*$/m.test(text);
      return script ? { name, script: script.replaceAll('$(MAKE)', 'make'), isOff, goesOn: true } : [];
    });
}

/** The jobs of lefthook and pre-commit, at any depth. */
function jobsIn(block: unknown, name: string, isOff: boolean = false, depth: number = 0): Task[] {
  if (depth > DEEPEST) return [];
  if (Array.isArray(block)) return block.flatMap((item) => jobsIn(item, name, isOff, depth + 1));
  const isSkipped =
    isOff || settingAt(block, 'skip') === true || textsOf(settingAt(block, 'stages')).join() === 'manual';
  const [own = name] = textsOf(settingAt(block, 'name') ?? settingAt(block, 'id'));
  return [
    ...textsOf(settingAt(block, 'run') ?? settingAt(block, 'entry')).map((script) => ({
      name: own,
      script,
      isOff: isSkipped,
    })),
    ...settingsEntriesOf(block).flatMap(([key, inner]) => jobsIn(inner, key, isSkipped, depth + 1)),
  ];
}

function tasksIn(codebase: Codebase, path: string): Task[] {
  const text = codebase.text(path);
  if (text === undefined) return [];
  if (RECIPES.test(path)) return recipesIn(text);
  const name = posix.basename(path);
  if (!HOOK_SETTINGS.test(path))
    return [{ name, script: text, goesOn: !/\.husky\//.test(path) && !/^#!.* -\w*e/.test(text) }];
  const settings = readSettings(codebase, path);
  if (/lefthook|pre-commit/.test(name)) return jobsIn(settings, name);
  const tables =
    name === 'package.json'
      ? ['lint-staged', 'nano-staged', 'simple-git-hooks'].map((key) => settingAt(settings, key))
      : [settings];
  return tables
    .flatMap(settingsEntriesOf)
    .flatMap(([key, scripts]) => textsOf(scripts).map((script) => ({ name: key, script })));
}

function runsOf(codebase: Codebase, path: string, scripts: Scripts): TaskRun[] {
  return tasksIn(codebase, path)
    .filter(({ name }) => !isInteractive(name))
    .flatMap(({ name, script, isOff, goesOn }) =>
      runsIn(script, scripts, !goesOn).map((run) => ({
        ...run,
        failure: worse(run.failure, isOff ? 'ignored' : 'counts'),
        path,
        task: name,
      })),
    )
    .filter(({ kind, args }) => kind !== 'format' || args.includes('--check'));
}

/** What Makefiles, shell scripts and git hooks check less. A command may move between any of them. */
export function weakenedTasks(context: RuleContext): MessageFinding[] {
  const files = context.authored.filter(({ path }) =>
    [RECIPES, HOOK_SCRIPT, HOOK_SETTINGS, /\.(ba)?sh$/].some((names) => names.test(path)),
  );
  if (files.length === 0) return [];
  const [old, next] = [context.before, context.after].map((side) =>
    scriptsOf(readSettings(side, 'package.json')),
  );
  // The same scripts serve both sides: what changed in them is reported there.
  const scripts = new Map([...(old ?? []), ...(next ?? [])]);
  const [before = [], after = []] = [context.before, context.after].map((side) =>
    files.flatMap(({ path }) => runsOf(side, path, scripts)),
  );
  const isHook = (path: string): boolean => HOOK_SCRIPT.test(path) || HOOK_SETTINGS.test(path);
  const findings = compareRuns(
    before,
    after,
    ({ path, task }) => `${path} ${task}`,
    () => context.after.tree.paths(),
  )
    .losses.filter(
      ({ old: run, next: successor }) =>
        successor ??
        ((isHook(run.path) || context.after.tree.isFile(run.path)) && !wentWithItsFiles(context, '', run)),
    )
    .map(({ old: run, next: successor, what, isCertain }) => {
      const { path, task } = successor ?? run;
      // A hook that goes may leave its work to CI, and a task with another name may be there for something else.
      const guards = isHook(path)
        ? successor !== undefined
        : kindOfScript(task.replace(/\.(ba)?sh$/, '')) !== 'other' &&
          after.some((other) => other.task === task);
      return findingFor(context, path, {
        message: MESSAGES.taskWeakened({ name: task, change: what }),
        isCertain: isCertain && guards,
        near: [task, (successor ?? run).tool],
        before: commandTextOf(run),
        unfinished: !successor,
      });
    });
  return distinctBy(findings, ({ path, message }) => `${path} ${messageKey(message)}`);
}
