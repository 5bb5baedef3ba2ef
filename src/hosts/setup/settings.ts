import { getNodeValue } from 'jsonc-parser';
import type { Tree } from '../../engine/index.js';
import { ArgumentError } from '../../support/errors.js';
import { objectIn, textIn, textsIn } from '../../support/record.js';
import type { Adapter, Payload } from '../hooks/adapters/adapter.js';
import { JsonText } from './json-text.js';
import { hookCommand, runsPrewriteHook } from './launcher.js';

export interface InstalledHook {
  readonly matcher: string | undefined;
  readonly command: string;
}

/** A missing or blank file reads as an empty object. */
export function settingsIn(tree: Tree, path: string): JsonText {
  const text = tree.read(path) ?? '';
  if (tree.isDirectory(path)) throw new ArgumentError(`${path} is a folder, where a file is needed.`);
  return new JsonText(path, text.trim() === '' ? '{}\n' : text);
}

/** The entries for one event that run prewrite. */
export function installedHooks(settings: JsonText, event: string): InstalledHook[] {
  return settings.items('hooks', event).flatMap((node) => {
    const entry = objectIn(getNodeValue(node));
    const command = textsIn(entry).find(runsPrewriteHook);
    return command === undefined ? [] : [{ matcher: textIn(entry, 'matcher'), command }];
  });
}

function wantedBy(adapter: Adapter): ReturnType<Adapter['settings']> {
  const command = hookCommand(adapter.name);
  return adapter.settings({ guard: command, watch: command });
}

/** One that a person has tuned, or widened to every tool, counts as there. */
export function missingHooks(adapter: Adapter, settings: JsonText): { event: string; entry: Payload }[] {
  return Object.entries(wantedBy(adapter).hooks).flatMap(([event, entries]) => {
    const matchers = installedHooks(settings, event).map(({ matcher }) => matcher);
    return entries
      .filter((entry) => !matchers.some((matcher) => coversEveryTool(matcher) || matcher === entry.matcher))
      .map((entry) => ({ event, entry }));
  });
}

export function coversEveryTool(matcher: string = ''): boolean {
  return ['', '*', '.*'].includes(matcher);
}

/** The text of a host's settings, with the hooks that it lacks. */
export function settingsWithHooks(tree: Tree, adapter: Adapter): string {
  const settings = settingsIn(tree, adapter.settingsPath);
  const { version } = wantedBy(adapter);
  if (version !== undefined) settings.provide(['version'], version);
  settings.provide(['hooks'], {});
  for (const { event, entry } of missingHooks(adapter, settings)) {
    settings.provide(['hooks', event], []);
    settings.push(['hooks', event], entry);
  }
  return settings.text;
}
