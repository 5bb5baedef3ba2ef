import { spawn } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { Verdict } from 'prewrite';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-jsonrpc/node';
import {
  assertDecided,
  FIRST_EDIT_AFTER_MS,
  type History,
  mutationOf,
  replay,
  type Step,
} from './histories.js';
import { ENVIRONMENT, milliseconds, run, type Run, runScript } from './measure.js';
import type { Project } from './projects.js';

const NODE = process.execPath;
export const BIN = fileURLToPath(new URL('../dist/bin.js', import.meta.url));

export function throughGate({ project: { root }, runs }: History): number[] {
  return runScript<number[]>('gate-process.ts', { root, runs });
}

/** A new process, on what is not committed. */
export function coldCheck({ root }: Project): number {
  const { milliseconds: time, output } = run([NODE, BIN, 'check', '--format', 'json'], root);
  assertDecided(JSON.parse(output) as Verdict);
  return time;
}

interface HookSettings {
  readonly hooks: { readonly PreToolUse: [{ readonly hooks: [{ readonly command: string }] }] };
}

/**
 * The command that `init` installs, through a shell, as a host runs it. A run that `isCold` names starts with no
 * resident process. A deletion is left out, since a command is judged only after it has run.
 */
export async function throughHook(history: History, isCold: (run: number) => boolean): Promise<number[]> {
  const { project } = history;
  const { root } = project;
  const start = project.git('rev-parse', 'HEAD').trim();
  const env = { XDG_STATE_HOME: join(root, 'temp/state') };
  run([NODE, BIN, 'init', '--host', 'claude'], root, '', env);
  project.commit();
  const settings = JSON.parse(readFileSync(join(root, '.claude/settings.json'), 'utf8')) as HookSettings;
  const { command } = settings.hooks.PreToolUse[0].hooks[0];
  let [session, calls] = ['', 0];
  const send = (event: object): Run =>
    run(['sh', '-c', command], root, JSON.stringify({ session_id: session, cwd: root, ...event }), env);
  const write = ([path, content]: Step): Run => {
    const call = {
      tool_use_id: `call${calls++}`,
      ...(content === undefined
        ? { tool_name: 'Bash', tool_input: { command: `rm ${path}` } }
        : { tool_name: 'Write', tool_input: { file_path: join(root, path), content } }),
    };
    const answer = send({ ...call, hook_event_name: 'PreToolUse' });
    if (answer.output.includes('could not check')) throw new Error(answer.output);
    project.write({ [path]: content });
    send({ ...call, hook_event_name: 'PostToolUse', tool_response: {} });
    return answer;
  };
  const samples = await replay(history, {
    time(step) {
      const { milliseconds: time } = write(step);
      return step[1] === undefined ? undefined : time;
    },
    async startRun(index) {
      session = `run${index}`;
      if (isCold(index)) run([NODE, BIN, 'stop'], root, '', env);
      send({ hook_event_name: 'SessionStart', source: 'startup' });
      if (isCold(index)) await pause(FIRST_EDIT_AFTER_MS);
    },
  });
  if (!write(['unparsed.ts', 'const = ;']).output.includes('deny'))
    throw new Error('The hook let a bad write through.');
  run([NODE, BIN, 'stop'], root, '', env);
  rmSync(env.XDG_STATE_HOME, { recursive: true, force: true });
  project.git('reset', '--hard', '-q', start);
  project.git('clean', '-fdq');
  return samples;
}

export interface McpServer {
  readonly pid: number;
  check(step: Step): Promise<number>;
  close(): Promise<void>;
}

export async function mcpServer({ root }: Project): Promise<McpServer> {
  const env = ENVIRONMENT as Record<string, string>;
  const transport = new StdioClientTransport({ command: NODE, args: [BIN, 'mcp'], cwd: root, env });
  const client = new Client({ name: 'benchmark', version: '1' });
  await client.connect(transport);
  await pause(FIRST_EDIT_AFTER_MS);
  return {
    pid: transport.pid ?? 0,
    check: (step) =>
      milliseconds(async () => {
        const call = { name: 'check', arguments: { mutations: [mutationOf(step)], partial: true } };
        assertDecided((await client.callTool(call)).structuredContent as Verdict);
      }),
    close: () => client.close(),
  };
}

/** The server keeps the base at which it started, so all of the history is one long run. */
export async function throughMcp(history: History): Promise<number[]> {
  const server = await mcpServer(history.project);
  return replay(history, { time: (step) => server.check(step) }).finally(() => server.close());
}

/** From an edited buffer to its diagnostics, including the server's wait for more keystrokes. */
export async function throughLsp(history: History): Promise<number[]> {
  const { root } = history.project;
  const server = spawn(NODE, [BIN, 'lsp'], {
    cwd: root,
    env: ENVIRONMENT,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  connection.listen();
  await connection.sendRequest('initialize', {
    processId: process.pid,
    rootUri: pathToFileURL(root).href,
    capabilities: {},
  });
  await connection.sendNotification('initialized', {});
  await pause(FIRST_EDIT_AFTER_MS);
  let version = 0;
  const time = async ([path, text]: Step): Promise<number | undefined> => {
    if (text === undefined) return undefined;
    const textDocument = {
      uri: pathToFileURL(join(root, path)).href,
      languageId: 'typescript',
      version: ++version,
      text,
    };
    const answered = new Promise<void>((resolve) => {
      connection.onNotification('textDocument/publishDiagnostics', (params: { version?: number }) => {
        if (params.version === textDocument.version) resolve();
      });
    });
    const taken = await milliseconds(async () => {
      await connection.sendNotification('textDocument/didOpen', { textDocument });
      await answered;
    });
    await connection.sendNotification('textDocument/didClose', { textDocument });
    return taken;
  };
  const samples = await replay(history, { time });
  connection.dispose();
  server.stdin.end();
  return samples;
}
