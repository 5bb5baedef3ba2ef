import { remember } from '../../support/memo.js';
import { isTypeScriptPath, type CompilerProject } from './projects.js';
import type { Assignment, CompiledSide } from './side.js';

/** The files that may import a file. */
export type ImportersOf = (path: string) => readonly string[];

/** The files that some tsconfig selects, each under its project. It asks the compiler nothing. */
export function selected(
  { projects }: CompiledSide,
  paths: readonly string[],
): Map<CompilerProject, string[]> {
  const assignment = new Map<CompilerProject, string[]>();
  for (const path of paths) {
    const project = projects.selecting(path) ?? projects.onlyDefaultFor(path);
    if (project) remember(assignment, project, () => []).push(path);
  }
  return assignment;
}

/** Gives each file to its own project. One that no tsconfig selects goes to a project that imports it, if any does. */
export async function assign(
  side: CompiledSide,
  paths: readonly string[],
  importersOf: ImportersOf,
): Promise<Assignment> {
  const assignment = selected(side, paths);
  const placed = new Set([...assignment.values()].flat());
  for (const path of paths.filter((candidate) => !placed.has(candidate))) {
    for (const project of candidatesFor(side, path, importersOf)) {
      await side.view.open([project]);
      if (!side.view.holds(project, path)) continue;
      remember(assignment, project, () => []).push(path);
      break;
    }
  }
  return assignment;
}

function* candidatesFor(
  { projects }: CompiledSide,
  path: string,
  importersOf: ImportersOf,
): Generator<CompilerProject> {
  const around = projects.around(path);
  const hasTsconfig = around.config.path !== undefined;
  if (hasTsconfig) yield around;
  if (!isTypeScriptPath(path)) return;
  const reached = new Set([path]);
  for (const file of reached) {
    const project = projects.selecting(file);
    if (project) yield project;
    else for (const importer of importersOf(file)) reached.add(importer);
  }
  if (!hasTsconfig) yield around;
}
