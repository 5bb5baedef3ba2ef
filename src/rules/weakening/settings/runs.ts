import { matchesGlobs } from '../../../support/globs.js';
import { settingAt, settingsEntriesOf } from './documents.js';
import { commandsIn, type Failure, worse } from './shell.js';

export type CommandKind = 'test' | 'lint' | 'types' | 'format' | 'coverage' | 'check' | 'other';

/** A program that a script or a workflow runs in the end. */
export interface CheckCommand {
  /** `other` is a command that is not known here, and might do anything. */
  readonly kind: CommandKind;
  readonly tool: string;
  readonly args: readonly string[];
  readonly failure: Failure;
  /** The script that spells it out, if it was reached through one. */
  readonly script?: string;
}

export type Scripts = ReadonlyMap<string, string>;

const TOOLS: readonly [CommandKind, RegExp][] = [
  [
    'test',
    /^(vitest|jest|_?mocha|ava|tap|uvu|jasmine|karma|playwright test|cypress run|(bun|deno|ng|react-scripts) test|(node|tsx) --test)$/,
  ],
  [
    'lint',
    /^(eslint|oxlint|biome|tslint|xo|standard|stylelint|(deno|next|ng) lint|(lint|nano)-staged|knip|publint|attw|depcruise|prewrite check)$/,
  ],
  ['types', /^(tsc|tsgo|vue-tsc|svelte-check|tsd|tstyche|deno check)$/],
  ['format', /^(prettier|oxfmt|dprint)$/],
  ['coverage', /^(c8|nyc)$/],
];
const SCRIPT_KINDS: readonly [CommandKind, RegExp][] = [
  ['types', /type-?check|check[:-]types|(^|:)(types|tsc)$/],
  ['lint', /^(es)?lint\b|[:-](es)?lint$/],
  ['coverage', /coverage/],
  ['test', /^(tests?|e2e|unit)\b|[:-]tests?$/],
  ['check', /^(check|verify|validate|ci)\b|[:-]check$/],
];
/** A script for a person at a terminal guards nothing. */
const INTERACTIVE = /watch|fix|write|update|debug|\bdev\b|\bui\b|open|report/;
const HARMLESS =
  /^(echo|printf|true|:|exit|cd|set|export|rm|rimraf|mkdir|cp|mv|cat|ls|sleep|tee|fi|done)$|^(npm|pnpm|yarn|bun) (ci|install|i)$/;
const LAUNCHER =
  /^(\w+=.*|npx|bunx|pnpx|cross-env|env|time|xvfb-run|if|then|else|do|!|--|-y|--yes|--no-install)$/;
const MANAGER = /^(npm|pnpm|yarn|bun)$/;
const SEQUENCER = /^(run-s|run-p|npm-run-all2?|concurrently)$/;

export function isKnownTool(tool: string): boolean {
  return TOOLS.some(([, names]) => names.test(tool));
}

export function isInteractive(name: string): boolean {
  return INTERACTIVE.test(name);
}

export function kindOfScript(name: string): CommandKind {
  return isInteractive(name) ? 'other' : (SCRIPT_KINDS.find(([, names]) => names.test(name))?.[0] ?? 'other');
}

function toolOf(words: readonly string[]): Pick<CheckCommand, 'kind' | 'tool' | 'args'> | undefined {
  if (words[0] === 'node' && /\/tsc(\.js)?$/.test(words[1] ?? ''))
    return { kind: 'types', tool: 'tsc', args: words.slice(2) };
  const program = (words[0] ?? '').replace(/^.*\/|@[\w.^~]+$/g, '');
  const second = words.includes('--test') ? '--test' : words[1];
  for (const [tool, args] of [
    [`${program} ${second}`, words.slice(1).filter((word) => word !== second)],
    [program, words.slice(1)],
  ] as const) {
    const kind = TOOLS.find(([, names]) => names.test(tool))?.[0];
    if (kind) return { kind, tool, args };
  }
  return undefined;
}

