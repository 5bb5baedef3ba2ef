// What a shell command means to do, where the person should be asked before it runs.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type * as ShellQuote from 'shell-quote';
import { LOST_VALUES_RULE } from '../../engine/agent-runs/lost-values.js';
import type { OpenCall } from '../../engine/agent-runs/state.js';
import { findApprovable } from '../../engine/approvals/find.js';
import { needsPerson } from '../../engine/rule-set.js';
import { ArgumentError } from '../../support/errors.js';
import { lazyLibrary } from '../../support/lazy.js';
import { objectIn } from '../../support/record.js';
import type { Violation } from '../../verdict/violation.js';
import type { HookContext } from './context.js';
import { foldersFrom } from './install.js';

const shellQuote = lazyLibrary<typeof ShellQuote>('shell-quote');

const PREWRITE = /(^|\/)prewrite(\.cmd)?$|node_modules\/prewrite\/dist\/bin\.js$/;
const RUNNER = /^(node|npx|npm|pnpm|yarn|bunx?|exec|run|--?[\w-]*)$/;
const TEXT = { type: 'string' } as const;
/** The package managers' options that take a value. */
const OPTIONS = {
  filter: { ...TEXT, short: 'F' },
  dir: { ...TEXT, short: 'C' },
  prefix: TEXT,
  cwd: TEXT,
  registry: TEXT,
  tag: TEXT,
  omit: TEXT,
  include: TEXT,
  loglevel: TEXT,
  reporter: TEXT,
  cache: TEXT,
  global: { type: 'boolean', short: 'g' },
} as const;
const PACKAGE = /^((?:@[\w.-]+\/)?[a-z\d][\w.-]*)(?:@(.+))?$/i;
const HERE_DOCUMENT = /(<<-?\s*["']?(\w+)["']?.*)\n([^]*?)\n\s*\2$/gm;

interface SimpleCommand {
  readonly words: readonly string[];
  readonly cwd: string;
  /** The file that `>` empties for its output. */
  readonly output?: string;
}

function simpleCommands(script: string, start: string): SimpleCommand[] {
  const lists: string[][] = [[]];
  const outputs = new Map<number, string>();
  let redirection = '';
  // The text of a here-document is no command.
  const lines = script.replace(HERE_DOCUMENT, '$1').replaceAll('\\\n', ' ');
  for (const entry of entriesOf(lines.replaceAll('\n', ' ; '))) {
    const operator = typeof entry === 'object' && 'op' in entry ? entry.op : '';
    if (/[<>]/.test(operator)) {
      if (/^\d$/.test(lists.at(-1)?.at(-1) ?? '')) lists.at(-1)?.pop();
    } else if (typeof entry === 'object' && 'pattern' in entry) lists.at(-1)?.push(entry.pattern);
    else if (typeof entry !== 'string') lists.push([]);
    else if (!redirection) lists.at(-1)?.push(entry);
    else if (redirection === '>') outputs.set(lists.length - 1, entry);
    redirection = /[<>]/.test(operator) ? operator : '';
  }
  let cwd = start;
  return lists.map((list, index) => {
    const words = list.slice(
      Math.max(
        0,
        list.findIndex((word) => !/^(\w+=.*|env|time|corepack)$/.test(word)),
      ),
    );
    if (words[0] === 'cd') cwd = resolve(cwd, words[1] ?? '');
    return { words, cwd, output: outputs.get(index) };
  });
}

function entriesOf(script: string): ShellQuote.ParseEntry[] {
  try {
    return shellQuote().parse(script, (name) => `$${name}`);
  } catch {
    // What is not understood here is still judged by what it writes.
    return [];
  }
}

/** What a `prewrite approve` in the command would approve. With an unknown id, it will say so itself. */
export async function approvalAskedBy(
  script: string,
  { event, root, locate }: HookContext,
): Promise<OpenCall['approval']> {
  if (!/\bapprove\b/.test(script)) return undefined;
  const calls = simpleCommands(script, event.cwd).flatMap(({ words, cwd }) => {
    const at = words.findIndex((word) => !RUNNER.test(word));
    if (!PREWRITE.test(words[at] ?? '') || words[at + 1] !== 'approve') return [];
    const options = { reason: TEXT, base: TEXT, root: TEXT };
    const { values, positionals } = parseArgs({ args: words.slice(at + 2), options, strict: false });
    const { reason, base, root: folder = '.' } = values as Partial<Record<string, unknown>>;
    const isHere = locate(resolve(cwd, String(folder), 'package.json')) !== undefined;
    return isHere && typeof reason === 'string' && reason.trim() ? [{ ids: positionals, reason, base }] : [];
  });
  const ids = calls.flatMap((call) => call.ids);
  if (ids.length === 0) return undefined;
  try {
    const base = calls.map((call) => call.base).find((ref) => typeof ref === 'string');
    const reasons = new Set(calls.map(({ reason }) => reason.trim()));
    return { approves: await findApprovable(root, ids, base), reason: [...reasons].join(' ') };
  } catch (error) {
    if (error instanceof ArgumentError) return undefined;
    throw error;
  }
}

/** The packages that a package manager is told to add, as a manifest would list them. */
function packagesAddedBy({
  words: [program = '', ...args],
  cwd,
}: SimpleCommand): { folder: string; added: [string, string][] } | undefined {
  const manager = basename(program, '.cmd');
  if (!/^(npm|pnpm|yarn|bun)$/.test(manager)) return undefined;
  // To pnpm, `-w` is the workspace's root, and takes no value.
  const options = manager === 'npm' ? { ...OPTIONS, workspace: { ...TEXT, short: 'w' } } : OPTIONS;
  const { values, positionals } = parseArgs({ args, options, strict: false });
  const [verb = '', ...specs] = positionals.slice(positionals[0] === 'workspace' ? 2 : 0);
  if (!/^(add|i|install)$/.test(verb) || values.global || values['no-save'] || values['dry-run'])
    return undefined;
  const added = specs.flatMap((spec): [string, string][] => {
    const [, name, range = 'latest'] = PACKAGE.exec(spec) ?? [];
    return name === undefined || /\.(tgz|tar|gz)$/.test(name) ? [] : [[name, range]];
  });
  return { folder: resolve(cwd, String(values.dir ?? values.prefix ?? values.cwd ?? '.')), added };
}

/** The violations that the command would bring by the packages that it names. */
export async function dependenciesAddedBy(script: string, { event, run }: HookContext): Promise<Violation[]> {
  if (!/\b(npm|pnpm|yarn|bun)\b.*\s(add|i|install)\s/.test(script)) return [];
  const violations: Violation[] = [];
  for (const { folder, added } of simpleCommands(script, event.cwd).flatMap(
    (command) => packagesAddedBy(command) ?? [],
  )) {
    const path = foldersFrom(folder)
      .map((above) => join(above, 'package.json'))
      .find((file) => existsSync(file));
    if (path === undefined || added.length === 0) continue;
    const manifest = objectIn(readFileSync(path, 'utf8').trim());
    const dependencies = { ...objectIn(manifest.dependencies), ...Object.fromEntries(added) };
    const content = `${JSON.stringify({ ...manifest, dependencies }, null, 2)}\n`;
    const foreseen = await run.judgeWrite({
      kind: 'write',
      paths: [path],
      steps: [{ operation: 'write', path, content }],
    });
    violations.push(
      ...(foreseen?.verdict.violations ?? []).filter((found) => needsPerson(found) && 'dependency' in found),
    );
  }
  return violations;
}

/** The files that a command replaces whatever they hold, with their new text, where the script shows that. */
function overwritesBy(
  { words: [program = '', ...args], cwd, output }: SimpleCommand,
  script: string,
): [name: string, text: string][] {
  const names = args.filter((word) => !/^-[rfv]+$/.test(word));
  const copyOf = (name: string, source: string = ''): [string, string][] => {
    const file = resolve(cwd, source);
    return statSync(file, { throwIfNoEntry: false })?.isFile() ? [[name, readFileSync(file, 'utf8')]] : [];
  };
  if (program === 'rm') return names.map((name) => [name, '']);
  if (/^(cp|mv)$/.test(program)) return names.length === 2 ? copyOf(names[1] ?? '', names[0]) : [];
  if (output === undefined) return [];
  if (/^(echo|printf|:|)$/.test(program)) return [[output, args.join('\n').replaceAll('\\n', '\n')]];
  if (program !== 'cat' || args.length > 1) return [];
  const documents = [...script.matchAll(HERE_DOCUMENT)].map(([, , , text]) => text);
  if (args.length === 1) return copyOf(output, args[0]);
  return documents.length > 0 ? [[output, documents.join('\n')]] : [];
}

/** The values in git-ignored files that the command is sure to lose. A script that names a file twice may save it first. */
export async function valuesLostBy(
  script: string,
  { event, run, locate }: HookContext,
): Promise<Violation[]> {
  if (!/env|npmrc|vars/.test(script) || /\|\||\b(if|exit|pushd)\b|\(\s*cd\b/.test(script)) return [];
  const words = script.split(/[\s/'"<>;&|()]+/);
  const violations: Violation[] = [];
  for (const command of simpleCommands(script, event.cwd)) {
    for (const [name, content] of overwritesBy(command, script)) {
      const path = resolve(command.cwd, name);
      const isNamedOnce = words.filter((word) => word === basename(name)).length === 1;
      if (!isNamedOnce || !run.guardsValuesIn(locate(path))) continue;
      const foreseen = await run.judgeWrite({
        kind: 'write',
        paths: [path],
        steps: [{ operation: 'write', path, content }],
      });
      violations.push(
        ...(foreseen?.verdict.violations ?? []).filter(({ rule }) => rule === LOST_VALUES_RULE.name),
      );
    }
  }
  return violations;
}
