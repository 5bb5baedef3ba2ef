import type { Change } from '../../files/change.js';
import { changeOf } from '../../files/compare-trees.js';
import { codebaseOf } from '../../project/codebase.js';
import { once } from '../../support/memo.js';
import type { CompilerProject } from './projects.js';
import { reachedFiles } from './reached-files.js';
import { type Assignment, CompiledSide, knownErrors } from './side.js';
import type { Nearest } from './views.js';

/** A change grows step by step. What was found before the last step holds still, where that step cannot reach. */
export class Inheritance {
  readonly step: Change;
  readonly #nearest: Nearest;
  readonly #after: CompiledSide;
  readonly #earlier: () => CompiledSide;

  /** The files whose errors the step can alter. */
  readonly reached: () => Promise<ReadonlySet<string>> = once(
    async () => new Set(await reachedFiles(this.step, this.#earlier, this.#after)),
  );

  constructor(change: Change, nearest: Nearest, after: CompiledSide) {
    const earlier = codebaseOf(nearest.tree, change.before);
    this.step = changeOf(nearest.tree, change.after);
    this.#nearest = nearest;
    this.#after = after;
    this.#earlier = once(() => new CompiledSide(earlier, after.projects, nearest.view));
  }

  /** Whether a file was checked before the step, with a result that names no place in the step's files. */
  offers(project: CompilerProject, path: string): boolean {
    const { view, difference } = this.#nearest;
    const errors = difference.has(path) ? undefined : knownErrors(view, project, path);
    return errors?.every(({ related }) => related.every((note) => !difference.has(note.path))) ?? false;
  }

  /** Hands the after side the results for those of the files that the step does not reach. */
  async passOn(assignment: Assignment): Promise<void> {
    for (const [project, paths] of assignment) {
      const offered = paths.filter(
        (path) => !this.#after.isChecked(project, path) && this.offers(project, path),
      );
      const reached = offered.length > 0 ? await this.reached() : undefined;
      for (const path of offered)
        if (!reached?.has(path)) this.#after.inherit(this.#nearest.view, project, path);
    }
  }
}
