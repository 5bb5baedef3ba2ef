import { hasPolicy, locate } from '../../engine/index.js';
import { currentProject, type ProjectState, writeFiles } from '../../engine/project-state.js';
import { ArgumentError } from '../../support/errors.js';
import { POLICY_PATHS } from '../../support/find-root.js';
import { printable } from '../../support/terminal.js';
import { plainText } from '../../support/text.js';
import { printUpkeep } from '../cli/report.js';
import type { Adapter } from '../hooks/adapters/adapter.js';
import { adapterFor, HOST_NAMES } from '../hooks/adapters/index.js';
import type { HostName } from '../hooks/event.js';
import { ADR_SKILL, ADR_SKILL_PATHS } from './adr-skill.js';
import { unowned } from './code-owners.js';
import { installedFolder, launcherFiles } from './launcher.js';
import { policyText } from './policy-text.js';
import { isWired, settingsPathHere, settingsWithHooks } from './settings.js';

export interface InitOptions {
  readonly host?: readonly HostName[];
  readonly observe?: boolean;
  readonly here?: boolean;
}

/** Works out every file before it writes one, so that a refusal leaves the project as it was. */
export async function runInit(options: InitOptions): Promise<void> {
  const { host: hosts = [], observe = false } = options;
  const project = await currentProject();
  const { tree } = project;
  const known = await Promise.all(HOST_NAMES.map(adapterFor));
  const adapters = known.filter((adapter) => hosts.includes(adapter.name) || isWired(tree, adapter));
  const wanted = [...(await policyFile(project, observe)), ...hostFiles(project, adapters, options)];
  const files = new Map(
    wanted.filter(([path, text]) => plainText(tree.read(path) ?? '') !== plainText(text)),
  );
  const shared = [...files.keys()].find((path) => locate(tree.root, path) === undefined);
  if (shared)
    throw new ArgumentError(`${shared} leads out of the project through a link, so nothing was written.`);

  if (files.size === 0) process.stdout.write('Everything is in place already.\n');
  printUpkeep({ written: writeFiles(tree, files), notes: [] });
  const notes = [...nextSteps(project, adapters, files.size > 0), ...ownerAdvice(project, adapters)];
  for (const note of notes) process.stdout.write(`\n${printable(note)}\n`);
}

async function policyFile(project: ProjectState, observe: boolean): Promise<[string, string][]> {
  const { tree, policy } = project;
  const existing = POLICY_PATHS.find((path) => tree.isFile(path));
  if (existing === undefined) {
    const { survey } = await import('../../engine/inspect/survey.js');
    const installedIn = installedFolder(tree) ?? 'node_modules/prewrite';
    return [['prewrite.yaml', policyText(survey(project), `./${installedIn}`, observe)]];
  }
  if (!observe || policy.hooks?.mode === 'observe') return [];
  throw new ArgumentError(
    `${existing} exists, and init never edits a policy. Set hooks.mode to observe in it.`,
  );
}

function hostFiles(
  { tree }: ProjectState,
  adapters: readonly Adapter[],
  { host: named = [], here }: InitOptions,
): [string, string][] {
  if (adapters.length === 0) return [];
  const settings = adapters.flatMap((adapter) =>
    [adapter.settingsPath, settingsPathHere(tree, adapter)]
      .filter((path) => here || path === adapter.settingsPath || isWired(tree, adapter, path))
      .map((path): [string, string] => [path, settingsWithHooks(tree, adapter, path)]),
  );
  const skills = adapters
    .filter(({ name }) => named.includes(name))
    .map(({ name }) => ADR_SKILL_PATHS[name])
    .filter((path) => !tree.isFile(path));
  // The launcher comes first, since a running host takes up new settings at once.
  return [...launcherFiles(tree), ...settings, ...skills.map((path): [string, string] => [path, ADR_SKILL])];
}

function nextSteps({ tree }: ProjectState, adapters: readonly Adapter[], wrote: boolean): string[] {
  if (!wrote) return [];
  if (adapters.length === 0)
    return ["Commit the policy. To guard an agent's writes, run `prewrite init --host NAME`."];
  return [
    'Commit these files, then run `prewrite doctor`.',
    hasPolicy(tree) &&
      'They are protected: if `prewrite check` names them, record your yes with `prewrite approve`.',
    installedFolder(tree) === undefined &&
      "Add prewrite to the project's devDependencies, or the hooks will refuse every edit on a machine that lacks it.",
    adapters.some(({ name }) => name === 'codex') &&
      'Codex skips new and changed hooks until you trust them with /hooks.',
  ].filter((note) => note !== false);
}

function ownerAdvice(project: ProjectState, adapters: readonly Adapter[]): string[] {
  const { file, patterns } = unowned(
    project,
    adapters.map(({ settingsPath }) => settingsPath),
  );
  if (patterns.length === 0) return [];
  const lines = patterns.map((pattern) => `\n  ${pattern} @OWNER`).join('');
  return [`So that a person reviews what decides a verdict, add to ${file}:${lines}`];
}
