import { spawn } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { openGate, type Verdict } from 'prewrite';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-jsonrpc/node';
import { asMutations, Edits } from './edits.js';
import { ENVIRONMENT, megabytesOf, milliseconds, run, type Run, timingOf } from './measure.js';
import type { PeerTools } from './peer-tools.js';
import type { Files, Project } from './projects.js';
import type { Results, Settings } from './results.js';
import { assertJudged, onDisk, timeChecks } from './warm-gate.js';

const NODE = process.execPath;
export const BIN = fileURLToPath(new URL('../dist/bin.js', import.meta.url));
const WARM_UP = 10;

function draw(edits: Edits, count: number, kind: 'body' | 'break' = 'body'): Files[] {
  return Array.from({ length: count }, () => edits.next(kind));
}

function only(edit: Files): [path: string, text: string] {
  return Object.entries(edit)[0] as [string, string];
}

export function coldCheck(project: Project, edit: Files): number {
  project.write(edit);
  const { milliseconds: time, output } = run([NODE, BIN, 'check', '--format', 'json'], project.root);
  project.write({ [only(edit)[0]]: project.files[only(edit)[0]] });
  assertJudged(JSON.parse(output) as Verdict, 'body');
  return time;
}

export function coldCommand(
  project: Project,
  tools: PeerTools,
  { seed, rounds }: Settings,
  results: Results,
): void {
  const input = project.name;
  const drawn = draw(new Edits(project.files, seed + 1), Math.ceil(rounds / 4));
  const ours = results.time(
    input,
    'prewrite check, cold',
    timingOf(drawn.map((edit) => coldCheck(project, edit))),
  );
  const samples = drawn
    .slice(0, 3)
    .map((edit) => onDisk(project, edit, tools, () => tools.inTurn(only(edit)[0])));
  const theirs = results.time(input, 'tsc, dependency-cruiser, ESLint and api-extractor', timingOf(samples));
  results.compare({ what: 'Cold `prewrite check` / four tools in turn', input, ours, theirs, target: 0.33 });
}

interface HookSettings {
  readonly hooks: { readonly PreToolUse: [{ readonly hooks: [{ readonly command: string }] }] };
}

/** The command that `init` installs, through a shell, as a host runs it. It finds the copy that ran `init`. */
export function installedHook(project: Project): { send: (event: object) => Run; remove: () => void } {
  const { root } = project;
  const env = { XDG_STATE_HOME: join(root, 'temp/state') };
  run([NODE, BIN, 'init', '--host', 'claude'], root, '', env);
  const settings = JSON.parse(readFileSync(join(root, '.claude/settings.json'), 'utf8')) as HookSettings;
  const { command } = settings.hooks.PreToolUse[0].hooks[0];
  return {
    send: (event) =>
      run(['sh', '-c', command], root, JSON.stringify({ session_id: 'bench', cwd: root, ...event }), env),
    remove() {
      run([NODE, BIN, 'stop'], root, '', env);
      rmSync(join(root, '.prewrite'), { recursive: true, force: true });
      project.git('stash', '-q', '--include-untracked');
    },
  };
}

/** The allowance for a hook's own work, beside starting Node and the check itself. */
const HOOK_ALLOWANCE = 25;

export async function hook(
  project: Project,
  tools: PeerTools,
  { seed, rounds }: Settings,
  results: Results,
): Promise<void> {
  const { name: input, root } = project;
  const edits = new Edits(project.files, seed + 2);
  const { send, remove } = installedHook(project);
  let calls = 0;
  const write = ([path, content]: [string, string]): Run =>
    send({
      hook_event_name: 'PreToolUse',
      tool_name: 'Write',
      tool_use_id: `call${calls++}`,
      tool_input: { file_path: join(root, path), content },
    });

  send({ hook_event_name: 'SessionStart', source: 'startup' });
  if (!write(['src/unparsed.ts', 'const = ;']).output.includes('deny'))
    throw new Error('The hook let a bad write through.');
  for (const edit of draw(edits, WARM_UP)) write(only(edit));
  const drawn = draw(edits, rounds);
  const pairs = drawn.map(
    (edit) => [write(only(edit)).milliseconds, run([NODE, '-e', ''], root).milliseconds] as const,
  );
  remove();
  const ours = results.time(input, 'hook process, body', timingOf(pairs.map(([time]) => time)));
  const bare = results.time(input, 'node -e ""', timingOf(pairs.map(([, time]) => time)));

  const gate = await openGate({ root });
  await timeChecks(gate, draw(edits, WARM_UP), 'body');
  const checks = await timeChecks(gate, drawn, 'body');
  await gate.close();
  const peers = drawn.map((edit) =>
    onDisk(project, edit, tools, () => tools.incrementalTsc().milliseconds + tools.oxlint().milliseconds),
  );
  const theirs = results.time(input, 'tsc --incremental and oxlint, body', timingOf(peers));
  results.compare({
    what: 'Hook process / `tsc --incremental` and oxlint',
    input,
    ours,
    theirs,
    target: 0.5,
  });
  results.compare({
    what: 'Hook process / bare Node, the warm check and 25 ms',
    input,
    ours,
    theirs: bare + timingOf(checks).median + HOOK_ALLOWANCE,
    target: 1,
  });
}

export async function mcp(project: Project, { seed, rounds }: Settings, results: Results): Promise<void> {
  const transport = new StdioClientTransport({
    command: NODE,
    args: [BIN, 'mcp'],
    cwd: project.root,
    env: ENVIRONMENT as Record<string, string>,
  });
  const client = new Client({ name: 'benchmark', version: '1' });
  await client.connect(transport);
  const samples: number[] = [];
  for (const edit of draw(new Edits(project.files, seed + 3), WARM_UP + rounds)) {
    const call = { name: 'check', arguments: { mutations: asMutations(edit) } };
    samples.push(
      await milliseconds(async () =>
        assertJudged((await client.callTool(call)).structuredContent as Verdict, 'body'),
      ),
    );
  }
  results.time(
    project.name,
    'MCP check, body',
    timingOf(samples.slice(WARM_UP)),
    megabytesOf(transport.pid ?? 0),
  );
  await client.close();
}

/** From a keystroke's notification to the diagnostics for it, including the server's wait for more keystrokes. */
export async function lsp(project: Project, { seed, rounds }: Settings, results: Results): Promise<void> {
  const server = spawn(NODE, [BIN, 'lsp'], {
    cwd: project.root,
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
    rootUri: pathToFileURL(project.root).href,
    capabilities: {},
  });
  await connection.sendNotification('initialized', {});
  const samples: number[] = [];
  for (const [index, [path, text]] of draw(new Edits(project.files, seed + 4), WARM_UP + rounds)
    .map(only)
    .entries()) {
    const uri = pathToFileURL(join(project.root, path)).href;
    const mark = `missing${index}`;
    const answered = new Promise<void>((resolve) => {
      connection.onNotification('textDocument/publishDiagnostics', (params: object) => {
        if (JSON.stringify(params).includes(mark)) resolve();
      });
    });
    samples.push(
      await milliseconds(async () => {
        const textDocument = {
          uri,
          languageId: 'typescript',
          version: 1,
          text: text.replace('Math.random() > 2', mark),
        };
        await connection.sendNotification('textDocument/didOpen', { textDocument });
        await answered;
      }),
    );
    await connection.sendNotification('textDocument/didClose', { textDocument: { uri } });
  }
  results.time(
    project.name,
    'LSP diagnostics, body with a type error',
    timingOf(samples.slice(WARM_UP)),
    megabytesOf(server.pid ?? 0),
  );
  connection.dispose();
  server.stdin.end();
}
