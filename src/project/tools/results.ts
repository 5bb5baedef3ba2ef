import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { blobId } from '../../files/content.js';
import { statOf } from '../../files/file-stats.js';
import { ListedTree } from '../../files/listed-tree.js';
import { layersOf } from '../../files/overlay.js';
import type { Tree } from '../../files/tree.js';
import { VERSION } from '../../support/installation.js';
import { perObject } from '../../support/memo.js';
import { digest } from '../../support/text.js';
import { checkoutFolder } from '../../support/user-state.js';
import { unlistedIn } from './unlisted.js';

const MOST_RESULTS = 100;

/** It reads only the files whose id is not known. */
export function digestOfFiles(tree: Tree, paths: readonly string[]): string {
  const { bottom, edits } = layersOf(tree);
  const idOf = (path: string): string =>
    (bottom instanceof ListedTree && !edits.has(path) ? bottom.listing.entries.get(path)?.id : undefined) ??
    blobId(Buffer.from(tree.read(path) ?? ''));
  return digest(paths.map((path) => `${path}\0${idOf(path)}`).join('\0'));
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
    const known = this.kept<Value>(key);
    if (known !== undefined) return known;
    const value = await run();
    if (isLasting(value)) this.keep(key, value);
    return value;
  }

  kept<Value>(key: unknown): Value | undefined {
    try {
      return JSON.parse(readFileSync(this.#pathOf(key), 'utf8')) as Value;
    } catch {
      return undefined;
    }
  }

  keep(key: unknown, value: unknown): void {
    mkdirSync(this.#folder, { recursive: true });
    const newestFirst = readdirSync(this.#folder)
      .map((name) => join(this.#folder, name))
      .map((path) => ({ path, time: statOf(path)?.mtimeMs ?? 0 }))
      .sort((a, b) => b.time - a.time);
    for (const { path } of newestFirst.slice(MOST_RESULTS)) rmSync(path, { force: true });
    const path = this.#pathOf(key);
    writeFileSync(`${path}.${process.pid}`, JSON.stringify(value));
    renameSync(`${path}.${process.pid}`, path);
  }

  #pathOf(key: unknown): string {
    return join(this.#folder, digest(VERSION, JSON.stringify(key)));
  }
}
