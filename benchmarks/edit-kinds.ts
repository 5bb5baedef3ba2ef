import { type Gate, openGate, type Verdict } from 'prewrite';
import { asMutations, EDIT_KINDS, type EditKind, Edits } from './edits.js';
import { milliseconds, timingOf } from './measure.js';
import type { PeerTools } from './peer-tools.js';
import type { Files, Project } from './projects.js';
import type { Results, Settings } from './results.js';

const WARM_UP = 10;

/** A verdict that could not decide, or that missed what the edit was, says nothing about speed. */
function assertJudged(verdict: Verdict, kind: EditKind): void {
  const isWrong =
    verdict.violations.some(({ gate }) => gate === 'GATE_ERROR' || gate === 'MUTATION_INVALID') ||
    verdict.diff.bump === 'none';
  if (isWrong) throw new Error(`The ${kind} edit was not judged: ${verdict.error}`);
}

async function timeCheck(gate: Gate, edit: Files, kind: EditKind): Promise<number> {
  const mutations = asMutations(edit);
  return milliseconds(async () => assertJudged(await gate.check(mutations), kind));
}

export async function timeChecks(gate: Gate, edits: readonly Files[], kind: EditKind): Promise<number[]> {
  const samples: number[] = [];
  for (const edit of edits) samples.push(await timeCheck(gate, edit, kind));
  return samples;
}

/** Runs a peer on an edit, from a build state that has seen the tree without it. */
function onDisk(project: Project, edit: Files, tools: PeerTools, measure: () => number): number {
  tools.incrementalTsc();
  project.write(edit);
  const time = measure();
  project.write(Object.fromEntries(Object.keys(edit).map((path) => [path, project.files[path]])));
  return time;
}

/** Seeded edits of each kind, which show where a change in speed comes from. */
export async function editKinds(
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
