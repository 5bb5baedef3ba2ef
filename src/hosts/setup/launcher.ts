import { readFileSync } from 'node:fs';

import type { Tree } from '../../engine/index.js';
import { distFile } from '../../support/installation.js';
import type { HostName } from '../hooks/event.js';

const FOLDER = '.prewrite/hooks';
export const LAUNCHER_PATH = `${FOLDER}/launch.cjs`;
export const OWN_BIN: string = distFile('bin.js');

/** Where a host names the folder that it was started in, which holds when the agent leaves that folder. */
const PROJECT_VARIABLES: Partial<Record<HostName, string>> = {
  claude: 'CLAUDE_PROJECT_DIR',
  cursor: 'CURSOR_PROJECT_DIR',
  gemini: 'GEMINI_PROJECT_DIR',
};

/**
 * Loads the nearest launcher. Node does the looking, since no way to name the project's folder is common to sh, cmd
 * and PowerShell, and the settings are shared by a whole team.
 */
export function hookCommand(host: HostName): string {
  const variable = PROJECT_VARIABLES[host];
  const start = `${variable ? `process.env.${variable}||` : ''}process.cwd()`;
  const search = `while(!fs.existsSync(f=path.resolve(d,'${LAUNCHER_PATH}'))&&d!=(d=path.dirname(d)));`;
  return `node -e "{let f,d=${start};${search}require(f)}" prewrite hook ${host}`;
}

/** A shell exits with 127 where there is no `node`, and hosts let the call through. Only `||` is common to all shells. */
export function guardCommand(host: HostName): string {
  const cause = 'prewrite refused this call, because its hook finds no node on the PATH. Tell the user.';
  const hasNode = 'command -v node >/dev/null && exit 1';
  if (host !== 'copilot') return `${hookCommand(host)} || /bin/sh -c '${hasNode}; echo ${cause} >&2; exit 2'`;
  // Copilot always uses bash, and passes on nothing from standard error.
  const denial = JSON.stringify({ permissionDecision: 'deny', permissionDecisionReason: cause });
  return `${hookCommand(host)} || { ${hasNode}; echo '${denial}'; }`;
}

export function runsPrewriteHook(command: string): boolean {
  return /prewrite\S* hook \w/.test(command);
}

/** The folder of the project's own copy of prewrite, if it has one. */
export function installedFolder(tree: Tree): string | undefined {
  return tree.root
    .split('/')
    .map((_name, depth) => `${'../'.repeat(depth)}node_modules/prewrite`)
    .find((folder) => tree.isFile(`${folder}/package.json`));
}

export function launcherFiles(tree: Tree): Map<string, string> {
  const files = new Map([[LAUNCHER_PATH, readFileSync(distFile('launch.cjs'), 'utf8')]]);
  if (installedFolder(tree) !== undefined) return files;
  return files.set(`${FOLDER}/.gitignore`, 'installed-at\n').set(`${FOLDER}/installed-at`, `${OWN_BIN}\n`);
}
