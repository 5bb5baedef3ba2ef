import { existsSync } from 'node:fs';
import type {
  APIRequest,
  BatchRequestsParams,
  CreateSnapshotParams,
  CreateSnapshotResponse,
  Diagnostic,
  ProjectId,
  ProjectResponse,
} from 'typescript/proto';
import { remember } from '../../support/memo.js';
import { plainText } from '../../support/text.js';
import { absolutePath, relativePath } from '../../files/paths.js';
import type { Tree } from '../../files/tree.js';
import type { Connection } from './connection.js';
import { isOverlay } from './diagnostic.js';
import type { DiskWatch } from './disk-watch.js';
import type { Symlinks } from './symlinks.js';
import type { CompilerProject } from './projects.js';

/** Texts by path; null hides a file that the disk may have. */
export type Texts = ReadonlyMap<string, string | null>;

/** What all the views of one process share. */
export interface SharedState {
  readonly root: string;
  readonly connection: Connection;
  readonly watch: DiskWatch;
  /** The files of the first tree. A view is kept as its difference from them. */
  readonly anchor: ReadonlyMap<string, string>;
  lastSnapshot: number;
  /** Frees a snapshot unless a view still stands on it. */
  release(snapshot: number): void;
}

/** A project that is open in a snapshot. */
interface Program {
  readonly id: ProjectId;
  readonly handle: number;
  readonly configErrors: readonly Diagnostic[];
  /** Absolute, and as of the last time that the program was ready. */
  readonly fileNames: readonly string[];
  readonly files: ReadonlySet<string>;
}

/** Requests about one project, to be sent before its snapshot is known to exist. */
export type Questions = (where: { snapshot: number; project: number }) => APIRequest[];

const STANDARD_LIBRARY = /\/@typescript\/typescript-[^/]+\/lib\/lib[^/]*\.d\.ts$|^bundled:/;

/** The compiler drops the connection at half a surrogate pair. */
function forCompiler(text: string): string {
  return (plainText(text) as string & { toWellFormed(): string }).toWellFormed();
}

/** One tree as the native compiler sees it: a snapshot, brought up to date for a project when that is asked about. */
export class View {
  tree: Tree;
  snapshot: number | undefined;
  readonly links: Symlinks;
  /** Where it differs from the anchor. */
  readonly texts: Map<string, string | null>;
  readonly #shared: SharedState;
  readonly #unsent: Map<string, string | null>;
  readonly #overlays: Map<string, string>;
  readonly #programs: Map<string, Program>;
  readonly #ready = new Set<string>();

