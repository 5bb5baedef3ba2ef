import { existsSync } from 'node:fs';
import type { Diagnostic, Program, Project, Snapshot } from 'typescript/async';
import { absolutePath, isOwn, relativePath } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import { plainText } from '../../support/text.js';
import { isOverlay } from './diagnostic.js';
import type { DiskWatch } from './disk-watch.js';
import type { CompilerProcess } from './process.js';
import type { CompilerProject } from './projects.js';
import type { Symlinks } from './symlinks.js';

/** Texts by path; null hides a file that the disk may have. */
export type Texts = ReadonlyMap<string, string | null>;

/** What all the views of one process share. */
export interface SharedState {
  readonly root: string;
  readonly process: CompilerProcess;
  readonly watch: DiskWatch;
  /** The files of the first tree. A view is kept as its difference from them. */
  readonly anchor: ReadonlyMap<string, string>;
  /** What takes the place of the compiler's standard library. */
  readonly libraries: ReadonlyMap<string, string>;

  /** Frees a snapshot unless a view still stands on it. */
  release(snapshot: Snapshot): void;
}

/** A project that is open in a snapshot. */
interface OpenProject {
  readonly id: Project['id'];
  /** Absolute, and as of the last time that the program was ready. */
  readonly fileNames: readonly string[];
  readonly files: ReadonlySet<string>;
  /** Those that are git-ignored, and not installed. */
  readonly generated: readonly string[];
}

const STANDARD_LIBRARY = /\/@typescript\/typescript-[^/]+\/lib\/lib[^/]*\.d\.ts$|^bundled:/;

/** The compiler drops the connection at half a surrogate pair. */
function forCompiler(text: string): string {
  return (plainText(text) as string & { toWellFormed(): string }).toWellFormed();
}

/** One tree as the native compiler sees it: a snapshot, brought up to date for a project when that is asked about. */
export class View {
  tree: Tree;
  snapshot: Snapshot | undefined;
  /** The base that it was last compared with, and the files within that change's reach that have errors. */
  compared: { readonly base: Tree; readonly faulty: readonly string[] } | undefined;
  readonly links: Symlinks;
  /** Where it differs from the anchor. */
  readonly texts: Map<string, string | null>;
  readonly #shared: SharedState;
  readonly #unsent: Map<string, string | null>;
  readonly #overlays: Map<string, string>;
  readonly #programs: Map<string, OpenProject>;
  readonly #ready = new Set<string>();

