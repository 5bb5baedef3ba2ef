import { appendFileSync, existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { findRoot, POLICY_PATHS } from '../../support/find-root.js';
import { objectIn, textsIn } from '../../support/record.js';
import { shortName, stateHome } from '../../support/user-state.js';
import type { HookEvent } from './event.js';

/** The path with links followed, as far as it exists. */
export function realPathOf(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path));
}

export function policyFilesOf(root: string): string[] {
  return POLICY_PATHS.map((name) => join(root, name)).filter((path) => existsSync(path));
}

/** The root of the project that a file or folder is in. */
export function projectOf(path: string): string | undefined {
  const root = findRoot(realPathOf(path));
  if (root === undefined || policyFilesOf(root).length > 0) return root;
  // A stray package.json, or a repository of dotfiles, makes no project of everything below it.
  const isCatchAll = dirname(root) === root || [homedir(), tmpdir()].map(realPathOf).includes(root);
  return isCatchAll ? undefined : root;
}

function rootsOf(paths: readonly string[]): string[] {
  return [...new Set(paths.flatMap((path) => projectOf(path) ?? []))];
}

/** Whether a call would write to what the hooks remember, which is in no project. */
export function writesState({ call }: HookEvent): boolean {
  if (call?.action.kind !== 'write') return false;
  const home = join(realPathOf(stateHome()), '/');
  return call.action.paths.some((path) => realPathOf(path).startsWith(home));
}

/** The projects that an event names: those of its files, or else those that the agent stands in. */
export function namedRoots(event: Pick<HookEvent, 'call' | 'cwd' | 'workspaces' | 'agentName'>): string[] {
  const { call, cwd, workspaces = [], agentName } = event;
  const action = call?.action;
  if (action?.kind === 'write' && action.paths.length > 0) return rootsOf(action.paths);
  if (action === undefined || action.kind === 'write' || action.kind === 'command')
    return rootsOf([cwd, ...workspaces]);
  // What is left matters only as the reading of a decision record, or as a named agent's use of a tool.
  const records = action.kind === 'read' ? action.paths.filter((path) => /\.md$/i.test(path)) : [];
  return rootsOf(agentName === undefined ? records : [...records, cwd]);
}

/** Puts a subagent's event into the session of its main agent. The host names only its parent. */
export function inRootSession(event: HookEvent): HookEvent {
  const { agentId, parent } = event;
  if (agentId === undefined || parent === undefined) return event;
  const linkOf = (agent: string): string => join(stateHome(), 'sessions', shortName('subagent', agent));
  const session = (existsSync(linkOf(parent)) && readFileSync(linkOf(parent), 'utf8')) || parent;
  if (!existsSync(linkOf(agentId))) {
    mkdirSync(dirname(linkOf(agentId)), { recursive: true });
    writeFileSync(linkOf(agentId), session);
  }
  return { ...event, session };
}

/** Whether a host that sent an event to Claude Code's hook has hooks of its own, which get the event too. */
export function isAnsweredElsewhere({ host, cwd, workspaces }: HookEvent, settingsPath: string): boolean {
  const path = join(projectOf(workspaces?.[0] ?? cwd) ?? cwd, settingsPath);
  const text = existsSync(path) ? readFileSync(path, 'utf8') : '';
  const { hooks, disableAllHooks } = objectIn(text.trim());
  const guards = textsIn(objectIn(hooks).preToolUse).some((entry) => entry.includes(`prewrite hook ${host}`));
  return guards && disableAllHooks !== true;
}

/** The project that a session was started in. It tells apart sessions whose id is missing or was used before. */
function originOf({ projectFolder, workspaces = [], cwd }: HookEvent): string | undefined {
  return projectOf(projectFolder ?? workspaces[0] ?? cwd);
}

/** The projects that must hear of an event. A command or a finish concerns every one that the run has been in. */
export function rootsFor(event: HookEvent): string[] {
  const named = namedRoots(event);
  const kind = event.call?.action.kind;
  if (kind !== undefined && kind !== 'command' && (kind !== 'write' || named.length === 0)) return named;

  const list = join(stateHome(), 'sessions', shortName(event.session));
  const lines = existsSync(list) ? readFileSync(list, 'utf8').split('\n') : [];
  const origin = originOf(event);
  const visited = lines
    .filter((line) => line.endsWith('}'))
    .map((line) => JSON.parse(line) as { root: string; origin?: string })
    .filter((visit) => origin === undefined || visit.origin === origin)
    .map(({ root }) => root);
  for (const root of named.filter((candidate) => !visited.includes(candidate))) {
    mkdirSync(dirname(list), { recursive: true });
    appendFileSync(list, `${JSON.stringify({ root, origin })}\n`);
  }
  return kind === 'write' ? named : [...new Set([...named, ...visited.filter((root) => existsSync(root))])];
}
