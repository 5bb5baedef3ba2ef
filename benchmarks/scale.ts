import { fileURLToPath } from 'node:url';
import { type EditKind, Edits } from './edits.js';
import { run, timingOf } from './measure.js';
import { type Files, generatedProject, type Project } from './projects.js';
import type { Results, Settings } from './results.js';
import type { SessionPlan, SessionReport } from './session.js';

const HERE = fileURLToPath(new URL('.', import.meta.url));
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
  const { status, output } = run(
    [process.execPath, '--import', 'tsx', 'session.ts'],
    HERE,
    JSON.stringify(plan),
  );
  if (status !== 0) throw new Error(output);
  return JSON.parse(output) as SessionReport;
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

/** Out of every twenty checks. */
const MIX: readonly EditKind[] = [
  ...repeated('body', 12),
  ...repeated('signature', 2),
  ...repeated('import', 2),
  'break',
  'new file',
  'config',
  'config',
];

export function memory(project: Project, { seed }: Settings, checks: number, results: Results): void {
  const kinds = Array.from({ length: checks }, (_, index) => MIX[(index * 7) % MIX.length] ?? 'body');
  const { milliseconds, megabytes } = session(project, seed, kinds);
  // Memory saws up and down between collections, so each figure is the median of the forty checks before it.
  const around = (count: number): number => timingOf(megabytes.slice(count - 40, count)).median;
  results.time(project.name, `${checks} mixed checks`, timingOf(milliseconds), around(checks));
  const ends = kinds.map((_, index) => index + 1).slice(WARM_UP - 1);
  const [fullest = checks] = ends.toSorted((a, b) => around(b) - around(a));
  const spell = timingOf(milliseconds.slice(fullest - 40, fullest));
  results.time(project.name, 'the forty of them with most memory', spell, around(fullest));
  results.compare({
    what: `MB after ${checks} mixed checks / after 100`,
    input: project.name,
    ours: around(checks),
    theirs: around(100),
    target: 1.25,
  });
  if (project.name === 'effect')
    results.compare({
      what: `MB after ${checks} mixed checks / 1 GB`,
      input: project.name,
      ours: around(checks),
      theirs: 1024,
      target: 1,
    });
}
