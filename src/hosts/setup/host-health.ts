import type { ProjectState } from '../../engine/project-state.js';
import { messageOf } from '../../support/errors.js';
import { plainText } from '../../support/text.js';
import type { Adapter } from '../hooks/adapters/adapter.js';
import { switchedOff, untrusted } from './host-obstacles.js';
import { hookCommand, LAUNCHER_PATH, launcherFiles } from './launcher.js';
import { faultOf, guardAmong } from './probe.js';
import {
  installedHooks,
  isWired,
  missingHooks,
  settingsIn,
  settingsPathHere,
  settingsWithHooks,
} from './settings.js';

export interface Health {
  readonly state: 'enforced' | 'observed' | 'outdated' | 'inactive' | 'found' | 'absent' | 'broken';
  readonly subject: string;
  readonly detail: string;
}

/** The events that 0.1.0 had no hook for, and without which the rest still works. */
const LATER_EVENTS: Partial<Record<Adapter['name'], string>> = {
  claude: 'ConfigChange',
  codex: 'SubagentStop',
  copilot: 'subagentStop',
};

/** What is wrong with the hooks in a settings file, as tried on a bad edit and a good one. */
function faultIn({ tree, policy }: ProjectState, adapter: Adapter, path: string): string | undefined {
  const observes = policy.hooks?.mode === 'observe';
  if (adapter.settings === undefined) return faultOf(adapter, hookCommand(adapter.name), tree.root, observes);
  const repair = `Run \`prewrite init --host ${adapter.name}\`.`;
  const settings = settingsIn(tree, path);
  const guard = guardAmong(installedHooks(settings, adapter.writeEvent), adapter);
  if (!guard) return `${path} has no hook before a write. ${repair}`;
  const missing = new Set(missingHooks(adapter, settings).map(({ event }) => event));
  missing.delete(LATER_EVENTS[adapter.name] ?? '');
  return (
    faultOf(adapter, guard.command, tree.root, observes) ??
    (missing.size > 0
      ? `Edits are judged, but ${path} lacks hooks for ${[...missing].join(', ')}. ${repair}`
      : undefined)
  );
}

/** The file that `init` would bring up to date. */
function outdatedFile({ tree }: ProjectState, adapter: Adapter, path: string): string | undefined {
  const wanted = [
    [path, settingsWithHooks(tree, adapter, path)],
    [LAUNCHER_PATH, launcherFiles(tree).get(LAUNCHER_PATH)],
  ];
  return wanted.find(([file = '', text = '']) => plainText(tree.read(file) ?? '') !== plainText(text))?.[0];
}

function examine(project: ProjectState, adapter: Adapter): Omit<Health, 'subject'> {
  const { tree, policy } = project;
  const { title } = adapter;
  const path = settingsPathHere(tree, adapter);
  if (!isWired(tree, adapter, path)) {
    if (!isWired(tree, adapter)) return { state: 'absent', detail: 'No hook is installed.' };
    const detail = `${title} runs no hook if it is started in this folder. Start it in ${tree.root}, or run \`prewrite init --here\`.`;
    return { state: 'inactive', detail };
  }
  const fault = faultIn(project, adapter, path) ?? switchedOff(project, adapter);
  if (fault) return { state: 'broken', detail: fault };

  const outdated = outdatedFile(project, adapter, path);
  const upgrade = outdated && `${outdated} is not as this version writes it. Run \`prewrite init\`.`;
  const obstacle = untrusted(project, adapter);
  if (obstacle) return { state: 'inactive', detail: upgrade ? `${obstacle} ${upgrade}` : obstacle };
  const observes = policy.hooks?.mode === 'observe';
  const outcome = observes
    ? 'A bad edit was logged and let through.'
    : 'A bad edit was denied, and a good one passed.';
  if (upgrade) return { state: 'outdated', detail: adapter.settings ? `${outcome} But ${upgrade}` : upgrade };
  return { state: observes ? 'observed' : 'enforced', detail: outcome };
}

export function hostHealth(project: ProjectState, adapter: Adapter): Health {
  try {
    return { subject: adapter.title, ...examine(project, adapter) };
  } catch (error) {
    return { subject: adapter.title, state: 'broken', detail: messageOf(error) };
  }
}
