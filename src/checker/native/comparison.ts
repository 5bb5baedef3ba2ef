import type { Change } from '../../files/change.js';
import { isMainTsconfigPath, isSourcePath } from '../../files/paths.js';
import { type Codebase, codebasesOf } from '../../project/codebase.js';
import type { Resolver } from '../../project/resolver.js';
import { possibleImporters } from '../../project/retargeting.js';
import { once, perObject } from '../../support/memo.js';
import { isOutdated } from './generated-reach.js';
import { Inheritance } from './inheritance.js';
import { assign, type ImportersOf, selected } from './owners.js';
import { type CompilerProject, isTypeScriptPath } from './projects.js';
import { bearsOnTypes, typeImpactOf } from './reach.js';
import { changedSources, isOwnSource, reachedFiles } from './reached-files.js';
import { type Assignment, CompiledSide, type ProjectError } from './side.js';
import { symlinksOf } from './symlinks.js';
import type { Nearest, Views } from './views.js';

/** The type errors of both sides, in the files where they can differ. */
export interface ComparedErrors {
  /** Empty if `after` is. */
  readonly before: readonly ProjectError[];
  readonly after: readonly ProjectError[];
  /** The changed files that are in no program. */
  readonly outside: readonly string[];
  /** The files that the change can reach, and whose options are unknown. */
  readonly unconfigured: readonly Unconfigured[];
  /** The files from which a project's program on the after side starts. */
  readonly rootsOf: (project: CompilerProject) => readonly string[];
}

/** A file whose tsconfig extends or refers to a file that is not there. */
export interface Unconfigured {
  readonly path: string;
  readonly config: string;
  readonly missing: string;
}

const hasUnknownOptions = perObject(({ tsconfigs }: Resolver) =>
  tsconfigs
    .paths()
    .map((path) => tsconfigs.at(path))
    .some(
      ({ missingBases, references }) =>
        missingBases.length > 0 || references.some((path) => !tsconfigs.paths().includes(path)),
    ),
);

/** One change, put to the compiler. */
export class ErrorComparison {
  readonly #views: Views;
  readonly #change: Change;
  readonly #edited: readonly string[];
  readonly #before = once(() => this.#sideOf(codebasesOf(this.#change).before));

  constructor(views: Views, change: Change) {
    this.#views = views;
    this.#change = change;
    this.#edited = changedSources(change, 'after');
    views.turnTo(change);
  }

