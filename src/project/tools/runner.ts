import { delimiter, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { lookupFolders } from '../../files/paths.js';
import type { Policy } from '../../policy/schema.js';
import { withoutSecrets } from '../../support/secrets/mask.js';

export interface ToolCommand {
  /** What messages call it. */
  readonly name: string;
  /** A program with its arguments, or a line for the shell. */
  readonly command: readonly [string, ...string[]] | string;
  readonly cwd: string;
  readonly env?: Readonly<Record<string, string>>;
  /** A temporary folder, to be removed if this process is killed while the tool runs. */
  readonly scratch?: string;
}

export interface ToolResult {
  readonly exitCode: number;
  readonly stdout: string;
  /** Both streams, without colours. */
  readonly output: string;
}

const DEFAULT_TIMEOUT_SECONDS = 300;
const OUTPUT_READ = 100_000;
const OUTPUT_SHOWN = 1500;
/** These would lead a tool back to the caller's repository, or make it think that it is part of a test run. */
const NOT_INHERITED =
  /^(GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|OBJECT_DIRECTORY)|INIT_CWD|NODE_TEST_CONTEXT|VITEST\w*|JEST_WORKER_ID|PATH)$/i;

/** Ends a process group once its input closes. With no line before that, this process has been killed. */
const REAPER = 'read _; told=$?; kill -s KILL -- "-$0"; [ $told = 0 ] || [ -z "$1" ] || rm -rf -- "$1"';

/** A tool gave no usable result. The message ends with what it printed. */
export class ToolError extends Error {
  constructor(summary: string, output: string = '') {
    const text = withoutSecrets(
      output
        .slice(-OUTPUT_READ)
        .replace(/^[ \t]+at .*\n?/gm, '')
        .trim(),
    );
    const shown = text.length > OUTPUT_SHOWN ? `…${text.slice(-OUTPUT_SHOWN)}` : text;
    super(shown === '' ? summary : `${summary} Its output:\n${shown}`);
  }
}

export function timeLimitOf(policy: Policy): number {
  return policy.run?.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
}

function environmentFor({ cwd, env }: ToolCommand): NodeJS.ProcessEnv {
  const installed = lookupFolders(cwd.replaceAll('\\', '/'), '').map((folder) =>
    join(cwd, folder, 'node_modules/.bin'),
  );
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name))),
    // The relative entry serves a command that changes to a package's folder first.
    PATH: [join('node_modules', '.bin'), ...installed, process.env.PATH].join(delimiter),
    PWD: cwd,
    ...env,
  };
}

/**
 * Runs one of the project's tools, and ends every process that it started. Any exit status is a result. Throws a
 * `ToolError` if the tool cannot start, is killed or passes the time limit.
 */
export async function runTool(tool: ToolCommand, seconds: number): Promise<ToolResult> {
  const { execa } = await import('execa');
  const { name, command, cwd, scratch = '' } = tool;
  const isWindows = process.platform === 'win32';
  const [program, ...args] = typeof command === 'string' ? [command] : command;
  const child = execa(program, args, {
    cwd,
    env: environmentFor(tool),
    extendEnv: false,
    shell: typeof command === 'string',
    stdin: 'ignore',
    all: true,
    reject: false,
    detached: !isWindows,
  });
  const group = String(child.pid);
  const reaper =
    isWindows || child.pid === undefined
      ? undefined
      : execa('/bin/sh', ['-c', REAPER, group, scratch], { detached: true, reject: false });
  const endTree = (): void => {
    if (isWindows) void execa('taskkill', ['/T', '/F', '/PID', group], { reject: false });
    else if (reaper?.stdin.writable) reaper.stdin.end('\n');
  };
  const limit = AbortSignal.timeout(Math.ceil(seconds * 1000));
  const giveUp = (): void => {
    endTree();
    // A process that has left the group may still hold the pipes.
    for (const stream of [child.stdout, child.stderr]) stream?.destroy();
  };
  limit.addEventListener('abort', giveUp);
  if (reaper) child.once('exit', endTree);
  const result = await child;
  limit.removeEventListener('abort', giveUp);
  const timedOut = limit.aborted;
  await reaper;

  const output = stripVTControlCharacters(result.all ?? '');
  if (timedOut)
    throw new ToolError(
      `\`${name}\` was ended after ${seconds} seconds, the limit of run.timeoutSeconds.`,
      output,
    );
  if (result.exitCode === undefined)
    throw new ToolError(`\`${name}\` did not run to its end (${result.signal ?? result.code}).`, output);
  return { exitCode: result.exitCode, stdout: result.stdout, output };
}
