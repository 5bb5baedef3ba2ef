import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readLine } from './read-line.js';

export const BIN = fileURLToPath(new URL('../../dist/bin.js', import.meta.url));

const SHARED_PROCESS = fileURLToPath(new URL('command-process.js', import.meta.url));

/** These end the process, outlive their call, or hand their output streams to another program. */
const NEEDS_OWN_PROCESS = new Set(['hook', 'mcp', 'lsp', 'stop', 'render-twice']);

interface Invocation {
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: string;
}

interface Result {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** The two ends of a pipe that blocks, which those of `spawn` do not. */
function pipe() {
  const folder = mkdtempSync(join(tmpdir(), 'prewrite-pipe-'));
  const path = join(folder, 'pipe');
  execFileSync('mkfifo', [path]);
  const write = openSync(path, 'r+');
  const read = openSync(path, 'r');
  rmSync(folder, { recursive: true });
  return { read, write };
}

/** It ends when this process does, since its requests do. */
function startShared() {
  const [requests, answers] = [pipe(), pipe()];
  spawn(process.execPath, [SHARED_PROCESS, BIN], {
    stdio: ['ignore', 'ignore', 'inherit', requests.read, answers.write],
  }).unref();
  [requests.read, answers.write].forEach((end) => closeSync(end));
  return { requests: requests.write, answers: answers.read };
}

let shared: ReturnType<typeof startShared> | undefined;

/**
 * Runs the built command. A start costs several times as much as a small check, so the commands of a test worker share
 * one process, unless PREWRITE_TEST_FRESH is set. Where the process is the point, spawn `BIN`.
 */
export function runCommand(args: string[], { cwd, env, input = '' }: Invocation): Result {
  if (process.env.PREWRITE_TEST_FRESH || NEEDS_OWN_PROCESS.has(args[0] ?? ''))
    return spawnSync(process.execPath, [BIN, ...args], { cwd, env, input, encoding: 'utf8' });
  shared ??= startShared();
  writeFileSync(shared.requests, `${JSON.stringify({ args, cwd, env, input })}\n`);
  const answer = readLine(shared.answers);
  if (answer !== undefined) return JSON.parse(answer);
  shared = undefined;
  throw new Error(`The process died in \`prewrite ${args.join(' ')}\`.`);
}
