import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Change } from '../files/change.js';
import { type Codebase, codebaseOf } from '../project/codebase.js';
import { pluginEntryOf, pluginFilesOf } from '../project/module-files.js';
import { RunnableCopy, runnablePathOf } from '../project/runnable-copy.js';
import type { RuleContext } from '../rules/context.js';
import type { Check, Resource } from '../rules/rule.js';
import { messageOf } from '../support/errors.js';
import { POLICY_PATHS } from '../support/find-root.js';
import { distFile } from '../support/installation.js';
import { remember } from '../support/memo.js';
import { digest } from '../support/text.js';
import { MESSAGES } from './messages.js';
import { ownChecks } from './rule-set.js';

/** One entry of the policy's `plugins`. One that did not load has a check that says why. */
export interface Plugin {
  readonly name: string;
  readonly checks: readonly Check[];
  readonly isLoaded: boolean;
}

const RULE = { name: 'plugin', gate: 'GATE_ERROR' } as const;
/** Imports a plugin from the root of its copy, as the project itself would. */
const ENTRY = 'prewrite-plugin.mjs';
const LOAD_LIMIT_MS = 30_000;

function skippedPlugin(name: string, reason: string): Plugin {
  const check = ({ skip }: RuleContext): [] => {
    skip({ rule: RULE.name, reason: `${name}: ${reason}` });
    return [];
  };
  return { name, checks: [{ rules: [RULE], check }], isLoaded: false };
}

export function unavailablePlugin(name: string): Plugin {
  return skippedPlugin(
    name,
    'A plugin needs a project on disk. Use openGate or prewrite check, or pass its rules as `rules`.',
  );
}

export function newPlugin(name: string): Plugin {
  return skippedPlugin(
    name,
    'The change adds this plugin, so it is not run. It applies from the next change.',
  );
}

function failedPlugin(name: string, path: string, cause: string): Plugin {
  const finding = { rule: RULE.name, path, message: MESSAGES.pluginFailed({ plugin: name, cause }) };
  return { name, checks: [{ rules: [RULE], check: () => [finding] }], isLoaded: false };
}

/** A plugin gets the prewrite that runs it, installed in the project or not. */
function ownUrlOf(specifier: string): string | undefined {
  return specifier === 'prewrite' ? pathToFileURL(distFile('index.js')).href : undefined;
}

/** Runs plugins as the base has them, from a copy, so that a changed version is never run. */
export class PluginLoader implements Resource {
  readonly #root: string;
  readonly #checks: readonly Check[];
  /** The default export, by the plugin's name and texts. */
  readonly #loaded = new Map<string, unknown>();
  readonly #copies: RunnableCopy[] = [];

  /** `checks` are those whose names are taken. */
  constructor(root: string, checks: readonly Check[]) {
    this.#root = root;
    this.#checks = checks;
  }

  async load(names: readonly string[], change: Change): Promise<Plugin[]> {
    const base = codebaseOf(change.before);
    const plugins: Plugin[] = [];
    for (const name of names) {
      try {
        const earlier = [...this.#checks, ...plugins.flatMap(({ checks }) => checks)];
        plugins.push({
          name,
          checks: ownChecks([await this.#exportOf(name, base)].flat(), earlier, name),
          isLoaded: true,
        });
      } catch (error) {
        const isMended = change.files.some(({ path }) => pluginFilesOf(base, name).includes(path));
        const path = pluginEntryOf(base, name) ?? POLICY_PATHS.find((file) => base.tree.isFile(file)) ?? '.';
        // Its files are protected, so a person decides on the repair.
        plugins.push(
          isMended
            ? skippedPlugin(
                name,
                `The base's version cannot be loaded, and the change replaces it: ${messageOf(error)}`,
              )
            : failedPlugin(name, path, messageOf(error)),
        );
      }
    }
    return plugins;
  }

  close(): void {
    for (const copy of this.#copies.splice(0)) copy.remove();
  }

  async #exportOf(name: string, base: Codebase): Promise<unknown> {
    const entry = pluginEntryOf(base, name);
    if (entry !== undefined && !base.tree.isFile(entry)) throw new Error('there is no such file.');
    const files = entry === undefined ? [] : pluginFilesOf(base, name);
    const key = digest(name, ...files.flatMap((path) => [path, base.text(path) ?? null]));
    if (this.#loaded.has(key)) return this.#loaded.get(key);

    const copy = new RunnableCopy(base, this.#root);
    try {
      copy.addModules(files, ownUrlOf);
      const target =
        entry === undefined
          ? name
          : pathToFileURL(join(copy.folder, runnablePathOf(base.tree.realPath(entry)))).href;
      copy.write(ENTRY, `export const plugin = await import(${JSON.stringify(target)});\n`);
      const loading = import(pathToFileURL(join(copy.folder, ENTRY)).href) as Promise<{
        plugin: { default?: unknown };
      }>;
      const { plugin } = await withinTime(loading);
      if (plugin.default === undefined) throw new Error('it has no default export.');
      this.#copies.push(copy);
      return remember(this.#loaded, key, () => plugin.default);
    } catch (cause) {
      copy.remove();
      const [firstLine = ''] = copy
        .withProjectPaths(messageOf(cause))
        .replace(` imported from ${ENTRY}`, '.')
        .split('\n');
      throw new Error(firstLine, { cause });
    }
  }
}

function withinTime<Result>(loading: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => reject(new Error(`it did not load in ${LOAD_LIMIT_MS / 1000} seconds.`)),
      LOAD_LIMIT_MS,
    );
    loading.finally(() => clearTimeout(timer)).then(resolve, reject);
  });
}
