import { type Gate, openGate, type Verdict } from 'prewrite';
import { asMutations, EDIT_KINDS, type EditKind, Edits } from './edits.js';
import { milliseconds, timingOf } from './measure.js';
import type { PeerTools } from './peer-tools.js';
import type { Files, Project } from './projects.js';
import type { Results, Settings } from './results.js';

const WARM_UP = 10;

/** A verdict that could not decide, or that missed what the edit was, says nothing about speed. */
export function assertJudged(verdict: Verdict, kind: EditKind): void {
  const isWrong =
    verdict.violations.some(({ gate }) => gate === 'GATE_ERROR' || gate === 'MUTATION_INVALID') ||
    verdict.diff.bump === 'none';
  if (isWrong) throw new Error(`The ${kind} edit was not judged: ${verdict.error}`);
}

export async function timeCheck(gate: Gate, edit: Files, kind: EditKind): Promise<number> {
  const mutations = asMutations(edit);
  return milliseconds(async () => assertJudged(await gate.check(mutations), kind));
}

export async function timeChecks(gate: Gate, edits: readonly Files[], kind: EditKind): Promise<number[]> {
  const samples: number[] = [];
  for (const edit of edits) samples.push(await timeCheck(gate, edit, kind));
  return samples;
}

/** Runs a peer on an edit, from a build state that has seen the tree without it. */
export function onDisk(project: Project, edit: Files, tools: PeerTools, measure: () => number): number {
  tools.incrementalTsc();
  project.write(edit);
  const time = measure();
  project.write(Object.fromEntries(Object.keys(edit).map((path) => [path, project.files[path]])));
  return time;
}

export async function warmGate(
  project: Project,
  tools: PeerTools,
  { seed, rounds }: Settings,
  results: Results,
): Promise<void> {
  const { name: input, root } = project;
  const edits = new Edits(project.files, seed);
  const timed = new Map<EditKind, { edits: Files[]; median: number }>();
  const gate = await openGate({ root });
  for (const kind of EDIT_KINDS) {
    const count = kind === '50 files' ? Math.ceil(rounds / 4) : rounds;
    for (let round = 0; round < Math.min(WARM_UP, count); round++)
      await timeCheck(gate, edits.next(kind), kind);
    const drawn = Array.from({ length: count }, () => edits.next(kind));
    const samples = await timeChecks(gate, drawn, kind);
    timed.set(kind, {
      edits: drawn,
      median: results.time(input, `gate.check, ${kind}`, timingOf(samples)),
    });
  }
  await gate.close();

  const targets = [
    ['body', 'Warm `gate.check`, body edit / `tsc --incremental`', 0.25],
    ['hub signature', 'Warm `gate.check`, hub signature / `tsc --incremental`', 0.5],
  ] as const;
  for (const [kind, what, target] of targets) {
    const { edits: same = [], median: ours = NaN } = timed.get(kind) ?? {};
    const samples = same.map((edit) =>
      onDisk(project, edit, tools, () => tools.incrementalTsc().milliseconds),
    );
    results.compare({
      what,
      input,
      ours,
      theirs: results.time(input, `tsc --incremental, ${kind}`, timingOf(samples)),
      target,
    });
  }
}

/** What an agent has written before the edits that `lateInRun` times. */
const EARLIER: readonly EditKind[] = Array.from({ length: 24 }, (_, index) =>
  index % 6 === 0 ? 'signature' : 'body',
);

/** A step is judged together with all the steps before it, which must not make it slow. */
export async function lateInRun(
  project: Project,
  tools: PeerTools,
  { seed, rounds }: Settings,
  results: Results,
): Promise<void> {
  const { name: input, root } = project;
  const edits = new Edits(project.files, seed + 5);
  const written = new Set<string>();
  const inOtherFile = (kind: EditKind): Files => {
    const edit = edits.next(kind);
    return Object.keys(edit).some((path) => written.has(path)) ? inOtherFile(kind) : edit;
  };
  const gate = await openGate({ root });
  for (const kind of EARLIER) {
    const edit = inOtherFile(kind);
    const { status } = await gate.apply(asMutations(edit));
    if (status === 'ACCEPTED') for (const path of Object.keys(edit)) written.add(path);
  }
  const drawn = Array.from({ length: rounds }, () => inOtherFile('body'));
  const samples = await timeChecks(gate, drawn, 'body');
  await gate.close();
  const peers = drawn.map((edit) => onDisk(project, edit, tools, () => tools.incrementalTsc().milliseconds));
  project.write(Object.fromEntries([...written].map((path) => [path, project.files[path]])));
  results.compare({
    what: 'Body edit late in a run / `tsc --incremental`',
    input,
    ours: results.time(input, `gate.check, body, after ${written.size} edits`, timingOf(samples)),
    theirs: timingOf(peers).median,
    target: 0.25,
  });
}
