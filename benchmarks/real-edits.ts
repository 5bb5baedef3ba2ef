import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { type Mutation, openGate, type Verdict } from 'prewrite';
import type { History, Step } from './histories.js';
import { milliseconds, run, timingOf } from './measure.js';
import type { PeerTools } from './peer-tools.js';
import { BIN, installedHook } from './processes.js';
import type { Results } from './results.js';

/** What a host and its model take between the start of a run and its first edit. */
const FIRST_EDIT_AFTER_MS = 3000;
const COLD_CHECKS = 3;

/** Goes through a history's runs, and puts the project back. `time` is called before each step is on disk. */
async function replay(
  { project, runs }: History,
  time: (step: Step) => Promise<number> | number,
  startRun: (index: number) => unknown = () => undefined,
): Promise<number[]> {
  const start = project.git('rev-parse', 'HEAD').trim();
  const samples: number[] = [];
  for (const [index, steps] of runs.entries()) {
    await startRun(index);
    for (const [path, text] of steps) {
      if (text !== undefined || existsSync(join(project.root, path))) samples.push(await time([path, text]));
      project.write({ [path]: text });
    }
    project.git('add', '-A');
    project.git('commit', '--allow-empty', '--no-verify', '-qm', 'Run');
  }
  project.git('reset', '--hard', '-q', start);
  return samples;
}

function mutationOf([target, content]: Step): Mutation {
  return content === undefined
    ? { operation: 'delete_file', target }
    : { operation: 'write_file', target, content };
}

function assertDecided({ violations }: Verdict): void {
  const failure = violations.find(({ gate }) => gate === 'GATE_ERROR' || gate === 'MUTATION_INVALID');
  if (failure) throw new Error(failure.error);
}

export async function throughGate(history: History): Promise<number[]> {
  const gate = await openGate({ root: history.project.root });
  const samples = await replay(
    history,
    (step) => milliseconds(async () => assertDecided(await gate.check(mutationOf(step), { partial: true }))),
    (index) => (index === 0 ? pause(FIRST_EDIT_AFTER_MS) : gate.rebase()),
  );
  await gate.close();
  return samples;
}

async function throughHook(history: History): Promise<number[]> {
  const { project } = history;
  const { send, remove } = installedHook(project);
  let [session, calls] = ['', 0];
  const samples = await replay(
    history,
    ([path, content]) => {
      const call = {
        session_id: session,
        tool_use_id: `call${calls++}`,
        ...(content === undefined
          ? { tool_name: 'Bash', tool_input: { command: `rm ${path}` } }
          : { tool_name: 'Write', tool_input: { file_path: join(project.root, path), content } }),
      };
      const { milliseconds: time, output } = send({ ...call, hook_event_name: 'PreToolUse' });
      if (output.includes('could not check')) throw new Error(output);
      project.write({ [path]: content });
      send({ ...call, hook_event_name: 'PostToolUse', tool_response: {} });
      // A command is judged only after it has run.
      return content === undefined ? NaN : time;
    },
    async (index) => {
      session = `run${index}`;
      send({ session_id: session, hook_event_name: 'SessionStart', source: 'startup' });
      if (index === 0) await pause(FIRST_EDIT_AFTER_MS);
    },
  );
  remove();
  return samples.filter((time) => !Number.isNaN(time));
}

/** Each edit is new to the process, and none is left out as a warm-up. */
export async function realEdits(history: History, tools: PeerTools, results: Results): Promise<void> {
  const { project, runs } = history;
  const input = project.name;
  const afterWriting =
    (measure: () => number) =>
    ([path, text]: Step) => {
      project.write({ [path]: text });
      return measure();
    };
  const timed = (what: string, samples: number[]): ReturnType<typeof timingOf> => {
    results.time(input, `real edits, ${what}`, timingOf(samples));
    return timingOf(samples);
  };
  const compare = (what: string, ours: number, theirs: number, target: number): void =>
    results.compare({ what, input, ours, theirs, target });

  const gate = timed('gate.check', await throughGate(history));
  const hookSamples = await throughHook(history);
  const hook = timed('hook process', hookSamples);
  tools.incrementalTsc();
  const lints: number[] = [];
  const tscSamples = await replay(
    history,
    afterWriting(() => {
      lints.push(tools.oxlint().milliseconds);
      return tools.incrementalTsc().milliseconds;
    }),
  );
  const tsc = timed('tsc --incremental', tscSamples);
  const both = timed(
    'tsc --incremental and oxlint',
    tscSamples.map((time, index) => time + (lints[index] ?? NaN)),
  );
  compare('Real edit, median / `tsc --incremental`', gate.median, tsc.median, 0.2);
  compare('Real edit, p90 / its p90', gate.p90, tsc.p90, 0.5);
  compare('Real edit, hook process / `tsc --incremental` and oxlint', hook.median, both.median, 0.4);
  compare('First hook of a run / a warm one', hookSamples[0] ?? NaN, hook.median, 2);

  const cold = runs.slice(0, COLD_CHECKS).map((steps) => {
    project.write(Object.fromEntries(steps));
    const check = run([process.execPath, BIN, 'check', '--format', 'json'], project.root);
    assertDecided(JSON.parse(check.output) as Verdict);
    const times = [check.milliseconds, tools.javaScriptTsc().milliseconds] as const;
    project.git('stash', '-q', '--include-untracked');
    return times;
  });
  const [ours, theirs] = [cold.map(([time]) => time), cold.map(([, time]) => time)];
  compare(
    'Cold `check` of a real change / `tsc` 5',
    timed('cold check', ours).median,
    timed('tsc 5', theirs).median,
    0.3,
  );
}
