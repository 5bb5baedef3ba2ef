/* Replays a history through a gate, in a process that has run nothing else. */
import { readFileSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { openGate } from 'prewrite';
import { assertDecided, FIRST_EDIT_AFTER_MS, mutationOf, replay } from './histories.js';
import { milliseconds } from './measure.js';
import { projectAt } from './projects.js';

const { root, runs } = JSON.parse(readFileSync(0, 'utf8')) as {
  root: string;
  runs: [string, string | null][][];
};
const gate = await openGate({ root });
const samples = await replay(
  {
    project: projectAt('', root, {}),
    runs: runs.map((steps) => steps.map(([path, text]) => [path, text ?? undefined])),
  },
  {
    time: (step) =>
      milliseconds(async () => assertDecided(await gate.check(mutationOf(step), { partial: true }))),
    startRun: (index) => (index === 0 ? pause(FIRST_EDIT_AFTER_MS) : gate.rebase()),
  },
);
await gate.close();
console.log(JSON.stringify(samples));
