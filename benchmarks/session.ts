/* One gate in a process of its own, so that memory and the first check are measured from a clean start. */
import { readFileSync } from 'node:fs';
import { openGate } from 'prewrite';
import { megabytesOf } from './measure.js';

export interface SessionPlan {
  readonly root: string;
  /** Each is one transaction, as the place in a file where text is added. */
  readonly steps: readonly (readonly { target: string; at: number; removed: number; added: string }[])[];
}

export interface SessionReport {
  /** From opening the gate to the first verdict. */
  readonly coldMilliseconds: number;
  readonly milliseconds: number[];
  readonly megabytes: number[];
}

const { root, steps } = JSON.parse(readFileSync(0, 'utf8')) as SessionPlan;
const start = performance.now();
const gate = await openGate({ root });
const report = { coldMilliseconds: 0, milliseconds: [] as number[], megabytes: [] as number[] };
for (const step of steps) {
  const mutations = step.map(({ target, at, removed, added }) => {
    const text =
      at + removed === 0 && target.includes('/added') ? '' : readFileSync(`${root}/${target}`, 'utf8');
    return {
      operation: 'write_file',
      target,
      content: text.slice(0, at) + added + text.slice(at + removed),
    } as const;
  });
  const asked = performance.now();
  const verdict = await gate.check(mutations);
  if (verdict.violations.some(({ gate: name }) => name === 'GATE_ERROR')) throw new Error(verdict.error);
  report.milliseconds.push(performance.now() - asked);
  report.coldMilliseconds ||= performance.now() - start;
  report.megabytes.push(megabytesOf(process.pid));
}
await gate.close();
console.log(JSON.stringify(report));
