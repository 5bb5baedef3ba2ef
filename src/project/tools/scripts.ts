import { ancestorsOf, absolutePath, directoryOf, joinPath, lookupFolders } from '../../files/paths.js';
import { statOf } from '../../files/file-stats.js';
import type { Tree } from '../../files/tree.js';
import { groupBy } from '../../support/collections.js';
import { lazyLibrary } from '../../support/lazy.js';
import { remember } from '../../support/memo.js';
import { objectIn } from '../../support/record.js';
import { packageAt } from '../workspaces.js';
import { ToolError } from './runner.js';

/** How a project's scripts start a tool, and which of their options decide its results. */
export interface ToolUse {
  readonly program: string;
  /** A word that the command must have, as `--test`. */
  readonly marker?: string;
  /** The script that most likely runs it. */
  readonly script: string;
  readonly optionsWithValue: RegExp;
  readonly switches?: RegExp;
}

export interface Invocation {
  readonly env: Readonly<Record<string, string>>;
  readonly options: readonly string[];
}

const shellQuote = lazyLibrary<{ parse(line: string, env: (name: string) => string): unknown[] }>(
  'shell-quote',
);
const ASSIGNMENT = /^([A-Z_][A-Z\d_]*)=([^$]*)$/;

function commandsIn(script: string): string[][] {
  const commands: string[][] = [[]];
  for (const entry of shellQuote().parse(script, (name) => `$${name}`)) {
    if (typeof entry === 'string') commands.at(-1)?.push(entry);
    else if (objectIn(entry).op !== 'glob') commands.push([]);
  }
  return commands;
}

function invocationIn(words: readonly string[], use: ToolUse): Invocation | undefined {
  const isProgram = (word: string): boolean => word.replace(/^.*\/|\.[cm]?js$/g, '') === use.program;
  // `tsx --test` is `node --import tsx --test`.
  const viaTsx = use.program === 'node' && words.includes('tsx') && !words.some(isProgram);
  const start = viaTsx ? words.indexOf('tsx') : words.findIndex(isProgram);
  if (start < 0 || (use.marker !== undefined && !words.includes(use.marker))) return undefined;
  const before = words.slice(0, start);
  const env = Object.fromEntries(
    before.flatMap((word) => (ASSIGNMENT.test(word) ? [ASSIGNMENT.exec(word)?.slice(1) ?? []] : [])),
  ) as Record<string, string>;
  const nodeOptions = before.filter((word) => word.startsWith('--experimental-'));
  if (nodeOptions.length > 0) env.NODE_OPTIONS = [env.NODE_OPTIONS ?? '', ...nodeOptions].join(' ').trim();
  const options = words.slice(start + 1).flatMap((word, index, rest) => {
    const [name = ''] = word.split('=', 1);
    if (use.optionsWithValue.test(name)) return name === word ? rest.slice(index, index + 2) : [word];
    return use.switches?.test(name) ? [word] : [];
  });
  return { env, options: viaTsx ? ['--import', 'tsx', ...options] : options };
}

/** How the scripts of the package in a folder start a tool. Undefined if none does. */
export function invocationAt(tree: Tree, folder: string, use: ToolUse): Invocation | undefined {
  const scripts = objectIn(packageAt(tree, folder)?.manifest.scripts);
  const likely = [use.script, `${use.script}:unit`, use.program];
  // The others are often for another suite, with settings of its own.
  const others = Object.keys(scripts).filter((name) => !/e2e|browser|integration|bench/.test(name));
  for (const script of [...likely, ...others].map((name) => scripts[name])) {
    const commands = typeof script === 'string' ? commandsIn(script) : [];
    const [found] = commands.flatMap((words) => invocationIn(words, use) ?? []);
    if (found) return found;
  }
  return undefined;
}

/**
 * Groups files by where a tool is run for them: the nearest folder with its settings, or with a script that starts it.
 * If only other folders have its settings, the project does not use it on a file, which is left out.
 */
export function byToolFolder(
  tree: Tree,
  paths: readonly string[],
  use: ToolUse,
  settings: readonly string[],
): Map<string, string[]> {
  const isHome = new Map(settings.map((path) => [directoryOf(path), true]));
  const folderOf = (path: string): string | undefined =>
    ancestorsOf(path).find((folder) =>
      remember(isHome, folder, () => invocationAt(tree, folder, use) !== undefined),
    ) ?? (settings.length === 0 ? '' : undefined);
  return new Map(
    [...groupBy(paths, folderOf)].flatMap(([folder, files]) =>
      folder === undefined ? [] : [[folder, files]],
    ),
  );
}

/** The absolute path of a program that the project has installed. One on the machine's PATH does not count. */
export function installedProgram(root: string, folder: string, name: string): string {
  const found = lookupFolders(root, joinPath(folder, 'package.json'))
    .map((above) => absolutePath(root, joinPath(above, 'node_modules/.bin', name)))
    .find((path) => statOf(path));
  if (found === undefined)
    throw new ToolError(
      `\`${name}\` is not installed: there is no node_modules/.bin/${name}. Install the project's dependencies.`,
    );
  return found;
}

/** The text of a package.json with some fields as another version has them. */
export function withFieldsOf(
  old: Tree,
  next: Tree,
  folder: string,
  fields: readonly string[],
): string | undefined {
  const [was, is] = [packageAt(old, folder)?.manifest, packageAt(next, folder)?.manifest];
  const differing =
    was && is ? fields.filter((field) => JSON.stringify(was[field]) !== JSON.stringify(is[field])) : [];
  if (differing.length === 0) return undefined;
  return JSON.stringify(
    { ...is, ...Object.fromEntries(differing.map((field) => [field, was?.[field]])) },
    null,
    2,
  );
}
