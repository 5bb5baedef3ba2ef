import { execFile, execSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { runCommand } from '../support/command.js';
import { BIN, tempProject } from '../support/project.js';
import { DIALECTS, type HostName, type Moment, type Reaction, type Tool } from './dialects.js';

export { HOSTS } from './dialects.js';

export const SILENT: Reaction = { decision: 'pass', toModel: '', toPerson: '' };

export interface AgentOptions {
  session?: string;
  cwd?: string;
  /** The host whose settings the hook was installed in, if it is another. */
  installedFor?: HostName;
  /** Fields for every payload, such as `permission_mode` or `agent_type`. */
  fields?: object;
  env?: Record<string, string>;
  bin?: string;
  /** A shell command to run as the hook, in place of the built one. */
  command?: string;
  /** Whether the person says yes when asked. */
  approves?: boolean;
}

/** A project with a state home of its own. Its resident processes end with the test. */
export function hookedProject(files: Record<string, string>, { git = true } = {}) {
  const project = tempProject(files, { git });
  const home = tempProject().root;
  const { NODE_EXTRA_CA_CERTS: _slow, ...inherited } = process.env;
  const env = { ...inherited, XDG_STATE_HOME: home, CLAUDE_CONFIG_DIR: home };
  const checkouts = join(home, 'prewrite/checkouts');
  const stateFiles = (suffix: string) =>
    (existsSync(checkouts) ? readdirSync(checkouts, { recursive: true, encoding: 'utf8' }) : [])
      .filter((path) => path.endsWith(suffix))
      .map((path) => join(checkouts, path));
  const residents = (): number[] =>
    stateFiles('.card')
      .map((path) => JSON.parse(readFileSync(path, 'utf8')).pid)
      .filter(isAlive);
  onTestFinished(() => residents().forEach((pid) => process.kill(pid, 'SIGKILL')));
  return {
    ...project,
    home,
    stateFiles,
    stateFile(suffix: string) {
      const [path] = stateFiles(suffix);
      if (path === undefined) throw new Error(`The state has no ${suffix}.`);
      return path;
    },
    residents,
    /** The id of the one resident process. */
    resident() {
      const [pid, ...others] = residents();
      if (pid === undefined || others.length > 0) throw new Error('Expected one resident process.');
      return pid;
    },
    prewrite: (args: string[], input = '') => runCommand(args, { cwd: project.root, env, input }),
    agent: (host: HostName = 'claude', options: AgentOptions = {}) =>
      scriptedAgent(host, { cwd: project.root, ...options, env: { ...env, ...options.env } }),
  };
}

export function isAlive(pid: number): boolean {
  const state = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim();
  return state !== '' && !state.startsWith('Z');
}

let count = 0;

/** Plays an agent and its host: runs the built hook around each tool call, and makes the call if it may. */
function scriptedAgent(host: HostName, options: AgentOptions & { cwd: string }) {
  const { cwd, env, session = `session-${++count}`, installedFor = host, bin = BIN } = options;
  const dialect = DIALECTS[host];
  const textOf = (path: string) => (existsSync(path) ? readFileSync(path, 'utf8') : undefined);
  const [program, args] = options.command
    ? ['sh', ['-c', options.command]]
    : [process.execPath, [bin, 'hook', installedFor]];
  let sentBack = 0;

  /** Runs the hook on any input. It must exit with 0. */
  const run = (input: string) =>
    new Promise<any>((done, fail) => {
      const child = execFile(program, args, { cwd, env }, (error, stdout) =>
        error ? fail(error) : done(JSON.parse(stdout || '{}')),
      );
      child.stdin?.end(input);
    });

  async function send(moment: Moment, call: { tool?: Tool; id?: string; output?: string } = {}, more = {}) {
    const payload = dialect.payload({ moment, session, cwd, sentBack, ...call }, dialect.events[moment]);
    return dialect.react(await run(JSON.stringify({ ...payload, ...options.fields, ...more })), moment);
  }

  async function call(tool: Tool, perform: () => string | void = () => {}): Promise<Reaction> {
    const id = `call-${++count}`;
    const before = await send('before', { tool, id });
    if (before.decision === 'deny' || (before.decision === 'ask' && !options.approves)) return before;
    const after = await send('after', { tool, id, output: perform() ?? '' });
    const both = (part: 'toModel' | 'toPerson') => [before[part], after[part]].filter(Boolean).join('\n');
    const decision = before.decision === 'ask' ? 'ask' : after.decision;
    return { decision, toModel: both('toModel'), toPerson: both('toPerson') };
  }

  function save(path: string, content: string) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }

  const writing = (path: string, content: string) =>
    dialect.write(resolve(cwd, path), content, textOf(resolve(cwd, path)));

  return {
    session,
    run,
    send,
    call,
    writing,
    start: () => send('start'),
    prompt(more = {}) {
      sentBack = 0;
      return send('prompt', {}, more);
    },
    write: (path: string, content: string) =>
      call(writing(path, content), () => save(resolve(cwd, path), content)),
    edit(file: string, from: string, to: string) {
      const path = resolve(cwd, file);
      const old = textOf(path) ?? '';
      return call(dialect.edit(path, from, to, old), () => save(path, old.split(from).join(to)));
    },
    read: (path: string) => call(dialect.read(resolve(cwd, path)), () => textOf(resolve(cwd, path))),
    shell: (command: string) =>
      call(dialect.shell(command), () => execSync(command, { cwd, env, encoding: 'utf8', stdio: 'pipe' })),
    async finish(more = {}) {
      const reaction = await send('finish', {}, more);
      sentBack = reaction.decision === 'block' ? sentBack + 1 : 0;
      return reaction;
    },
  };
}
