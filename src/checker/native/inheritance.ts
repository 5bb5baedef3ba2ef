import { once } from '../../support/memo.js';
import { type Change, changeBetween } from '../../files/change.js';
import { codebaseOf } from '../../project/codebase.js';
import { reachesThroughGenerated } from './generated-reach.js';
import type { CompilerProject } from './projects.js';
import { changesNoShape, keepsDeclarations, typeImpactOf, WORTH_A_PROOF } from './reach.js';
import { type Assignment, knownErrors, CompiledSide } from './side.js';
import type { Nearest } from './views.js';

interface Candidate {
  readonly project: CompilerProject;
  readonly path: string;
}

/** Checking this much code takes about as long as resolving one file's imports. */
const CHARACTERS_PER_TRACED_FILE = 300;

/** A change grows step by step. What was found before the last step holds still, where that step cannot reach. */
export class Inheritance {
  readonly #change: Change;
  readonly #nearest: Nearest;
  readonly #after: CompiledSide;
  readonly #fileCount: number;
  readonly #step = once(() =>
    changeBetween(this.#nearest.tree, this.#after.codebase.tree, this.#nearest.difference.keys()),
  );
  readonly #keepsDeclarations = once(() => {
    const { tree, view } = this.#nearest;
    const earlier = (): CompiledSide => new CompiledSide(codebaseOf(tree), this.#after.projects, view);
    return keepsDeclarations(this.#step(), earlier, this.#after);
  });

  constructor(change: Change, nearest: Nearest, after: CompiledSide, fileCount: number) {
    this.#change = change;
    this.#nearest = nearest;
    this.#after = after;
    this.#fileCount = fileCount;
  }

  /** Whether a file was checked before the step, with a result that names no place in the step's files. */
  offers(project: CompilerProject, path: string): boolean {
    const { view, difference } = this.#nearest;
    const errors = difference.has(path) ? undefined : knownErrors(view, project, path);
    return errors?.every(({ related }) => related.every((note) => !difference.has(note.path))) ?? false;
  }

  /** Hands the after side the results for these files, where proving them costs less than checking again. */
  async passOn(assignment: Assignment): Promise<void> {
    const candidates = [...assignment].flatMap(([project, paths]) =>
      paths
        .filter((path) => !this.#after.isChecked(project, path) && this.offers(project, path))
        .map((path) => ({ project, path })),
    );
    if (candidates.length === 0) return;
    for (const { project, path } of await this.#unreached(candidates))
      this.#after.inherit(this.#nearest.view, project, path);
  }

  async #unreached(candidates: readonly Candidate[]): Promise<readonly Candidate[]> {
    if (changesNoShape(this.#step())) return candidates;
    const { difference } = this.#nearest;
    const size = this.#sizeOf(candidates.map(({ path }) => path));
    if (candidates.length < WORTH_A_PROOF && size < this.#sizeOf([...difference.keys()])) return [];
    if (await this.#keepsDeclarations()) return candidates;
    // Tracing a step reads the whole import graph. It saves little if the step redoes all of the change.
    const redoesAll = this.#change.files.every(({ path }) => difference.has(path));
    if (redoesAll || size <= this.#fileCount * CHARACTERS_PER_TRACED_FILE) return [];
    const { everything, files } = typeImpactOf(this.#step());
    if (everything || (await reachesThroughGenerated(this.#step(), this.#after))) return [];
    return candidates.filter(({ path }) => !files.has(path));
  }

  #sizeOf(paths: readonly string[]): number {
    return paths.reduce((sum, path) => sum + (this.#change.after.read(path)?.length ?? 0), 0);
  }
}