  constructor(shared: SharedState, tree: Tree, links: Symlinks, difference: Texts, parent?: View) {
    this.#shared = shared;
    this.tree = tree;
    this.links = links;
    this.snapshot = parent?.snapshot;
    this.texts = new Map([...(parent?.texts ?? []), ...difference]);
    for (const [path, text] of difference) if (text === shared.anchor.get(path)) this.texts.delete(path);
    this.#unsent = new Map([...(parent ? parent.#unsent : shared.anchor), ...difference]);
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

  configErrors(project: CompilerProject): readonly Diagnostic[] {
    return this.#program(project).configErrors;
  }

  /** Builds the programs. The answers to `early` come with them, unless it turns out that they were asked too soon. */
  async open(
    projects: readonly CompilerProject[],
    early?: [CompilerProject, Questions],
  ): Promise<unknown[] | undefined> {
    const unready = projects.filter(({ name }) => !this.#ready.has(name));
    if (unready.length === 0) return undefined;
    // Snapshots are numbered in order, so the next one can be asked about in the request that makes it.
    const expected = this.#shared.lastSnapshot + 1;
    const handles = unready.map(({ name }) => this.#programs.get(name)?.handle);
    const isKnown = !handles.includes(undefined);
    const listings = (snapshot: number): APIRequest[] =>
      unready.map((project) => ({
        method: 'getSourceFileNames',
        params: { snapshot, project: this.#program(project).handle },
      }));
    const questions =
      isKnown && early ? early[1]({ snapshot: expected, project: this.#program(early[0]).handle }) : [];
    const [update, ...rest] = await this.#batch([
      this.#updateFor(unready),
      ...(isKnown ? listings(expected) : []),
      ...questions,
    ]);
    const snapshot = this.#adopt(resultOf(update) as CreateSnapshotResponse);
    const wasRight =
      snapshot === expected &&
      unready.every((project, index) => this.#program(project).handle === handles[index]);
    const listed = wasRight ? rest.splice(0, unready.length) : await this.#batch(listings(snapshot));
    unready.forEach((project, index) => this.#inspect(project, resultOf(listed[index]) as string[]));
    if (this.#unsent.size > 0) return this.open(unready);
    for (const { name } of unready) this.#ready.add(name);
    const isAnswered = wasRight && early !== undefined && rest.every(({ error }) => error === undefined);
    return isAnswered ? rest.map(resultOf) : undefined;
  }

  /** The project must be open. */
  async ask(project: CompilerProject, questions: Questions): Promise<unknown[]> {
    const where = { snapshot: this.snapshot as number, project: this.#program(project).handle };
    return (await this.#batch(questions(where))).map(resultOf);
  }

  /** Frees a project's checker and keeps its program. Only an edit does that, so a file gains blanks at its end. */
  async dropChecker(project: CompilerProject, path: string): Promise<void> {
    this.#unsent.set(path, this.tree.read(path) + ' '.repeat(1 + (this.#shared.lastSnapshot % 100)));
    this.#ready.delete(project.name);
    await this.open([project]);
  }

  #program({ name }: CompilerProject): Program {
    const program = this.#programs.get(name);
    if (!program) throw new Error(`the native compiler did not open ${name}.`);
    return program;
  }

  async #batch(requests: APIRequest[]): Promise<Response[]> {
    const params = { requests } as BatchRequestsParams;
    const { responses, continuationToken } = await this.#shared.connection.request('batchRequests', params);
    if (continuationToken) throw new Error('the native compiler has too much to report.');
    return responses;
  }

  #updateFor(projects: readonly CompilerProject[]): APIRequest {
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
    const changes: CreateSnapshotParams = {
      fileSystem: this.#unsent.size > 0 ? { kind: 'layer', files, removedPaths, symlinks } : undefined,
      openProjects: projects
        .filter(({ name }) => !this.#programs.has(name))
        .map(({ name }) => absolute(name)),
      // A change can outdate a program that was ready, such as one whose reference it rewrites.
      ensurePrograms: [...projects.map(({ name }) => name), ...this.#ready].flatMap(
        (name) => this.#programs.get(name)?.id ?? [],
      ),
    };
    this.#unsent.clear();
    return snapshot === undefined
      ? { method: 'createSnapshot', params: changes }
      : { method: 'updateSnapshot', params: { snapshot, changes } };
  }

  #adopt({ snapshot, projects }: CreateSnapshotResponse): number {
    const previous = this.snapshot;
    this.snapshot = snapshot;
    this.#shared.lastSnapshot = Math.max(this.#shared.lastSnapshot, snapshot);
    if (previous !== undefined) this.#shared.release(previous);
    for (const project of projects) this.#register(project);
    return snapshot;
  }

  #register({ id, handle, configFileName, parsedCommandLine }: ProjectResponse): void {
    const name = relativePath(this.#shared.root, configFileName ?? '');
    const { fileNames, files } = remember(this.#programs, name, () => {
      this.#shared.watch.addProject(name);
      return { id, handle, configErrors: [], fileNames: [], files: new Set<string>() };
    });
    this.#programs.set(name, { id, handle, configErrors: parsedCommandLine.errors ?? [], fileNames, files });
  }

  /** Hides the files that the compiler found on disk and the tree does not have, and watches the others from there. */
  #inspect(project: CompilerProject, fileNames: readonly string[]): void {
    const { root, anchor, watch } = this.#shared;
    const program = this.#program(project);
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
    this.#programs.set(project.name, { ...program, fileNames, files: new Set(paths) });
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

interface Response {
  readonly result?: unknown;
  readonly error?: string | undefined;
}

function resultOf(response: Response | undefined): unknown {
  if (response?.error !== undefined)
    throw new Error(`the native compiler failed: ${response.error.split('\n')[0]}`);
  return response?.result ?? [];
}
