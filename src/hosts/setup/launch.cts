// The hooks of agent hosts start here. `prewrite init` writes this file: commit it, and do not edit it.
// It hands each event to the installed prewrite. Where there is none, it refuses edits and lets all else through.

import fs = require('node:fs');
import path = require('node:path');

type Fields = Readonly<Record<string, unknown>>;
type HookClient = typeof import('../hooks/hook.js');

const WRITE =
  /^([Ww]rite|(Multi|Notebook)?Edit|EditNotebook|Delete|StrReplace|ApplyPatch|apply_patch|create|edit|replace|str_replace(_editor)?|(write|create|edit_notebook|insert_edit_into|(multi_)?replace_string_in)_file)$/;
const LOCKFILES = { pnpm: 'pnpm-lock.yaml', yarn: 'yarn.lock', bun: 'bun.lock' };

const root = path.join(__dirname, '../..');
const host = process.argv.at(-1) ?? '';

function textOf(file: string | number): string {
  try {
    return fs.readFileSync(file, 'utf8').trim();
  } catch {
    return '';
  }
}

function fieldsOf(value: unknown): Fields {
  try {
    return Object(typeof value === 'string' ? JSON.parse(value) : value) as Fields;
  } catch {
    return {};
  }
}

function foldersFrom(folder: string): string[] {
  return path.dirname(folder) === folder ? [folder] : [folder, ...foldersFrom(path.dirname(folder))];
}

function isDependency(): boolean {
  const { dependencies, devDependencies } = fieldsOf(textOf(path.join(root, 'package.json')));
  return 'prewrite' in { ...fieldsOf(dependencies), ...fieldsOf(devDependencies) };
}

/** The project's own copy. A project that asks for none gets the one that ran `init`, or else a global one. */
function* candidates(): Generator<string> {
  for (const folder of foldersFrom(root)) yield path.join(folder, 'node_modules/prewrite/dist/bin.js');
  if (isDependency()) return;
  yield textOf(path.join(__dirname, 'installed-at'));
  for (const folder of (process.env.PATH ?? '')
    .split(path.delimiter)
    .filter((entry) => path.isAbsolute(entry))) {
    yield path.join(folder, process.platform === 'win32' ? 'node_modules/prewrite/dist/bin.js' : 'prewrite');
  }
}

function handOver(): void {
  for (const bin of candidates()) {
    if (!fs.existsSync(bin)) continue;
    const client = require(path.join(fs.realpathSync(bin), '../hook.cjs')) as HookClient;
    if (!client.isHostName(host)) throw new Error(`it knows no host called ${host}`);
    // A child process would take over the `-e` that loaded this file.
    process.execArgv = [];
    void client.runHook(host);
    return;
  }
  throw new Error('it is not installed');
}

/** It never names a package to add: one called prewrite in a registry would be a stranger's. */
function remedy(): string {
  if (!isDependency()) return `Ask the user to install their copy of prewrite in ${root}`;
  const { packageManager } = fieldsOf(textOf(path.join(root, 'package.json')));
  const [locked] = Object.entries(LOCKFILES).find(([, name]) =>
    foldersFrom(root).some((folder) => fs.existsSync(path.join(folder, name))),
  ) ?? ['npm'];
  const manager = /^(npm|pnpm|yarn|bun)@/.exec(String(packageManager))?.[1] ?? locked;
  return `Run \`${manager} install\` in ${root}`;
}

function realPathOf(file: string): string {
  const existing = foldersFrom(file).find((folder) => fs.existsSync(folder)) ?? file;
  return path.join(fs.realpathSync(existing), path.relative(existing, file));
}

function isEditOfProject(event: Fields): boolean {
  const name = event.hook_event_name ?? event.hookEventName;
  const isBefore =
    typeof name === 'string'
      ? /^(PreToolUse|BeforeTool)$/i.test(name)
      : !('toolResult' in event || 'error' in event);
  const input = fieldsOf(event.tool_input ?? event.toolArgs);
  if (!isBefore || !WRITE.test(String(event.tool_name ?? event.toolName)) || input.command === 'view')
    return false;
  const file = input.file_path ?? input.filePath ?? input.path ?? input.notebook_path;
  if (typeof file !== 'string' || !path.isAbsolute(file)) return true;
  return realPathOf(file).toLowerCase().startsWith(path.join(root, '/').toLowerCase());
}

/** With no parser installed, only the plain ways of writing the top-level `hooks` are read. Any other enforces. */
function onlyObserves(): boolean {
  if (fieldsOf(fieldsOf(textOf(path.join(root, 'prewrite.json'))).hooks).mode === 'observe') return true;
  const policy = textOf(path.join(root, 'prewrite.yaml')) || textOf(path.join(root, 'prewrite.yml'));
  const section = policy.split(/\r?\n(?=[^\s#])/).find((lines) => lines.startsWith('hooks:')) ?? '';
  return section
    .replace(/#.*|["' ]/g, '')
    .split(/[\r\n{},]/)
    .includes('mode:observe');
}

/** Cursor and Copilot also run the hooks in Claude Code's settings, and each reads a form of its own. */
function replyTo(event: Fields, reason: string | undefined): Fields | undefined {
  if (host === 'cursor' || 'conversation_id' in event) {
    if (reason !== undefined) return { permission: 'deny', user_message: reason, agent_message: reason };
    return event.hook_event_name === 'preToolUse' ? { permission: 'allow' } : { continue: true };
  }
  if (reason === undefined) return undefined;
  if (host === 'gemini') return { decision: 'deny', reason };
  const flat = { permissionDecision: 'deny', permissionDecisionReason: reason };
  const nested = { hookSpecificOutput: { hookEventName: 'PreToolUse', ...flat } };
  return host === 'copilot' || (host === 'claude' && 'timestamp' in event) ? { ...flat, ...nested } : nested;
}

try {
  handOver();
} catch (error) {
  const event = fieldsOf(textOf(0));
  const isUnreadable = Object.keys(event).length === 0;
  const refuses = (isUnreadable || isEditOfProject(event)) && !onlyObserves();
  const [cause] = (error as Error).message.split('\n');
  const reason = `prewrite refused this write, because it could not start: ${cause}. ${remedy()}, then try again.`;
  const reply = replyTo(event, refuses ? reason : undefined);
  if (reply !== undefined) process.stdout.write(`${JSON.stringify(reply)}\n`);
}
