// Why a host would not run hooks that are in place: a setting switches them off, or it does not trust the project.
import { createHash } from 'node:crypto';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import { readData } from '../../engine/index.js';
import type { ProjectState } from '../../engine/project-state.js';
import { objectIn, textIn, textsIn } from '../../support/record.js';
import { plainText } from '../../support/text.js';
import type { Adapter, Payload } from '../hooks/adapters/adapter.js';
import { claudeSettings } from '../hooks/adapters/claude-settings.js';
import type { HostName } from '../hooks/event.js';
import { foldersFrom } from '../hooks/install.js';
import { realPathOf } from '../hooks/route.js';
import { textAt, topOf } from './code-owners.js';
import { runsPrewriteHook } from './launcher.js';

type Obstacle = (project: ProjectState, adapter: Adapter) => string | undefined;

const { env } = process;
const codexConfig = (): string => join(env.CODEX_HOME || join(homedir(), '.codex'), 'config.toml');
const geminiHome = (): string => join(env.GEMINI_CLI_HOME || homedir(), '.gemini');
const copilotHome = (): string => env.COPILOT_HOME || join(homedir(), '.copilot');

function valueIn(file: string, ...keys: readonly string[]): unknown {
  const text = plainText(textAt('', file) ?? '');
  const data: unknown = file.endsWith('.toml')
    ? readData(text, 'toml').documents[0]?.value
    : parseJsonc(text);
  return keys.reduce((value, key) => objectIn(value)[key], data);
}

/** The first of the files to set a key decides. */
function switchIn(files: readonly string[], key: string, off: boolean): string | undefined {
  const file = files.find((path) => valueIn(path, ...key.split('.')) !== undefined);
  return file && valueIn(file, ...key.split('.')) === off
    ? `${key} in ${file} switches the hooks off.`
    : undefined;
}

function variable(...names: readonly string[]): string | undefined {
  const name = names.find((candidate) => /^(1|true)$/i.test(env[candidate] ?? ''));
  return name && `${name} in the environment switches the hooks off.`;
}

const SWITCHES: Partial<Record<HostName, Obstacle>> = {
  claude() {
    const files = claudeSettings(process.cwd()).map(({ path }) => path);
    return (
      switchIn(files, 'disableAllHooks', true) ??
      switchIn(files.slice(0, 1), 'allowManagedHooksOnly', true) ??
      variable('CLAUDE_CODE_SIMPLE')
    );
  },
  codex({ tree }) {
    const files = [join(tree.root, '.codex/config.toml'), codexConfig()];
    return switchIn(files, 'features.hooks', false) ?? switchIn(files, 'features.codex_hooks', false);
  },
  gemini() {
    const files = [join(process.cwd(), '.gemini'), geminiHome()].map((folder) =>
      join(folder, 'settings.json'),
    );
    const listing = files.find((file) =>
      textsIn(valueIn(file, 'hooksConfig', 'disabled')).includes('prewrite'),
    );
    return listing
      ? `hooksConfig.disabled in ${listing} switches the hooks off.`
      : switchIn(files, 'hooksConfig.enabled', false);
  },
  copilot({ tree }, { settingsPath }) {
    const files = [
      ...['settings.local.json', 'settings.json'].map((name) => join(tree.root, '.github/copilot', name)),
      ...['settings.json', 'config.json'].map((name) => join(copilotHome(), name)),
    ];
    return (
      switchIn([join(tree.root, settingsPath)], 'disableAllHooks', true) ??
      switchIn(files, 'disableAllHooks', true)
    );
  },
  opencode: () => variable('OPENCODE_DISABLE_PROJECT_CONFIG', 'OPENCODE_PURE'),
};

/** What the nearest entry for the working directory, or a folder above it, says. */
function nearest(
  entries: readonly (readonly [folder: string, isTrusted: boolean])[],
  folders: readonly string[] = foldersFrom(process.cwd()),
): boolean {
  const trust = new Map(entries.map(([folder, isTrusted]) => [realPathOf(folder), isTrusted]));
  return trust.get(folders.find((folder) => trust.has(folder)) ?? '') ?? false;
}