  constructor(shared: SharedState, tree: Tree, links: Symlinks, difference: Texts, parent?: View) {
    this.#shared = shared;
    this.tree = tree;
    this.links = links;
    this.snapshot = parent?.snapshot;
    this.texts = new Map([...(parent?.texts ?? []), ...difference]);
    for (const [path, text] of difference) if (text === shared.anchor.get(path)) this.texts.delete(path);
    this.#unsent = new Map([
      ...(parent ? parent.#unsent : [...shared.libraries, ...shared.anchor]),
      ...difference,
    ]);
    this.#overlays = new Map(parent ? parent.#overlays : []);
    this.#programs = new Map(parent ? parent.#programs : []);
  }

  /** How many projects it has built. */
  get breadth(): number {
    return this.#ready.size;
  }

  holds(project: CompilerProject, path: string): boolean {
    return this.#programs.get(project.name)?.files.has(path) ?? false;
  }

  generatedFiles(project: CompilerProject): readonly string[] {
    return this.#programs.get(project.name)?.generated ?? [];
  }

  configErrors(project: CompilerProject): readonly Diagnostic[] {
    return this.#project(project).parsedCommandLine.errors ?? [];
  }

  /** The project must be open. */
  program(project: CompilerProject): Program {
    return this.#project(project).program;
  }

  /** Builds the programs. */
  async open(projects: readonly CompilerProject[]): Promise<void> {
    const unready = projects.filter(({ name }) => !this.#ready.has(name));
    if (unready.length === 0) return;
    await this.#update(unready);
    await Promise.all(
      unready.map(async (project) =>
        this.#inspect(project, await this.program(project).getSourceFileNames()),
      ),
    );
    if (this.#unsent.size > 0) return this.open(unready);
    for (const { name } of unready) this.#ready.add(name);
  }

  #project({ name }: CompilerProject): Project {
    const id = this.#programs.get(name)?.id;
    const project = id === undefined ? undefined : this.snapshot?.getProject(id);
    if (!project) throw new Error(`the native compiler did not open ${name}.`);
    return project;
  }

  async #update(projects: readonly CompilerProject[]): Promise<void> {
    const absolute = (path: string): string => absolutePath(this.#shared.root, path);
    for (const [path, text] of projects.flatMap((project) => [...project.overlays()])) {
      if (this.#overlays.get(path) !== text) this.#unsent.set(path, text);
      this.#overlays.set(path, text);
    }
    const files: Record<string, string> = {};
    const removedPaths: string[] = [];
    for (const [path, text] of this.#unsent) {
      if (text === null) removedPaths.push(absolute(path));
      else files[absolute(path)] = forCompiler(text);
    }
    const { snapshot } = this;
    const symlinks = snapshot === undefined ? this.links : undefined;
    const changes = {
      fileSystem:
        this.#unsent.size > 0 ? { kind: 'layer' as const, files, removedPaths, symlinks } : undefined,
      openProjects: projects
        .filter(({ name }) => !this.#programs.has(name))
        .map(({ name }) => absolute(name)),
      // A change can outdate a program that was ready, such as one whose reference it rewrites.
      ensurePrograms: [...projects.map(({ name }) => name), ...this.#ready].flatMap(
        (name) => this.#programs.get(name)?.id ?? [],
      ),
    };
    this.#unsent.clear();
    this.snapshot = await (snapshot?.update(changes) ?? this.#shared.process.api.createSnapshot(changes));
    if (snapshot) this.#shared.release(snapshot);
    for (const { id, configFileName = '' } of this.snapshot.getProjects()) {
      const name = relativePath(this.#shared.root, configFileName);
      if (this.#programs.has(name)) continue;
      this.#shared.watch.addProject(name);
      this.#programs.set(name, { id, fileNames: [], files: new Set(), generated: [] });
    }
  }

  /** Hides the files that the compiler found on disk and the tree does not have, and watches the others from there. */
  #inspect(project: CompilerProject, fileNames: readonly string[]): void {
    const { root, anchor, watch } = this.#shared;
    const program = this.#programs.get(project.name) as OpenProject;
    const known = program.fileNames;
    if (fileNames.length === known.length && fileNames.every((name, index) => name === known[index])) return;
    const paths = fileNames
      .filter((name) => !STANDARD_LIBRARY.test(name))
      .map((name) => relativePath(root, name));
    for (const path of paths.filter((found) => !program.files.has(found) && !isOverlay(found))) {
      const isFromDisk = !anchor.has(path) && !this.texts.has(path);
      if (!isFromDisk || this.tree.isFile(path)) {
        watch.addFile(path, isFromDisk);
        continue;
      }
      this.texts.set(path, null);
      this.#unsent.set(path, null);
    }
    const generated = paths.filter((path) => isOwn(path) && !anchor.has(path) && !this.texts.has(path));
    this.#programs.set(project.name, { ...program, fileNames, files: new Set(paths), generated });
  }

  /** What to change to get from this view to a tree, which differs from the anchor at most in `paths`. */
  differenceTo(tree: Tree, paths: ReadonlySet<string>): Texts {
    const { anchor, root } = this.#shared;
    const difference = new Map<string, string | null>();
    for (const path of new Set([...this.texts.keys(), ...paths])) {
      const wanted = tree.read(path) ?? null;
      const held = this.texts.has(path) ? this.texts.get(path) : anchor.get(path);
      const isAbsent = held === undefined && wanted === null && !existsSync(absolutePath(root, path));
      if (held !== wanted && !isAbsent) difference.set(path, wanted);
    }
    return difference;
  }
}
