import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { checkTrees } from 'prewrite';
import { Inventor } from './apis.js';
import { consumersOf } from './consumers.js';
import { Dice } from './dice.js';
import { edit } from './edits.js';
import { filesOf } from './files.js';
import type { Api } from './model.js';

const TSC = fileURLToPath(new URL('../../../node_modules/.bin/tsc', import.meta.url));
const OPTIONS = {
  strict: true,
  noEmit: true,
  target: 'es2022',
  lib: ['es2022'],
  module: 'preserve',
  types: [],
  skipLibCheck: true,
};
const PROJECT = {
  'tsconfig.json': JSON.stringify({ compilerOptions: OPTIONS }),
  'canary.ts': 'export const wrong: string = 1;',
};

/** Not protected: a test for a case that is gone, a parameter with no contextual type, a property over a new accessor. */
const EXCUSED = /^TS(2367|7006|2610):|on type 'never'/;

type Files = Record<string, string>;

export interface Generated {
  seed: number;
  isRefactor: boolean;
  before: Files;
  after: Files;
  consumers: string[];
}

export interface Outcome extends Generated {
  /** `invalid`: the API itself does not compile on one side, so the case says nothing. */
  truth: 'invalid' | 'refactor' | 'broke a consumer' | 'broke no consumer';
  /** How many consumers compiled before the change. */
  compiled: number;
  /** The first that stopped compiling, with its error. */
  broken?: string;
  isMajor: boolean;
  findings: string[];
}

export function generate(seed: number): Generated {
  const dice = new Dice(`api ${seed}`);
  const api: Api = { id: seed, declarations: [] };
  const inventor = new Inventor(dice, api);
  inventor.fill();
  const original = structuredClone(api);
  const isRefactor = dice.oneIn(4);
  if (!isRefactor) dice.several(1, dice.oneIn(5) ? 2 : 1, () => edit(api, { dice, inventor }));
  return {
    seed,
    isRefactor,
    before: filesOf(original, new Dice(`style ${seed}`)),
    after: filesOf(api, new Dice(`${isRefactor || dice.oneIn(3) ? 'restyle' : 'style'} ${seed}`)),
    consumers: consumersOf(original, dice),
  };
}

function treeOf(cases: Generated[], filesIn: (one: Generated) => Files): Files {
  return Object.fromEntries(
    cases.flatMap((one) => Object.entries(filesIn(one)).map(([path, text]) => [`${one.seed}/${path}`, text])),
  );
}

interface CompileError {
  isInConsumer: boolean;
  line: number;
  message: string;
}

/** The errors of each case, from one run of the native compiler, which prewrite's comparison does not use. */
function compile(cases: Generated[], side: 'before' | 'after'): Map<number, CompileError[]> {
  const root = mkdtempSync(join(tmpdir(), 'prewrite-generated-'));
  try {
    const tree = treeOf(cases, (one) => ({ ...one[side], 'consumer.ts': one.consumers.join('\n') }));
    for (const [path, text] of Object.entries({ ...tree, ...PROJECT })) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
    const { stdout, stderr, error } = spawnSync(TSC, ['--pretty', 'false', '--singleThreaded'], {
      cwd: root,
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });
    if (error || stderr) throw error ?? new Error(stderr);
    // After a syntax error anywhere, the compiler checks no types.
    if (!stdout.includes('canary.ts')) throw new Error(`The types were not checked:\n${stdout}`);
    const errors = new Map(cases.map(({ seed }) => [seed, [] as CompileError[]]));
    for (const [, seed, file, line, message = ''] of stdout.matchAll(
      /^(\d+)\/(\w+)\.ts\((\d+),\d+\): error (.*)/gm,
    ))
      errors.get(Number(seed))?.push({ isInConsumer: file === 'consumer', line: Number(line), message });
    return errors;
  } finally {
    rmSync(root, { recursive: true });
  }
}

function truthOf({ consumers, isRefactor }: Generated, before: CompileError[], after: CompileError[]) {
  const isInvalid = [...before, ...after].some(({ isInConsumer }) => !isInConsumer);
  const failedBefore = new Set(before.map(({ line }) => line));
  const excused = after.filter(({ message }) => EXCUSED.test(message)).map(({ line }) => line);
  const error = after.find(({ line }) => !failedBefore.has(line) && !excused.includes(line));
  const unbroken = isRefactor ? 'refactor' : 'broke no consumer';
  const truth = error ? 'broke a consumer' : unbroken;
  return {
    truth: isInvalid ? 'invalid' : truth,
    compiled: consumers.length - 1 - failedBefore.size,
    broken: error && `${consumers[error.line - 1]}\n${error.message}`,
  } as const;
}

/** Judges some seeds together: each case is a folder, and an entry point of one project. */
export function trial(seeds: number[]): Outcome[] {
  const cases = seeds.map(generate);
  const [before, after] = [compile(cases, 'before'), compile(cases, 'after')];
  const known = cases.map((one) => ({
    ...one,
    ...truthOf(one, before.get(one.seed) ?? [], after.get(one.seed) ?? []),
  }));
  const valid = known.filter(({ truth }) => truth !== 'invalid');
  const { diff, violations, warnings } = checkTrees({
    before: treeOf(valid, (one) => one.before),
    after: treeOf(valid, (one) => one.after),
    policy: { api: { entryPoints: ['*/index.ts'] } },
  });
  const failure = violations.find(({ gate }) => gate === 'GATE_ERROR');
  if (failure) throw new Error(`Seeds ${seeds[0]} to ${seeds.at(-1)}: ${failure.error}`);
  return known.map((one) => {
    const isOwn = ({ path }: { path: string }) => path.startsWith(`${one.seed}/`);
    return {
      ...one,
      isMajor: diff.exports.some((change) => isOwn(change) && change.breaking),
      findings: [...violations, ...warnings]
        .filter(isOwn)
        .filter(({ gate }) => gate === 'SIGNATURE_CHANGED')
        .map(({ error }) => error),
    };
  });
}

export function disagrees({ truth, isMajor }: Outcome): boolean {
  return truth === (isMajor ? 'refactor' : 'broke a consumer');
}

export function show({ seed, truth, before, after, broken, findings }: Outcome): string {
  const blocks = (side: string, files: Files) =>
    Object.entries(files).map(([path, text]) => `\`\`\`ts ${side} ${path}\n${text}\`\`\``);
  return [
    `## Seed ${seed}: ${truth}`,
    ...blocks('before', before),
    ...blocks('after', after),
    broken ?? '',
    ...findings,
  ].join('\n\n');
}
