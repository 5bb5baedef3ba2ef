import type { Diagnostic } from 'typescript/async';
import { absolutePath } from '../../files/paths.js';
import type { Codebase } from '../../project/codebase.js';
import { perObject, remember } from '../../support/memo.js';
import { type CompilerError, errorsAmong } from './diagnostic.js';
import { isAnachronism } from './dialect.js';
import type { CompilerProject, CompilerProjects } from './projects.js';
import type { View } from './view.js';

/** An error, with the project that raised it. */
export interface ProjectError extends CompilerError {
  readonly project: CompilerProject;
}

/** Files, under the project that checks each. */
export type Assignment = ReadonlyMap<CompilerProject, readonly string[]>;

/** Between two answers the deadline starts afresh, so it does not bound the size of a project. */
const FILES_PER_REQUEST = 100;
/** About output and references, which the overlay has rearranged. */
const BUILD_LAYOUT = new Set([5011, 5053, 5055, 5056, 6059, 6202, 6305, 6306, 6307, 6310, 6377]);
const OUTSIDE_PROJECT = new Set([6059, 6307]);

const errorsOfView = perObject((_view: View) => new Map<string, readonly CompilerError[]>());
const declarationsOfView = perObject((_view: View) => new Map<string, string | undefined>());

const keyOf = (project: CompilerProject, path: string): string => `${project.name}\0${path}`;

/** Undefined if the view has not checked the file. */
export function knownErrors(
  view: View,
  project: CompilerProject,
  path: string,
): readonly CompilerError[] | undefined {
  return errorsOfView(view).get(keyOf(project, path));
}

/** The questions that can be put about one side of a change. Answers are kept with the view. */
export class CompiledSide {
  readonly codebase: Codebase;
  readonly projects: CompilerProjects;
  readonly view: View;
  /** Settles when `open` is done. No other question may be put before that. */
  opened: Promise<void> = Promise.resolve();

  constructor(codebase: Codebase, projects: CompilerProjects, view: View) {
    this.codebase = codebase;
    this.projects = projects;
    this.view = view;
  }

