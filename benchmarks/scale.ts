import { PeerTools } from './peer-tools.js';
import { coldCheck } from './interfaces.js';
import { type EditKind, Edits } from './edits.js';
import { runScript, timingOf } from './measure.js';
import { type Files, generatedProject, materialise, type Project } from './projects.js';
import type { Results, Settings } from './results.js';
import type { SessionPlan, SessionReport } from './session.js';

const WARM_UP = 100;

/** Only the part that differs is sent, so that the plan itself takes no memory to speak of. */
function stepOf({ files }: Project, edit: Files): SessionPlan['steps'][number] {
  return Object.entries(edit).map(([target, text]) => {
    const old = files[target] ?? '';
    let [at, tail] = [0, 0];
    while (at < old.length && old[at] === text[at]) at++;
    while (at + tail < old.length && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    return { target, at, removed: old.length - at - tail, added: text.slice(at, text.length - tail) };
  });
}

function session(project: Project, seed: number, kinds: readonly EditKind[]): SessionReport {
  const edits = new Edits(project.files, seed);
  const plan: SessionPlan = {
    root: project.root,
    steps: kinds.map((kind) => stepOf(project, edits.next(kind))),
  };
  return runScript<SessionReport>('session.ts', plan);
}

const repeated = (kind: EditKind, count: number): EditKind[] => Array.from({ length: count }, () => kind);

export function scale({ seed, rounds }: Settings, results: Results): void {
  for (const [layout, target] of [
    ['packages', 3],
    ['one tsconfig', 12],
  ] as const) {
    const [small, large] = [1000, 10_000].map((count) => {
      const project = generatedProject(count, layout);
      const others = (['signature', 'import', 'new file'] as const).map((kind) =>
        repeated(kind, Math.ceil(rounds / 2)),
      );
      const kinds = [...repeated('body', WARM_UP + rounds), ...others.flat()];
      const { coldMilliseconds: cold, milliseconds, megabytes } = session(project, seed, kinds);
      project.remove();
      results.time(project.name, 'openGate and the first check', { median: cold, p90: cold }, megabytes[0]);
      const medians = [...new Set(kinds)].map((kind) => {
        const samples = milliseconds.filter((_, index) => index >= WARM_UP && kinds[index] === kind);
        return results.time(
          project.name,
          `gate.check, ${kind}`,
          timingOf(samples),
          megabytes[kinds.lastIndexOf(kind)],
        );
      });
      return { warm: medians[0] ?? NaN, cold, memory: megabytes[0] ?? NaN };
    });
    if (!small || !large) continue;
    results.compare({
      what: 'Warm body edit, 10,000 / 1,000 files',
      input: layout,
      ours: large.warm,
      theirs: small.warm,
      target,
    });
    results.compare({
      what: 'Cold time, 10,000 / 1,000 files',
      input: layout,
      ours: large.cold,
      theirs: small.cold,
      target: 12,
    });
    results.compare({
      what: 'Cold MB, 10,000 / 1,000 files',
      input: layout,
      ours: large.memory,
      theirs: small.memory,
      target: 12,
    });
  }
}

/** A cold `check` of a change that moves a folder of two-line modules, each of which imports another. */
export function movedFiles(results: Results): void {
  const [few, many] = [500, 2000].map((count) => {
    const modules = Array.from(
      { length: count },
      (_, index) =>
        [
          `src/a/m${index}.ts`,
          `${index > 0 ? `import { f${index >> 1} as next } from './m${index >> 1}.js'` : 'const next = Math.abs'};\nexport const f${index} = (n: number): number => next(n) + ${index};\n`,
        ] as const,
    );
    const compilerOptions = { strict: true, module: 'preserve', target: 'es2022', types: [] };
    const project = materialise(`${count} files`, {
      ...Object.fromEntries(modules),
      'tsconfig.json': JSON.stringify({ compilerOptions, include: ['src'] }),
    });
    const tools = new PeerTools(project);
    project.git('mv', 'src/a', 'src/b');
    const thrice = (what: string, measure: () => number): number =>
      results.time(project.name, what, timingOf([measure(), measure(), measure()]));
    const ours = thrice('cold check of a move', () => coldCheck(project));
    const theirs = thrice('cold tsc 7', () => tools.coldTsc().milliseconds);
    project.remove();
    return { input: project.name, ours, theirs };
  });
  if (!few || !many) return;
  results.compare({ ...many, what: 'Cold `check` of a move / cold `tsc` 7', target: 5 });
  results.compare({
    ...many,
    what: 'Cold `check` of a move / of a quarter as many',
    theirs: few.ours,
    target: 4,
  });
}