/** Codex trusts a hook by the digest of its settings, written with sorted keys. */
function codexDigest(
  event: string,
  matcher: unknown,
  { command, timeout = 600, statusMessage }: Payload,
): string {
  const hook = { async: false, command, statusMessage, timeout, type: 'command' };
  const identity = JSON.stringify({ event_name: event, hooks: [hook], matcher });
  return `sha256:${createHash('sha256').update(identity).digest('hex')}`;
}

/** The events whose hook Codex skips, as it is new, has changed or was disabled. */
function skippedByCodex(file: string): string[] {
  const states = objectIn(valueIn(codexConfig(), 'hooks', 'state'));
  const listIn = (value: unknown): Payload[] => (Array.isArray(value) ? value.map(objectIn) : []);
  const isSkipped = ([name, groups]: [string, unknown]): boolean => {
    const event = name.replace(/\B[A-Z]/g, '_$&').toLowerCase();
    return listIn(groups).some(({ matcher, hooks }, group) =>
      listIn(hooks).some((hook, index) => {
        const { enabled, trusted_hash: trusted } = objectIn(states[`${file}:${event}:${group}:${index}`]);
        const command =
          (process.platform === 'win32' && textIn(hook, 'commandWindows')) || textIn(hook, 'command');
        const runs = enabled !== false && trusted === codexDigest(event, matcher, { ...hook, command });
        return runsPrewriteHook(command ?? '') && !runs;
      }),
    );
  };
  return Object.entries(objectIn(valueIn(file, 'hooks')))
    .filter(isSkipped)
    .map(([name]) => name);
}

const TRUST: Partial<Record<HostName, Obstacle>> = {
  codex(project, { settingsPath }) {
    const { tree, repository } = project;
    const projects = Object.entries(objectIn(valueIn(codexConfig(), 'projects')));
    // A linked worktree has the trust, and the hooks, of the main one.
    const main = repository?.commonDirectory.endsWith('.git')
      ? dirname(repository.commonDirectory)
      : topOf(project);
    const entries = projects.map(
      ([folder, entry]) => [folder, objectIn(entry).trust_level === 'trusted'] as const,
    );
    if (!nearest(entries, [tree.root, topOf(project), main].map(realPathOf)))
      return 'Codex runs no hook until you trust this project, and then its hooks with /hooks.';
    const lists = [tree.root, join(main, repository?.prefix ?? '')]
      .map((folder) => join(folder, settingsPath))
      .filter((file) => textAt('', file))
      .map(skippedByCodex);
    if (lists.some((skipped) => skipped.length === 0)) return undefined;
    return `Codex skips the hooks for ${lists[0]?.join(', ')} until you trust and enable them with /hooks.`;
  },
  gemini() {
    const rules = Object.entries(
      objectIn(valueIn(env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(geminiHome(), 'trustedFolders.json'))),
    );
    const isTrusted =
      env.GEMINI_CLI_TRUST_WORKSPACE === 'true' ||
      valueIn(join(geminiHome(), 'settings.json'), 'security', 'folderTrust', 'enabled') === false ||
      nearest(
        rules.map(([path, level]) => [
          level === 'TRUST_PARENT' ? dirname(path) : path,
          level !== 'DO_NOT_TRUST',
        ]),
      );
    return isTrusted && env.GEMINI_CLI_TRUST_WORKSPACE !== 'false'
      ? undefined
      : 'Gemini CLI runs no hook until you trust this folder.';
  },
  copilot() {
    const folders = ['trustedFolders', 'trusted_folders'].flatMap((key) =>
      textsIn(valueIn(join(copilotHome(), 'config.json'), key)),
    );
    return nearest(folders.map((folder) => [folder, true]))
      ? undefined
      : 'Copilot runs no hook until you trust this folder.';
  },
};

export const switchedOff: Obstacle = (project, adapter) => SWITCHES[adapter.name]?.(project, adapter);
export const untrusted: Obstacle = (project, adapter) => TRUST[adapter.name]?.(project, adapter);