  async run(): Promise<ComparedErrors> {
    const { after: codebase } = codebasesOf(this.#change);
    if (this.#needsBaseView())
      await this.#before().view.open([
        ...selected(this.#before(), changedSources(this.#change, 'before')).keys(),
      ]);
    const nearest = this.#views.nearest(codebase.tree, symlinksOf(codebase));
    const earlier = nearest?.view.compared;
    const after = this.#sideOf(codebase, nearest);
    const inheritance =
      nearest && nearest.tree !== this.#change.before
        ? new Inheritance(this.#change, nearest, after)
        : undefined;
    const opened = after.open(
      selected(after, this.#edited),
      (project, path) => !inheritance?.offers(project, path),
    );
    const [, paths] = await Promise.all([
      opened,
      inheritance && earlier?.base === this.#change.before && this.#growsBy(inheritance.step)
        ? inheritance
            .reached()
            .then((reached) =>
              [...new Set([...this.#edited, ...earlier.faulty, ...reached])].filter((path) =>
                codebase.tree.isFile(path),
              ),
            )
        : reachedFiles(this.#change, this.#before, after),
    ]);

    const assignment = await this.#touched(after, await assign(after, paths, this.#importersOn(after)));
    await inheritance?.passOn(assignment);
    const configured = this.#configured(after, assignment);
    const errors = [
      ...(await after.errorsIn(assignment)).filter((error) => !isOutdated(after, error)),
      ...(await after.settingsErrors(configured)),
    ];
    after.view.compared = {
      base: this.#change.before,
      faulty: [...new Set(errors.map(({ path }) => path))].filter(isOwnSource),
    };
    const holding = [...assignment].flatMap(([project, files]) =>
      files.filter((path) => after.view.holds(project, path)),
    );
    const held = new Set(holding);
    // Where every file is due, an unrelated project beside the change is not.
    const isConcerned = (path: string): boolean =>
      held.has(path) || this.#edited.includes(path) || typeImpactOf(this.#change).files.has(path);
    return {
      before: errors.length > 0 ? await this.#oldErrors(errors, configured) : [],
      after: errors,
      outside: this.#edited.filter((path) => !held.has(path)),
      unconfigured: paths
        .flatMap((path) => this.#unconfigured(path, held.has(path)) ?? [])
        .filter(({ path }) => isConcerned(path)),
      rootsOf: (project) => [...project.config.files(), ...after.view.generatedFiles(project)],
    };
  }

  /** A file in no program may belong to a reference that has not been generated. */
  #unconfigured(path: string, isHeld: boolean): Unconfigured | undefined {
    const { tree, resolver } = codebasesOf(this.#change).after;
    const { path: config, missingBases, references } = resolver.tsconfigs.governing(path);
    if (config === undefined || !(isHeld || isTypeScriptPath(path))) return undefined;
    const missing = missingBases[0] ?? references.find((reference) => !isHeld && !tree.isFile(reference));
    return missing === undefined ? undefined : { path, config, missing };
  }

  #sideOf(codebase: Codebase, nearest?: Nearest): CompiledSide {
    const view = this.#views.viewOf(codebase.tree, symlinksOf(codebase), nearest);
    return new CompiledSide(codebase, this.#views.projectsOf(codebase), view);
  }

  /**
   * Whether it is enough to trace the last step, and to add the files that had errors before it. That fails for what
   * is reported of a project as a whole, and gains nothing where the step redoes all of the change.
   */
  #growsBy(step: Change): boolean {
    const files = this.#change.files.filter(bearsOnTypes);
    const redone = new Set(step.files.map(({ path }) => path));
    return (
      files.every(({ path }) => isSourcePath(path)) &&
      files.some(({ path }) => !redone.has(path)) &&
      !hasUnknownOptions(codebasesOf(this.#change).after.resolver)
    );
  }

  /** A program is patched when one file differs, and else rebuilt, so proposals are best made from their base. */
  #needsBaseView(): boolean {
    const { before, after } = codebasesOf(this.#change);
    const nearest = this.#views.nearest(after.tree, symlinksOf(after));
    return (
      this.#change.files.length === 1 &&
      (nearest?.difference.size ?? 0) > 1 &&
      symlinksOf(before) === symlinksOf(after)
    );
  }

  /** Leaves out the projects whose program has no file of the change. Settings and deletions act from outside it. */
  async #touched(after: CompiledSide, assignment: Assignment): Promise<Assignment> {
    const files = this.#change.files.filter(bearsOnTypes);
    if (files.some((file) => file.after === null || !isSourcePath(file.path))) return assignment;
    await after.view.open([...assignment.keys()]);
    const isTouched = ([project, paths]: [CompilerProject, readonly string[]]): boolean =>
      files.some(({ path }) => after.view.holds(project, path) || paths.includes(path));
    return new Map([...assignment].filter(isTouched));
  }

  #importersOn({ codebase }: CompiledSide): ImportersOf {
    return (path) =>
      possibleImporters(this.#change, path).filter((file) =>
        codebase.imports(file).some(({ resolved }) => resolved === path),
      );
  }

  /** The projects whose configuration can have gone wrong: by an edit to it, or by losing a file that it names. */
  #configured(after: CompiledSide, assignment: Assignment): CompilerProject[] {
    const { before } = codebasesOf(this.#change);
    const { tsconfigs } = after.codebase.resolver;
    const files = this.#change.files.filter(bearsOnTypes);
    const settings = files.map(({ path }) => path).filter((path) => !isSourcePath(path));
    const paths = [
      ...settings.filter(isMainTsconfigPath),
      ...(settings.length > 0 ? [...assignment.keys()].map(({ config }) => config.path) : []),
      ...files
        .filter((file) => file.after === null)
        .map(({ path }) => before.resolver.tsconfigs.governing(path).path),
    ];
    return [...new Set(paths)]
      .filter((path) => path !== undefined && after.codebase.tree.isFile(path))
      .map((path) => after.projects.of(tsconfigs.at(path as string)));
  }

  async #oldErrors(
    errors: readonly ProjectError[],
    configured: readonly CompilerProject[],
  ): Promise<ProjectError[]> {
    const before = this.#before();
    const { tree, resolver } = before.codebase;
    const faulty = errors.map(({ path }) => path).filter((path) => isOwnSource(path) && tree.isFile(path));
    const assignment = await assign(
      before,
      [...new Set([...changedSources(this.#change, 'before'), ...faulty])],
      this.#importersOn(before),
    );
    const projects = configured
      .filter((project) => errors.some((error) => error.project === project))
      .flatMap(({ config: { path } }) =>
        path && tree.isFile(path) ? before.projects.of(resolver.tsconfigs.at(path)) : [],
      );
    return [...(await before.errorsIn(assignment)), ...(await before.settingsErrors(projects))];
  }
}
