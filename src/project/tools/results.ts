import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { statOf } from '../../files/file-stats.js';
import type { Tree } from '../../files/tree.js';
import { VERSION } from '../../support/installation.js';
import { perObject } from '../../support/memo.js';
import { digest } from '../../support/text.js';
import { checkoutFolder } from '../../support/user-state.js';
import { ToolError } from './runner.js';
import { unlistedIn } from './unlisted.js';

type Stored<Value> = { readonly value: Value } | { readonly timeout: string; readonly until: number };

const MOST_RESULTS = 100;
/** Long enough for a hook's retry to be told of a timeout, which would otherwise start the tool again for ever. */
const TIMEOUT_KEPT_FOR = 2 * 60 * 1000;

export function digestOfFiles(tree: Tree, paths: readonly string[]): string {
  const hash = createHash('sha256');
  for (const path of paths) {
    const text = tree.read(path) ?? '';
    hash.update(`${path}\0${text.length}\0`).update(text);
  }
  return hash.digest('hex');
}

const contentDigest = perObject((tree: Tree) => digestOfFiles(tree, tree.paths()));

/** Equal for as long as a tool would find the same in a copy of the tree. */
export function stateOf(tree: Tree): string {
  return digest(contentDigest(tree), unlistedIn(tree).stamp);
}

/** What a project's tools have answered. It is kept on disk, so it outlives a command or a hook's process. */
export class ToolResults {
  readonly #folder: string;

  constructor(root: string) {
    this.#folder = join(checkoutFolder(root), 'tools');
  }

  /** The result that is kept under a key, or else a new one. `isLasting` says whether to keep that. */
  async reuse<Value>(
    key: unknown,
    run: () => Promise<Value>,
    isLasting: (value: Value) => boolean = () => true,
  ): Promise<Value> {
    const known = this.#read<Value>(key);
    if (known && 'value' in known) return known.value;
    if (known && Date.now() < known.until) throw new ToolError(known.timeout);
    try {
      const value = await run();
      if (isLasting(value)) this.keep(key, value);
      return value;
    } catch (error) {
      if (error instanceof ToolError && error.timedOut)
        this.#write(key, { timeout: error.message, until: Date.now() + TIMEOUT_KEPT_FOR });
      throw error;
    }
  }

  kept<Value>(key: unknown): Value | undefined {
    const known = this.#read<Value>(key);
    return known && 'value' in known ? known.value : undefined;
  }

  keep(key: unknown, value: unknown): void {
    this.#write(key, { value });
  }

  #pathOf(key: unknown): string {
    return join(this.#folder, digest(VERSION, JSON.stringify(key)));
  }

  #read<Value>(key: unknown): Stored<Value> | undefined {
    try {
      return JSON.parse(readFileSync(this.#pathOf(key), 'utf8')) as Stored<Value>;
    } catch {
      return undefined;
    }
  }

  #write(key: unknown, stored: Stored<unknown>): void {
    mkdirSync(this.#folder, { recursive: true });
    const newestFirst = readdirSync(this.#folder)
      .map((name) => join(this.#folder, name))
      .map((path) => ({ path, time: statOf(path)?.mtimeMs ?? 0 }))
      .sort((a, b) => b.time - a.time);
    for (const { path } of newestFirst.slice(MOST_RESULTS)) rmSync(path, { force: true });
    const path = this.#pathOf(key);
    writeFileSync(`${path}.${process.pid}`, JSON.stringify(stored));
    renameSync(`${path}.${process.pid}`, path);
  }
}
