import { once } from '../support/memo.js';
import { sorted } from '../support/order.js';
import { ancestorsOf, isInstalledPath } from './paths.js';
import type { Tree } from './tree.js';

/** New texts by path; null deletes the file. */
export type Edits = ReadonlyMap<string, string | null>;

const EMPTY: Tree = {
  root: '/project',
  paths: () => [],
  read: () => undefined,
  isFile: () => false,
  isDirectory: (path) => path === '',
  realPath: (path) => path,
};

/** A tree with some files replaced, which are also seen through links. */
export class Overlay implements Tree {
  readonly root: string;
  /** Never itself an overlay, so that two overlays of one tree compare cheaply. */
  readonly bottom: Tree;
  readonly edits: Edits;
  readonly #written = once(() => [...this.edits.keys()].filter((path) => this.edits.get(path) !== null));
  readonly #directories = once(() => new Set(this.#written().flatMap(ancestorsOf)));

  readonly paths: () => readonly string[] = once(() => {
    const kept = this.bottom.paths().filter((path) => !this.edits.has(path));
    return sorted([...kept, ...this.#written().filter((path) => !isInstalledPath(path))]);
  });

  constructor(under: Tree, edits: Edits) {
    const layers = layersOf(under);
    this.root = under.root;
    this.bottom = layers.bottom;
    this.edits = new Map([...layers.edits, ...edits]);
  }

  read(path: string): string | undefined {
    const real = this.realPath(path);
    return this.edits.has(real) ? (this.edits.get(real) ?? undefined) : this.bottom.read(real);
  }

  isFile(path: string): boolean {
    const real = this.realPath(path);
    return this.edits.has(real) ? this.edits.get(real) !== null : this.bottom.isFile(real);
  }

  isDirectory(path: string): boolean {
    const real = this.realPath(path);
    return this.#directories().has(real) || this.bottom.isDirectory(real);
  }

  realPath(path: string): string {
    return this.edits.has(path) ? path : this.bottom.realPath(path);
  }
}

export function layersOf(tree: Tree): Pick<Overlay, 'bottom' | 'edits'> {
  return tree instanceof Overlay ? tree : { bottom: tree, edits: new Map() };
}

/** The tree as it would be after the edits. */
export function withEdits(under: Tree, edits: Edits): Tree {
  return edits.size === 0 ? under : new Overlay(under, edits);
}

export function memoryTree(files: Edits): Tree {
  return withEdits(EMPTY, files);
}
