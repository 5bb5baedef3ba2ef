import { readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { getNodeValue } from 'jsonc-parser';
import { realRoot, type Tree } from '../../engine/index.js';
import { ArgumentError } from '../../support/errors.js';
import { distFile } from '../../support/installation.js';
import { objectIn, textIn, textsIn } from '../../support/record.js';
import type { Adapter, Payload, Settings } from '../hooks/adapters/adapter.js';
import { JsonText, memberOf } from './json-text.js';
import { guardCommand, hookCommand, runsPrewriteHook } from './launcher.js';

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

function wantedBy(adapter: Adapter): Settings {
  const commands = { command: hookCommand(adapter.name), guard: guardCommand(adapter.name) };
  return adapter.settings?.(commands) ?? { hooks: {} };
}

export function coversEveryTool(matcher: string = ''): boolean {
  return ['', '*', '.*'].includes(matcher);
}

/** One that a person has tuned, or widened to every tool, counts as there. So does one of an earlier release. */
export function missingHooks(adapter: Adapter, settings: JsonText): { event: string; entry: Payload }[] {
  return Object.entries(wantedBy(adapter).hooks).flatMap(([event, entries]) => {
    const matchers = installedHooks(settings, event).map(
      ({ matcher = '' }) => adapter.formerMatchers?.[matcher] ?? matcher,
    );
    return entries
      .filter((entry) => !matchers.some((matcher) => coversEveryTool(matcher) || matcher === entry.matcher))
      .map((entry) => ({ event, entry }));
  });
}

/** The next change that an entry of an earlier release needs. A command that a person has changed is theirs. */
function nextUpgrade(adapter: Adapter, settings: JsonText): Parameters<JsonText['set']> | undefined {
  const plain = hookCommand(adapter.name);
  const written = [plain, guardCommand(adapter.name)];
  for (const [event, [wanted = {}]] of Object.entries(wantedBy(adapter).hooks)) {
    const handler = objectIn(Array.isArray(wanted.hooks) ? wanted.hooks[0] : wanted);
    const commands = Object.entries(handler).filter(
      ([, value]) => typeof value === 'string' && runsPrewriteHook(value),
    );
    for (const entry of settings.items('hooks', event)) {
      const handlers = memberOf(entry, 'hooks')?.children ?? [entry];
      const own = handlers.find((node) => textsIn(getNodeValue(node)).some((text) => written.includes(text)));
      if (own === undefined) continue;
      const matcher = adapter.formerMatchers?.[String(memberOf(entry, 'matcher')?.value)];
      // A matcher that other hooks share stays as it is for them.
      if (matcher !== undefined && handlers.length === 1) return [entry, 'matcher', matcher];
      const [key, command] =
        commands.find(
          ([name, value]) =>
            value !== memberOf(own, name)?.value && (memberOf(own, name)?.value ?? plain) === plain,
        ) ?? [];
      if (key !== undefined) return [own, key, command];
    }
  }
  return undefined;
}

/** Whether a host has been set up, by any release. */
export function isWired(tree: Tree, adapter: Adapter, path: string = adapter.settingsPath): boolean {
  return adapter.settings ? /prewrite\S* hook/.test(tree.read(path) ?? '') : tree.isFile(path);
}

/** The text of a host's settings, with the hooks that it lacks and the rest brought up to date; or that of its plugin. */
export function settingsWithHooks(tree: Tree, adapter: Adapter, path: string = adapter.settingsPath): string {
  if (adapter.settings === undefined) return readFileSync(distFile(`${adapter.name}-plugin.js`), 'utf8');
  const settings = settingsIn(tree, path);
  const { version } = wantedBy(adapter);
  if (version !== undefined) settings.provide(['version'], version);
  settings.provide(['hooks'], {});
  for (let upgrade; (upgrade = nextUpgrade(adapter, settings));) settings.set(...upgrade);
  for (const { event, entry } of missingHooks(adapter, settings)) {
    settings.provide(['hooks', event], []);
    settings.push(['hooks', event], entry);
  }
  return settings.text;
}

/** Where a host that is started in the working directory would look for its settings. */
export function settingsPathHere(tree: Tree, { settingsPath, ignoresFoldersAbove }: Adapter): string {
  const folder = ignoresFoldersAbove ? relative(tree.root, realRoot('.')) : '';
  return join(folder, settingsPath).replaceAll(sep, '/');
}