  /** Starts to build the programs and to check the files that are due, so that the caller can work meanwhile. */
  open(assignment: Assignment, isDue: (project: CompilerProject, path: string) => boolean): Promise<void> {
    const due = new Map(
      [...assignment].map(([project, paths]) => [project, paths.filter((path) => isDue(project, path))]),
    );
    this.opened = this.view.open([...assignment.keys()]).then(() => this.#checkAll(due));
    return this.opened;
  }

  isChecked(project: CompilerProject, path: string): boolean {
    return errorsOfView(this.view).has(keyOf(project, path));
  }

  /** Takes over what another view knows of a file. */
  inherit(view: View, project: CompilerProject, path: string): void {
    const key = keyOf(project, path);
    const [errors, declarations] = [errorsOfView(view).get(key), declarationsOfView(view).get(key)];
    if (errors) errorsOfView(this.view).set(key, errors);
    if (declarations !== undefined) declarationsOfView(this.view).set(key, declarations);
  }

  async errorsIn(assignment: Assignment): Promise<ProjectError[]> {
    const unchecked = [...assignment].filter(
      ([project, paths]) => !paths.every((path) => this.isChecked(project, path)),
    );
    await this.view.open(unchecked.map(([project]) => project));
    await this.#checkAll(assignment);
    const errors: ProjectError[] = [];
    for (const [project, paths] of assignment) {
      const found = paths.flatMap((path) => errorsOfView(this.view).get(keyOf(project, path)) ?? []);
      for (const error of await this.#underAnyStrictness(project, found)) errors.push({ ...error, project });
    }
    return errors;
  }

  /** What is wrong with the projects' configuration. */
  async settingsErrors(projects: readonly CompilerProject[]): Promise<ProjectError[]> {
    await this.view.open(projects);
    const errors: ProjectError[] = [];
    for (const project of projects) {
      const found = await this.view.program(project).getProgramDiagnostics();
      const all = this.#convert(project, [...this.view.configErrors(project), ...found]);
      errors.push(
        ...all.filter(({ code }) => !BUILD_LAYOUT.has(code)).map((error) => ({ ...error, project })),
      );
    }
    return errors;
  }

  /** The declarations that a file emits, unless the compiler could not write all of them. */
  async declarationsOf(project: CompilerProject, path: string): Promise<string | undefined> {
    const known = declarationsOfView(this.view);
    if (known.has(keyOf(project, path))) return known.get(keyOf(project, path));
    await this.view.open([project]);
    if (!this.view.holds(project, path)) return undefined;
    const files = [absolutePath(this.codebase.tree.root, path)];
    const { emitSkipped, diagnostics, outputFiles } = await this.view
      .program(project)
      .getDeclarationEmit(files);
    const text = [...outputFiles].find(([fileName]) => !fileName.endsWith('.map'))?.[1].text;
    const isWhole = !emitSkipped && diagnostics.length === 0 && !text?.includes('elided');
    return remember(known, keyOf(project, path), () => (isWhole ? text : undefined));
  }

  #unchecked(project: CompilerProject, paths: readonly string[]): string[] {
    return paths.filter((path) => !this.isChecked(project, path) && this.view.holds(project, path));
  }

  async #checkAll(assignment: Assignment): Promise<void> {
    await Promise.all([...assignment].map(([project, paths]) => this.#check(project, paths)));
  }

  async #check(project: CompilerProject, paths: readonly string[]): Promise<void> {
    const { declaration, composite } = project.config.options;
    const unchecked = this.#unchecked(project, paths);
    for (let from = 0; from < unchecked.length; from += FILES_PER_REQUEST) {
      const some = unchecked.slice(from, from + FILES_PER_REQUEST);
      const files = some.map((path) => absolutePath(this.codebase.tree.root, path));
      const program = this.view.program(project);
      const answers = await Promise.all([
        program.getSyntacticDiagnostics(files),
        program.getSemanticDiagnostics(files),
        (declaration ?? composite) ? program.getDeclarationDiagnostics(files) : [],
      ]);
      this.#record(project, some, answers.flat());
    }
  }

  #record(project: CompilerProject, paths: readonly string[], diagnostics: readonly Diagnostic[]): void {
    const byPath = new Map(paths.map((path): [string, CompilerError[]] => [path, []]));
    for (const error of this.#convert(project, diagnostics)) {
      if (!this.#isAboutLinkedSource(project, error)) byPath.get(error.path)?.push(error);
    }
    for (const [path, errors] of byPath) errorsOfView(this.view).set(keyOf(project, path), errors);
  }

  #convert({ config, version }: CompilerProject, diagnostics: readonly Diagnostic[]): CompilerError[] {
    return errorsAmong(diagnostics, this.codebase.tree.root, config.path ?? '.').filter(
      (error) => !isAnachronism(error, config.options, version),
    );
  }

  /** The overlay brings other packages' sources into a program, where a build would read their declarations. */
  #isAboutLinkedSource(
    { config, version }: CompilerProject,
    { code, message, path }: CompilerError,
  ): boolean {
    if (!OUTSIDE_PROJECT.has(code)) return false;
    const { localPackages } = this.codebase.resolver;
    const named = /'([^']+)'/.exec(message)?.[1] ?? '';
    const hasNoRoot = version < 6 && config.options.rootDir === undefined && !config.options.composite;
    return hasNoRoot || localPackages.scopeOf(named) !== localPackages.scopeOf(path);
  }

  /** With no tsconfig, either setting of `strict` has errors of its own, so only those of both count. */
  async #underAnyStrictness(project: CompilerProject, errors: CompilerError[]): Promise<CompilerError[]> {
    if (project.config.path !== undefined || errors.length === 0) return errors;
    const twin = this.projects.strictTwinOf(project);
    const paths = [...new Set(errors.map(({ path }) => path))];
    await this.view.open([twin]);
    await this.#check(twin, paths);
    return errors.filter(({ path, start }) =>
      errorsOfView(this.view)
        .get(keyOf(twin, path))
        ?.some((other) => other.start === start),
    );
  }
}
