import { checkPair, checkTrees } from 'prewrite';
import { Project } from 'ts-morph';
import { casesIn } from '../test/support/cases.js';
import { API_PEERS } from './api-peers.js';
import { Edits } from './edits.js';
import { milliseconds, timingOf } from './measure.js';
import type { Files } from './projects.js';
import { sourceOf } from './releases.js';
import type { Results, Settings } from './results.js';

const ENTRY = 'src/index.ts';
const policy = { api: { entryPoints: [ENTRY] } };
const LONG_FILE_LINES = 5000;

let serial = 0;

/** No text is timed twice, so nothing is answered from a cache of parsed files. */
function unseen(tree: Files): Files {
  return Object.fromEntries(Object.entries(tree).map(([path, text]) => [path, `${text}// ${serial++}\n`]));
}

function pairs(): { before: Files; after: Files }[] {
  return casesIn('fixtures/signatures').filter(
    ({ before, after, blocks }) => blocks.consumer && ENTRY in before && ENTRY in after,
  );
}

/** The least that a fresh project must do before it could compare: parse both sides and type their exports. */
function inFreshProject(before: string, after: string): void {
  const project = new Project({
    useInMemoryFileSystem: true,
    compilerOptions: { strict: true, lib: ['lib.esnext.d.ts'] },
  });
  for (const file of [
    project.createSourceFile('before.ts', before),
    project.createSourceFile('after.ts', after),
  ]) {
    for (const [declaration] of file.getExportedDeclarations().values()) declaration?.getType().getText();
  }
}

async function timeEach<Input>(
  inputs: readonly Input[],
  prepare: (input: Input) => () => unknown,
): Promise<number[]> {
  const samples: number[] = [];
  for (const input of inputs) samples.push(await milliseconds(prepare(input)));
  return samples;
}

async function smallPairs({ rounds }: Settings, results: Results): Promise<void> {
  const small = pairs().filter(({ before, after }) => Object.keys({ ...before, ...after }).length === 1);
  const onTexts =
    (judge: (before: string, after: string) => unknown) =>
    ({ before, after }: (typeof small)[number]) => {
      const texts = [unseen(before)[ENTRY] ?? '', unseen(after)[ENTRY] ?? ''] as const;
      return () => judge(...texts);
    };
  const kept = onTexts((before, after) => checkPair({ path: ENTRY, before, after }));
  for (let round = 0; round < 4; round++) await timeEach(small, kept);
  const ours = results.time('small pairs', 'checkPair', timingOf(await timeEach(small, kept)));
  const fresh = (await timeEach(small.slice(0, rounds * 3), onTexts(inFreshProject))).slice(rounds);
  const theirs = results.time('small pairs', 'a fresh ts-morph project', timingOf(fresh));
  results.compare({
    what: 'Warm `checkPair` / a fresh ts-morph project',
    input: 'small pairs',
    ours,
    theirs,
    target: 0.1,
  });
}

async function longFile({ seed, rounds }: Settings, results: Results): Promise<void> {
  const distance = (text: string): number => Math.abs(text.split('\n').length - LONG_FILE_LINES);
  const [[path, before] = ['', '']] = Object.entries(sourceOf('zod')).sort(
    ([, a], [, b]) => distance(a) - distance(b),
  );
  const edits = new Edits({ [path]: before }, seed);
  for (const kind of ['body', 'break'] as const) {
    const samples = await timeEach(Array.from({ length: rounds * 2 }), () => {
      const after = edits.next(kind)[path] ?? '';
      return () => checkPair({ path, before, after });
    });
    results.time(
      `zod ${path}, ${before.split('\n').length} lines`,
      `checkPair, ${kind}`,
      timingOf(samples.slice(rounds)),
    );
  }
}

async function trees({ rounds }: Settings, results: Results): Promise<void> {
  const all = pairs();
  const timeWith = async (
    name: string,
    inputs: typeof all,
    judge: (before: Files, after: Files) => unknown,
  ): Promise<number> => {
    const prepare = ({ before, after }: (typeof all)[number]) => {
      const sides = [unseen(before), unseen(after)] as const;
      return () => judge(...sides);
    };
    await timeEach(inputs, prepare);
    return results.time('signature fixtures', name, timingOf(await timeEach(inputs, prepare)));
  };
  const ours = await timeWith('checkTrees', all, (before, after) => checkTrees({ before, after, policy }));
  const medians: number[] = [];
  for (const [name, isBreaking] of Object.entries(API_PEERS)) {
    const isSlow = /^@(microsoft|grafana)/.test(name);
    medians.push(await timeWith(name, isSlow ? all.slice(0, rounds / 2) : all, isBreaking));
  }
  const tools = Object.keys(API_PEERS).flatMap((name, index) =>
    name.startsWith('@') ? (medians[index] ?? []) : [],
  );
  results.compare({
    what: '`checkTrees` / the fastest API-diff tool, with its emit',
    input: 'signature fixtures',
    ours,
    theirs: Math.min(...tools),
    target: 0.5,
  });
}

export async function pureFunctions(settings: Settings, results: Results): Promise<void> {
  await smallPairs(settings, results);
  await longFile(settings, results);
  await trees(settings, results);
}
