import { readFileSync, statSync } from 'node:fs';
import { readData } from '../../data/read.js';
import { absolutePath } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import { PROTECTED_PATH_RULE } from '../../policy/protected-paths.js';
import { sorted } from '../../support/order.js';
import { objectIn } from '../../support/record.js';
import { digest, plainText } from '../../support/text.js';
import { toViolation } from '../../verdict/finding.js';
import type { Violation } from '../../verdict/violation.js';
import { MESSAGES } from '../messages.js';
import type { OpenCall, RunState } from './state.js';

/** The host itself saves to these during a call, when its user answers "always allow". */
const PERSONAL_SETTINGS = ['.claude/settings.local.json', '.github/copilot/settings.local.json'];
const SETTINGS = [
  ...PERSONAL_SETTINGS,
  '.claude/settings.json',
  '.codex/config.toml',
  '.codex/hooks.json',
  '.cursor/hooks.json',
  '.gemini/settings.json',
];

function jsonWiring(text: string): object {
  const { hooks, hooksConfig, disableAllHooks, env } = objectIn(text.trim());
  return { hooks, hooksConfig, disableAllHooks, env };
}

/** Codex has hooks on unless a feature says otherwise, at the top or in a profile. */
function turnsHooksOff(settings: unknown): boolean {
  const { hooks, codex_hooks: olderName } = objectIn(objectIn(settings).features);
  return hooks === false || olderName === false;
}

function codexWiring(text: string): object {
  const settings = objectIn(text ? readData(plainText(text), 'toml').documents[0]?.value : undefined);
  const profiles = Object.entries(objectIn(settings.profiles));
  const offIn = profiles.filter(([, profile]) => turnsHooksOff(profile)).map(([name]) => name);
  const isOff = turnsHooksOff(settings) || offIn.includes(String(settings.profile));
  return { hooks: settings.hooks, isOff, offIn: sorted(offIn) };
}

/** A digest of the settings that decide which hooks run, and how. */
function wiringIn(path: string, text: string = ''): string {
  return digest(JSON.stringify(path.endsWith('.toml') ? codexWiring(text) : jsonWiring(text)));
}

function wiringAt(root: string, path: string): string {
  const file = absolutePath(root, path);
  const isFile = statSync(file, { throwIfNoEntry: false })?.isFile();
  return wiringIn(path, isFile ? readFileSync(file, 'utf8') : undefined);
}

function isOwn(tree: Tree, path: string): boolean {
  return tree.isFile(path) && tree.paths().includes(path);
}

/** Whether a file's change is of the kind that a host makes for its user, and leaves the hooks alone. */
export function isHostsOwnChange(path: string, before: Tree, after: Tree): boolean {
  return (
    PERSONAL_SETTINGS.includes(path) && wiringIn(path, before.read(path)) === wiringIn(path, after.read(path))
  );
}

/** The wiring in the settings files that a comparison of trees would miss, as git may ignore them. */
export function unlistedWiring(tree: Tree): Map<string, string> {
  const unlisted = SETTINGS.filter((path) => !isOwn(tree, path));
  return new Map(unlisted.map((path) => [path, wiringAt(tree.root, path)]));
}

/** Puts what has changed there during a command down to its run. */
export function noteRewiring(run: RunState, { wiring = new Map() }: OpenCall, tree: Tree): void {
  for (const [path, found] of wiring) {
    const to = wiringAt(tree.root, path);
    if (to === found || isOwn(tree, path)) continue;
    const earlier = run.rewired?.get(path);
    (run.rewired ??= new Map()).set(path, { from: earlier?.to === found ? earlier.from : found, to });
    run.hasNews = true;
  }
}

/** The run's changes to the wiring that are still in place. One that somebody else has edited since is theirs. */
export function rewirings({ rewired = new Map() }: RunState, root: string): Violation[] {
  return [...rewired]
    .filter(([path, { from, to }]) => from !== to && wiringAt(root, path) === to)
    .map(([path, { to }]) =>
      toViolation(PROTECTED_PATH_RULE, { path, form: to, message: MESSAGES.hooksRewired({ path }) }),
    );
}