/** Each script is opened once, which ends circles and keeps the work in step with the manifest. */
function runsOfScript(
  name: string,
  args: readonly string[],
  scripts: Scripts,
  entered: Set<string>,
): CheckCommand[] {
  if (!scripts.has(name) || entered.has(name))
    return [{ kind: kindOfScript(name), tool: name, args, failure: 'counts' }];
  entered.add(name);
  return [`pre${name}`, name, `post${name}`].flatMap((step) => {
    const runs = runsIn(scripts.get(step) ?? '', scripts, false, entered).map((run) => ({
      script: step,
      ...run,
    }));
    const known = runs.some(({ kind }) => kind !== 'other');
    return runs.map((run, index) => ({
      ...run,
      // What a script named `test` runs is a test, whatever its name.
      kind: known ? run.kind : kindOfScript(name),
      args: step === name && index === runs.length - 1 ? [...run.args, ...args] : run.args,
    }));
  });
}

function runsOfManager(
  [, ...words]: readonly string[],
  scripts: Scripts,
  entered: Set<string>,
): CheckCommand[] {
  const start = words.findIndex(
    (word, index) =>
      !/^(-|(run|run-script|exec|dlx|x)$)/.test(word) &&
      !/^(--filter|-F|-C|--dir|--prefix|--cwd|--workspace)$/.test(words[index - 1] ?? ''),
  );
  const [name = '', ...args] = words.slice(start);
  const isElsewhere = words.some((word) =>
    /^(--filter|-F$|-C$|--dir|--prefix|--cwd|--workspace|-r$|--recursive)/.test(word),
  );
  if (!scripts.has(name) && toolOf([name, ...args])) return runsOfCommand([name, ...args], scripts, entered);
  return runsOfScript(
    name === 't' ? 'test' : name,
    args.filter((word) => word !== '--'),
    isElsewhere ? new Map() : scripts,
    entered,
  );
}

function runsOfCommand(all: readonly string[], scripts: Scripts, entered: Set<string>): CheckCommand[] {
  const words = all.slice(
    Math.max(
      0,
      all.findIndex((word) => !LAUNCHER.test(word)),
    ),
  );
  const [program = '', ...args] = words;
  if (HARMLESS.test(program) || HARMLESS.test(`${program} ${args[0]}`) || LAUNCHER.test(program)) return [];
  const known = toolOf(words);
  if (known?.kind === 'coverage') {
    const inner = args.findIndex((word, index) => MANAGER.test(word) || toolOf(args.slice(index)));
    const own = { ...known, args: inner < 0 ? args : args.slice(0, inner), failure: 'counts' } as const;
    return [own, ...(inner < 0 ? [] : runsOfCommand(args.slice(inner), scripts, entered))];
  }
  if (known) return [{ ...known, failure: 'counts' }];
  if (MANAGER.test(program) || (program === 'node' && args[0] === '--run'))
    return runsOfManager(words, scripts, entered);
  if (!SEQUENCER.test(program)) {
    const named = program.endsWith('.sh') ? program : undefined;
    const task = /^(make|just|(ba)?sh)$/.test(program) ? args[0] : named;
    const kind = task === undefined ? 'other' : kindOfScript(task.replace(/^.*\/|\.sh$/g, ''));
    return [{ kind, tool: program, args, failure: 'counts' }];
  }
  return args
    .filter((word) => !word.startsWith('-'))
    .flatMap((word) => {
      const names = [...scripts.keys()].filter((name) =>
        matchesGlobs(name, [word.replace(/^(p?npm|yarn):/, '')]),
      );
      return names.length > 0
        ? names.flatMap((name) => runsOfScript(name, [], scripts, entered))
        : runsIn(word, scripts, false, entered);
    });
}

/** What a script runs, through the package's other scripts. */
export function runsIn(
  script: string,
  scripts: Scripts,
  stopsOnError: boolean,
  entered: Set<string> = new Set(),
): CheckCommand[] {
  return commandsIn(script, stopsOnError).flatMap(({ words, failure }) =>
    runsOfCommand(words, scripts, entered).map((run) => ({
      ...run,
      failure: worse(failure, run.failure),
    })),
  );
}

export function runsOfNamed(name: string, scripts: Scripts): CheckCommand[] {
  return scripts.has(name) ? runsOfScript(name, [], scripts, new Set()) : [];
}

export function commandTextOf({ tool, args }: CheckCommand): string {
  return [tool, ...args].join(' ');
}

export function scriptsOf(manifest: unknown): Scripts {
  return new Map(
    settingsEntriesOf(settingAt(manifest, 'scripts')).filter(
      (entry): entry is [string, string] => typeof entry[1] === 'string',
    ),
  );
}
