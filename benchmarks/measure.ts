import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export interface Timing {
  readonly median: number;
  readonly p90: number;
}

/** With this variable set, every Node start reads a certificate bundle, which would hide what is compared. */
const { NODE_EXTRA_CA_CERTS: _certificates, ...environment } = process.env;
export const ENVIRONMENT: NodeJS.ProcessEnv = environment;

export function timingOf(samples: readonly number[]): Timing {
  const ordered = samples.toSorted((a, b) => a - b);
  const at = (share: number): number =>
    ordered[Math.min(ordered.length - 1, Math.floor(ordered.length * share))] ?? NaN;
  return { median: at(0.5), p90: at(0.9) };
}

export async function milliseconds(action: () => unknown): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

export interface Run {
  readonly milliseconds: number;
  readonly status: number | null;
  readonly output: string;
}

export function run(
  command: readonly string[],
  cwd: string,
  input: string = '',
  env: NodeJS.ProcessEnv = {},
): Run {
  const [program = '', ...args] = command;
  const start = performance.now();
  const result = spawnSync(program, args, {
    cwd,
    input,
    env: { ...ENVIRONMENT, ...env },
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  if (result.error) throw result.error;
  return {
    milliseconds: performance.now() - start,
    status: result.status,
    output: result.stdout + result.stderr,
  };
}

/** The resident memory of a process and all that it started. Linux only. */
export function megabytesOf(pid: number): number {
  const resident =
    Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) / 1024;
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  return children.reduce((sum, child) => sum + megabytesOf(Number(child)), resident);
}

/** A seeded source of numbers from 0 up to 1. */
export function randomFrom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Runs one of these scripts in a process of its own, with JSON for its input and its output. */
export function runScript<Report>(name: string, plan: object): Report {
  const folder = fileURLToPath(new URL('.', import.meta.url));
  const { status, output } = run([process.execPath, '--import', 'tsx', name], folder, JSON.stringify(plan));
  if (status !== 0) throw new Error(output);
  return JSON.parse(output) as Report;
}
