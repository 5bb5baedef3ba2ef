import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type History, replay, type Step } from './histories.js';
import { coldCheck, mcpServer, throughGate, throughHook, throughLsp, throughMcp } from './interfaces.js';
import { megabytesOf, type Timing, timingOf } from './measure.js';
import type { PeerTools } from './peer-tools.js';
import type { Results } from './results.js';

/** How many runs are timed in a new process. */
const COLD_RUNS = 3;
/** Memory rises and falls between collections, so the figure is the median of this many last readings. */
const READINGS = 40;
const MEMORY_ALLOWANCE_MB = 300;

/** Each edit is new to the process, and none is left out as a warm-up. */
export async function realEdits(history: History, tools: PeerTools, results: Results): Promise<void> {
  const { project, runs } = history;
  const input = project.name;
  const timed = (what: string, samples: number[]): Timing => {
    results.time(input, what, timingOf(samples));
    return timingOf(samples);
  };
  const compare = (what: string, ours: number, theirs: number, target: number): void =>
    results.compare({ what, input, ours, theirs, target });

  const gate = timed('gate.check', throughGate(history));
  const hookSamples = await throughHook(history, (run) => run === 0);
  const hook = timed('hook process', hookSamples);

  tools.incrementalTsc();
  const lints: number[] = [];
  const tscSamples = await replay(history, {
    time([path, text]) {
      project.write({ [path]: text });
      lints.push(tools.oxlint().milliseconds);
      return tools.incrementalTsc().milliseconds;
    },
  });
  const tsc = timed('tsc --incremental', tscSamples);
  const both = timed(
    'tsc --incremental and oxlint',
    tscSamples.map((time, index) => time + (lints[index] ?? NaN)),
  );
  compare('Step, median / `tsc --incremental`', gate.median, tsc.median, 0.2);
  compare('Step, p90 / its p90', gate.p90, tsc.p90, 0.5);
  compare('Hook process / `tsc --incremental` and oxlint', hook.median, both.median, 0.4);

  // Edits differ more than a cold and a warm process do, so both sides time the same ones.
  const writes = runs.map((steps) => steps.filter(([, text]) => text !== undefined).length);
  const firsts = (samples: number[]): number[] =>
    writes
      .slice(1, COLD_RUNS + 1)
      .flatMap((count, run) =>
        count > 0 ? (samples[writes.slice(0, run + 1).reduce((sum, more) => sum + more)] ?? []) : [],
      );
  // A history of one run has no second start to time.
  if (runs.length > 1) {
    const restarted = await throughHook({ project, runs: runs.slice(0, COLD_RUNS + 1) }, (run) => run > 0);
    compare(
      'First hook of a new process / the same edit, warm',
      timingOf(firsts(restarted)).median,
      timingOf(firsts(hookSamples)).median,
      2,
    );
  }

  const start = project.git('rev-parse', 'HEAD').trim();
  const cold = runs.slice(0, COLD_RUNS).map((steps) => {
    project.write(Object.fromEntries(steps));
    const times = [coldCheck(project), tools.ownTsc().milliseconds] as const;
    project.commit();
    return times;
  });
  project.git('reset', '--hard', '-q', start);
  const [ours, theirs] = [cold.map(([time]) => time), cold.map(([, time]) => time)];
  compare(
    'Cold `check` / `tsc` 5 or 6',
    timed('cold check', ours).median,
    timed('tsc 5 or 6', theirs).median,
    0.3,
  );
}

export async function serverEdits(history: History, results: Results): Promise<void> {
  const input = history.project.name;
  results.time(input, 'MCP check, in one long run', timingOf(await throughMcp(history)));
  results.time(input, 'LSP diagnostics', timingOf(await throughLsp(history)));
}

/** Makes a history's edits and takes them back, again and again. A comment makes each text a new one. */
export async function memoryAfter(
  edits: number,
  { project, runs }: History,
  tools: PeerTools,
  results: Results,
): Promise<void> {
  const server = await mcpServer(project);
  const readings: number[] = [];
  let steps: Step[] = runs.flat();
  while (readings.length < edits) {
    const back: Step[] = [];
    for (const [path, text] of steps.slice(0, edits - readings.length)) {
      const file = join(project.root, path);
      const old = existsSync(file) ? readFileSync(file, 'utf8').replace(/\/\/ edit \d+\n$/, '') : undefined;
      if (old === undefined && text === undefined) continue;
      const marked = text === undefined ? text : `${text}// edit ${readings.length}\n`;
      await server.check([path, marked]);
      project.write({ [path]: marked });
      back.unshift([path, old]);
      readings.push(megabytesOf(server.pid));
    }
    steps = back;
  }
  await server.close();
  project.git('reset', '--hard', '-q');
  project.git('clean', '-fdq');
  results.compare({
    what: `MB after ${edits} edits / the peak of \`tsc\` 5 or 6, plus ${MEMORY_ALLOWANCE_MB}`,
    input: project.name,
    ours: timingOf(readings.slice(-READINGS)).median,
    theirs: tools.ownTscMegabytes() + MEMORY_ALLOWANCE_MB,
    target: 1,
  });
}
