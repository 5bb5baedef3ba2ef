import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { onTestFailed, onTestFinished } from 'vitest';
import { SHOP } from '../hooks/shop.js';
import { linkPrewrite } from '../setup/support.js';
import { BIN, tempProject } from '../support/project.js';
import { type Call, promptFor, type Request, serveModel, type Turn } from './model.js';
import { type Options, type Program, PROGRAMS } from './programs.js';

export interface SessionOptions extends Options {
  files?: Record<string, string>;
  /** The hosts to run `init` for, if not just this one. */
  wired?: string[];
  /** Where the host is started. */
  folder?: string;
  /** Whether the hooks find Node. */
  hasNode?: boolean;
  /** Plays the person at Claude Code's prompts. */
  person?: (question: string) => boolean | Promise<boolean>;
  prepare?: (project: ReturnType<typeof tempProject>) => unknown;
}

/** Stands in for `node`, and keeps each event that the hook gets with its answer. */
const recorder = (folder: string) => `#!/bin/sh
case "$*" in *'prewrite hook '*) ;; *) exec '${process.execPath}' "$@" ;; esac
name='${folder}'/$(date +%s%N)
cat > "$name.input" && mv "$name.input" "$name.event"
'${process.execPath}' "$@" < "$name.event" > "$name.output"
status=$?
mv "$name.output" "$name.answer" && cat "$name.answer"
exit $status
`;

function wiredProject({ files, wired = [], prepare }: SessionOptions) {
  const project = tempProject({ ...SHOP, '.gitignore': 'node_modules\n', ...files }, { git: true });
  linkPrewrite(project.root);
  mkdirSync(join(project.root, 'node_modules/.bin'));
  symlinkSync(BIN, join(project.root, 'node_modules/.bin/prewrite'));
  if (wired.length > 0) project.prewrite(['init', ...wired.flatMap((host) => ['--host', host])]);
  prepare?.(project);
  project.commit();
  return project;
}

