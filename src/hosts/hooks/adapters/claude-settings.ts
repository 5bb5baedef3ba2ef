import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { objectIn, textsIn } from '../../../support/record.js';
import type { HookEvent } from '../event.js';
import type { Payload } from './adapter.js';

const MANAGED: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:/Program Files/ClaudeCode',
};

/** The variables that decide what a hook runs, or what it remembers. */
const HOOK_VARIABLE =
  /^(PATH|NODE_OPTIONS|HOME|XDG_STATE_HOME|CLAUDE_PROJECT_DIR|CLAUDE_CODE_(SHELL_PREFIX|SIMPLE))$/i;

export interface SettingsFile {
  readonly level: 'managed' | 'local' | 'project' | 'user';
  readonly path: string;
  readonly settings: Payload;
  readonly changedAt: number;
}

/** The settings of a session that was started in a folder. An earlier file outranks a later one. */
export function claudeSettings(folder: string): SettingsFile[] {
  const paths = [
    ['managed', join(MANAGED[process.platform] ?? '/etc/claude-code', 'managed-settings.json')],
    ['local', join(folder, '.claude/settings.local.json')],
    ['project', join(folder, '.claude/settings.json')],
    ['user', join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'), 'settings.json')],
  ] as const;
  return paths.map(([level, path]) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    const text = stats?.isFile() ? readFileSync(path, 'utf8').trim() : '';
    return { level, path, settings: objectIn(text), changedAt: Math.floor(stats?.ctimeMs ?? 0) };
  });
}

/** The files that would stop the hooks if they were loaded now. A reload takes them all, not only the changed one. */
export function disablingFiles(folder: string, changed: string | undefined): HookEvent['disabledBy'] {
  const files = claudeSettings(folder);
  const decisive = files.find(({ settings }) => typeof settings.disableAllHooks === 'boolean');
  const isWired = (event: string): boolean =>
    files.some(({ settings }) =>
      /prewrite\S* hook claude/.test(textsIn(objectIn(settings.hooks)[event]).join()),
    );
  return files
    .filter(
      (file) =>
        (file === decisive && file.settings.disableAllHooks === true) ||
        (file.level === 'project' && !['PreToolUse', 'PostToolUse', 'Stop', 'ConfigChange'].every(isWired)) ||
        (file.path === changed &&
          Object.keys(objectIn(file.settings.env)).some((name) => HOOK_VARIABLE.test(name))),
    )
    .map(({ path, changedAt }) => ({ path, changedAt }));
}

/** Whether another hook, which a plugin may bring, could answer a permission prompt in the person's place. */
export function mayAnswerByItself(folder: string): boolean {
  return claudeSettings(folder).some(
    ({ settings }) =>
      textsIn(objectIn(settings.hooks).PermissionRequest).length > 0 ||
      Object.values(objectIn(settings.enabledPlugins)).includes(true),
  );
}
