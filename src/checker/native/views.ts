import type { Snapshot } from 'typescript/async';
import type { Change } from '../../files/change.js';
import { ancestorsOf, isMainTsconfigPath, isScriptPath } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import type { Codebase } from '../../project/codebase.js';
import type { Resolver } from '../../project/resolver.js';
import { once } from '../../support/memo.js';
import { memoryLimit } from '../../support/memory-limit.js';
import { projectLibraries } from '../installed/libraries.js';
import { DiskWatch } from './disk-watch.js';
import { CompilerProcess, type Patience } from './process.js';
import { CompilerProjects } from './projects.js';
import { SeenSpecifiers } from './specifiers.js';
import type { Symlinks } from './symlinks.js';
import { type SharedState, type Texts, View } from './view.js';

/** The base, the tree as it stands and the last proposal. Each holds a checker's memory. */
const VIEWS_KEPT = 3;
/** Of the views that have checked more projects than this, only the last is kept. */
const WIDE_PROJECTS = 10;
/** From here on, the memory that more frequent collections save is worth their time. */
const LARGE_CHARACTERS = 2_000_000;

/** Whether the compiler can have a use for a file. */
export function isCompilerInput(path: string): boolean {
  return isScriptPath(path) || (/\.jsonc?$/.test(path) && !/(-lock|shrinkwrap)\.json$/.test(path));
}

export interface Nearest {
  readonly view: View;
  /** The tree that the view stands for. */
  readonly tree: Tree;
  readonly difference: Texts;
}

/** One compiler process, and the last few trees that it was shown. */
export class Views implements SharedState {
  readonly root: string;
  readonly watch: DiskWatch;
  readonly anchor = new Map<string, string>();
  readonly libraries: ReadonlyMap<string, string>;

  patience: Patience = { seconds: 0, endsStalled: false };
  readonly #savesMemory: boolean;
  readonly #seen = new SeenSpecifiers();
  readonly #projects = new WeakMap<Resolver, CompilerProjects>();
  readonly #isOverLimit = memoryLimit();
  #isClosed = false;
  #process: CompilerProcess | undefined;
  /** The most recently used first. */
  #views: View[] = [];
  #base: Tree;
  #baseDiffers: readonly string[] = [];
  /** Where either side of the change under review can differ from the anchor. */
  #differing: ReadonlySet<string> = new Set();

  constructor(first: Tree, isLasting: boolean) {
    this.root = first.root;
    this.watch = new DiskWatch(first.root);
    this.#base = first;
    this.libraries = projectLibraries(first, first.paths().filter(isMainTsconfigPath));
    for (const path of first.paths().filter(isCompilerInput)) {
      const text = first.read(path);
      if (text !== undefined) this.anchor.set(path, text);
      this.#note(first, path);
    }
    const characters = [...this.anchor.values()].reduce((sum, text) => sum + text.length, 0);
    this.#savesMemory = isLasting && characters > LARGE_CHARACTERS;
  }

  get process(): CompilerProcess {
    if (this.#isClosed) throw new Error('the native compiler was closed.');
    return (this.#process ??= new CompilerProcess(this.root, this.#savesMemory, () => this.patience));
  }

  projectsOf(codebase: Codebase): CompilerProjects {
    const known = this.#projects.get(codebase.resolver);
    const projects =
      known?.seenCount === this.#seen.count ? known : new CompilerProjects(codebase, this.#seen);
    this.#projects.set(codebase.resolver, projects);
    return projects;
  }

  /** False once the process has ended, or holds an old copy of something on disk. */
  isCurrent(): boolean {
    return this.#process?.isAlive !== false && !this.watch.seesChange();
  }

  isCurrentOnCloserLook(): boolean {
    const given = once(() => {
      const paths = [
        ...this.anchor.keys(),
        ...this.#differing,
        ...this.#views.flatMap(({ texts }) => [...texts.keys()]),
      ];
      return new Set([...paths, ...paths.flatMap(ancestorsOf)]);
    });
    return !this.watch.findsChange(given);
  }

  /** Must come before any question about the sides of a change. */
  turnTo({ before, after, files }: Change): void {
    if (before !== this.#base) {
      const added = before.paths().filter((path) => !this.anchor.has(path) && isCompilerInput(path));
      const edited = [...this.anchor.keys()].filter((path) => before.read(path) !== this.anchor.get(path));
      this.#base = before;
      this.#baseDiffers = [...added, ...edited];
      for (const path of this.#baseDiffers) this.#note(before, path);
    }
    const changed = files.map(({ path }) => path).filter(isCompilerInput);
    for (const path of changed) this.#note(after, path);
    this.#differing = new Set([...this.#baseDiffers, ...changed]);
  }

  /** The view from which a tree is fewest files away. A link cannot be taken back, so the links must be the same. */
  nearest(tree: Tree, links: Symlinks): Nearest | undefined {
    return this.#views
      .filter((view) => view.links === links || JSON.stringify(view.links) === JSON.stringify(links))
      .map((view) => ({ view, tree: view.tree, difference: view.differenceTo(tree, this.#differing) }))
      .sort((a, b) => a.difference.size - b.difference.size)[0];
  }

  viewOf(tree: Tree, links: Symlinks, nearest: Nearest | undefined = this.nearest(tree, links)): View {
    const whole = (): Texts => new Map([...this.#differing].map((path) => [path, tree.read(path) ?? null]));
    const view =
      nearest?.difference.size === 0
        ? nearest.view
        : new View(this, tree, links, nearest?.difference ?? whole(), nearest?.view);
    view.tree = tree;
    this.#views = [...new Set([view, nearest?.view ?? view, ...this.#views])];
    return view;
  }

  /** Forgets the views that were used longest ago. */
  trim(): void {
    const views = this.#views;
    const wide = views.filter(({ breadth }) => breadth > WIDE_PROJECTS);
    this.#views = views.filter((view) => wide.indexOf(view) < 1).slice(0, VIEWS_KEPT);
    for (const snapshot of new Set(views.flatMap((view) => view.snapshot ?? []))) this.release(snapshot);
  }

  release(snapshot: Snapshot): void {
    if (!this.#views.some((view) => view.snapshot === snapshot)) snapshot.dispose().catch(() => undefined);
  }

  /** Whether the process has grown so far that a fresh one should take its place. */
  async isTooLarge(): Promise<boolean> {
    return this.#isOverLimit((await this.#process?.residentBytes()) ?? 0);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#process?.close();
  }

  #note(tree: Tree, path: string): void {
    if (isScriptPath(path)) this.#seen.note(path, tree.read(path) ?? '');
  }
}