/** Starts a real host in a new project. The test then plays its model, one turn at a time. */
export async function startSession(name: keyof typeof PROGRAMS, options: SessionOptions = {}) {
  if (Object.keys(networkInterfaces()).join() !== 'lo')
    throw new Error('A real host runs only where there is no network. Use `npm run test:hosts`.');
  const program: Program = PROGRAMS[name];
  const { folder = '.', hasNode = true, person = () => false } = options;
  const project = wiredProject({ wired: [program.host], ...options });
  const { root } = project;
  const machine = tempProject({ 'trace/.keep': '', 'tmp/.keep': '' });
  const on = (path: string) => join(machine.root, path);

  const waiting = new Map<string, PromiseWithResolvers<Request>>();
  function nextRequest(agent: string) {
    const next = waiting.get(agent) ?? withResolvers<Request>();
    waiting.set(agent, next);
    return next;
  }
  const launch = {
    ...options,
    root,
    url: await serveModel((agent, request) => nextRequest(agent).resolve(request)),
  };

  const PATH = hasNode ? `${on('bin')}:${dirname(process.execPath)}:/usr/bin:/bin` : on('bin');
  const env = {
    PATH,
    HOME: on('home'),
    TMPDIR: on('tmp'),
    XDG_STATE_HOME: on('state'),
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    ...program.env(launch),
  };
  // Hooks may run in a login shell.
  const home = {
    '.profile': `PATH=${PATH}\n`,
    '.gitconfig': '[user]\nname = test\nemail = test@example.com\n',
    ...program.home(launch),
  };
  for (const [path, content] of Object.entries(home))
    machine.write({ [`home/${path}`]: typeof content === 'string' ? content : JSON.stringify(content) });
  machine.write({ [hasNode ? 'bin/node' : 'bin/.keep']: recorder(on('trace')) });
  if (hasNode) chmodSync(on('bin/node'), 0o755);
  else for (const tool of ['bash', 'sh', 'git']) symlinkSync(`/usr/bin/${tool}`, on(`bin/${tool}`));

  const cwd = join(root, folder);
  const prewrite = (...args: string[]) =>
    spawnSync(process.execPath, [BIN, ...args], {
      cwd,
      env: { ...env, PATH: process.env.PATH },
      encoding: 'utf8',
    });
  const [command = '', ...args] = program.command(launch);
  const child = spawn(command, args, { cwd, env: { ...env, PWD: cwd }, detached: true });
  const exit = once(child, 'close').then(([status]) => status as number);
  const shown: string[] = [];
  const questions: string[] = [];
  const send = (message: object) => child.stdin.write(`${JSON.stringify(message)}\n`);

  async function readClaude({ type, subtype, request, request_id, content }: any) {
    if (type === 'result') child.stdin.end();
    if (subtype === 'informational') shown.push(content);
    if (request?.subtype !== 'can_use_tool') return;
    const question: string = request.decision_reason ?? '';
    const isPrewrites = question.startsWith('prewrite');
    if (isPrewrites) questions.push(question);
    const response =
      !isPrewrites || (await person(question))
        ? { behavior: 'allow', updatedInput: request.input }
        : { behavior: 'deny', message: 'No.' };
    send({ type: 'control_response', response: { subtype: 'success', request_id, response } });
  }

  const isClaude = program.host === 'claude';
  child.stdin.on('error', () => {});
  createInterface(child.stderr).on('line', (line) => shown.push(line));
  createInterface(child.stdout).on(
    'line',
    (line) => void (isClaude ? readClaude(JSON.parse(line)) : shown.push(line)),
  );
  if (isClaude) send({ type: 'user', message: { role: 'user', content: promptFor('main') } });
  else child.stdin.end();

  /** Each event that the hook has got, with its answer. */
  function hooks(): { event: any; answer: any; isAnswered: boolean }[] {
    const parsed = (file: string) => JSON.parse((existsSync(file) && readFileSync(file, 'utf8')) || '{}');
    return readdirSync(on('trace'))
      .filter((file) => file.endsWith('.event'))
      .sort()
      .map((file) => on(`trace/${file.replace('.event', '')}`))
      .map((file) => ({
        isAnswered: existsSync(`${file}.answer`),
        event: parsed(`${file}.event`),
        answer: parsed(`${file}.answer`),
      }));
  }

  let account = '';
  onTestFailed(() => console.error(account));
  onTestFinished(async () => {
    if (child.pid && child.exitCode === null && child.signalCode === null)
      process.kill(-child.pid, 'SIGKILL');
    await exit;
    account = [...hooks().map((hook) => JSON.stringify(hook)), ...shown].join('\n');
    prewrite('stop');
  });

  function agent(agentName: string) {
    /** The agent's next request, or nothing once the host has gone. */
    const request = () => Promise.race([nextRequest(agentName).promise, exit.then(() => undefined)]);
    async function respond(turn: Turn) {
      const pending = await request();
      if (pending === undefined) throw new Error(`The host has exited:\n${shown.join('\n')}`);
      waiting.delete(agentName);
      pending.respond(turn);
    }
    /** Makes calls in one turn, and gives what the model hears of them. */
    async function call(...calls: Call[]) {
      await respond(program.turn?.(calls) ?? calls);
      return (await request())?.heard ?? '';
    }
    return {
      call,
      /** Waits until the host asks the model for this agent. */
      started: request,
      /** Some hosts edit only what the agent has read. */
      read: (...paths: string[]) =>
        program.read && call(...paths.flatMap((path) => program.read?.(resolve(root, path)) ?? [])),
      /** Ends the turn, and does not wait for what follows. */
      leave: () => respond('Done.'),
      /** Ends the turn. Gives what the agent is sent back with, or nothing if the host exits. */
      async finish(words = 'Done.') {
        await respond(words);
        return (await request())?.heard;
      },
    };
  }

  return {
    project,
    machine,
    main: agent('main'),
    agent,
    exit,
    hooks,
    prewrite,
    questions,
    write: (path: string, text: string) => program.write(resolve(root, path), text),
    edit: (path: string, from: string, to: string) => program.edit(resolve(root, path), from, to),
    shell: program.shell,
    delegate: program.delegate,
    mcp: program.mcp,
    /** All that the host has shown the person. */
    shown: () => shown.join('\n'),
    /** The outcomes in the log, for a tool or event, or for all. */
    outcomes: (occasion = /./): string[] =>
      JSON.parse(prewrite('log', '--all', '-n', '200', '--format', 'json').stdout)
        .filter((entry) => occasion.test(entry.occasion))
        .map((entry) => entry.outcome),
    /** What `doctor` says of the first host that is set up. */
    health: () => /^(?!absent)\w+/m.exec(prewrite('doctor').stdout)?.[0],
  };
}

interface PromiseWithResolvers<Value> {
  promise: Promise<Value>;
  resolve: (value: Value) => void;
}

/** Node 20 lacks `Promise.withResolvers`. */
function withResolvers<Value>(): PromiseWithResolvers<Value> {
  let resolvePromise: (value: Value) => void = () => {};
  const promise = new Promise<Value>((given) => (resolvePromise = given));
  return { promise, resolve: resolvePromise };
}
