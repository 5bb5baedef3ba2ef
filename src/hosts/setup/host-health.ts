import { getNodeValue } from 'jsonc-parser';
import type { Tree } from '../../engine/index.js';
import type { ProjectState } from '../../engine/project-state.js';
import { messageOf } from '../../support/errors.js';
import type { Adapter } from '../hooks/adapters/adapter.js';
import type { HostName } from '../hooks/event.js';
import { faultOf, guardAmong } from './probe.js';
import { installedHooks, missingHooks, settingsIn } from './settings.js';

export interface Health {
  readonly state: 'enforced' | 'observed' | 'found' | 'absent' | 'broken';
  readonly subject: string;
  readonly detail: string;
}

type Switch = readonly [path: string, keys: readonly string[], isOff: (value: unknown) => boolean];

const isTrue = (value: unknown): boolean => value === true;

/** The project's settings with which a host runs no hook at all. */
const SWITCHES: Partial<Record<HostName, readonly Switch[]>> = {
  claude: [
    ['.claude/settings.json', ['disableAllHooks'], isTrue],
    ['.claude/settings.local.json', ['disableAllHooks'], isTrue],
  ],
  copilot: [['.github/hooks/prewrite.json', ['disableAllHooks'], isTrue]],
  gemini: [
    ['.gemini/settings.json', ['hooksConfig', 'enabled'], (value) => value === false],
    [
      '.gemini/settings.json',
      ['hooksConfig', 'disabled'],
      (names) => Array.isArray(names) && names.includes('prewrite'),
    ],
  ],
};

function switchedOff(tree: Tree, host: HostName): string | undefined {
  const [path, keys] =
    SWITCHES[host]?.find(([file, key, isOff]) => {
      const node = settingsIn(tree, file).find(...key);
      return node !== undefined && isOff(getNodeValue(node));
    }) ?? [];
  return keys && `${keys.join('.')} in ${path} switches the hooks off.`;
}

function examine({ tree, policy }: ProjectState, adapter: Adapter): Omit<Health, 'subject'> {
  const { name, settingsPath, writeEvent } = adapter;
  const repair = `Run \`prewrite init --host ${name}\`.`;
  const settings = settingsIn(tree, settingsPath);
  if (!/prewrite\S* hook/.test(settings.text))
    return { state: 'absent', detail: `No hook is installed. ${repair}` };

  const guard = guardAmong(installedHooks(settings, writeEvent), adapter);
  if (!guard) return { state: 'broken', detail: `${settingsPath} has no hook before a write. ${repair}` };
  const observes = policy.hooks?.mode === 'observe';
  const missing = [...new Set(missingHooks(adapter, settings).map(({ event }) => event))].join(', ');
  const fault =
    switchedOff(tree, name) ??
    faultOf(adapter, guard.command, tree.root, observes) ??
    (missing && `Edits are judged, but ${settingsPath} lacks hooks for ${missing}. ${repair}`);
  if (fault) return { state: 'broken', detail: fault };
  const outcome = observes
    ? 'A bad edit was logged and let through.'
    : 'A bad edit was denied, and a good one passed.';
  const proviso = name === 'codex' ? ' Codex runs the hook only once you trust it with /hooks.' : '';
  return { state: observes ? 'observed' : 'enforced', detail: outcome + proviso };
}

export function hostHealth(project: ProjectState, adapter: Adapter): Health {
  try {
    return { subject: adapter.title, ...examine(project, adapter) };
  } catch (error) {
    return { subject: adapter.title, state: 'broken', detail: messageOf(error) };
  }
}
