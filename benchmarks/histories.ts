import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { applyPatch } from 'diff';
import type { Mutation, Verdict } from 'prewrite';
import { type Project, projectAt, realProject } from './projects.js';
import { sourceOf } from './releases.js';

/** One file's new text, or undefined to delete it. */
export type Step = readonly [path: string, text: string | undefined];

/** A project, and real edits that take it back in time. Each list of steps is one run of an agent. */
export interface History {
  readonly project: Project;
  readonly runs: readonly (readonly Step[])[];
}

/** Pinned packages that ship their source, each with an earlier release. */
export const EARLIER_RELEASES: Readonly<Record<string, string>> = { rxjs: 'rxjs-7.0.0', zod: 'zod-4.6.5' };

const STEPS_PER_RUN = 4;
const MOST_FILES_OF_A_COMMIT = 10;

/** The files that differ between two releases, undone one at a time. */
export function releaseHistory(name: string, count: number): History {
  const project = realProject(name);
  const differing = Object.entries(sourceOf(EARLIER_RELEASES[name] ?? name)).filter(
    ([path, text]) => path in project.files && project.files[path] !== text,
  );
  const stride = Math.ceil(differing.length / count);
  const steps = differing.filter((_step, index) => index % stride === 0);
  const runs = Array.from({ length: Math.ceil(steps.length / STEPS_PER_RUN) }, (_, run) =>
    steps.slice(run * STEPS_PER_RUN, (run + 1) * STEPS_PER_RUN),
  );
  return { project, runs };
}

/** The latest commits of an installed checkout, undone one TypeScript file at a time in a copy of it. */
export function repositoryHistory(folder: string, count: number): History {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'prewrite-bench-')));
  const git = (...args: string[]): string =>
    execFileSync('git', args, { cwd: folder, encoding: 'utf8', maxBuffer: 1 << 28, stdio: 'pipe' });
  const listed = (...args: string[]): string[] =>
    git(...args)
      .split('\0')
      .filter(Boolean);
  const ignored = listed('ls-files', '-oiz', '--exclude-standard', '--directory');
  const linked = new Set(ignored.map((path) => resolve(folder, path)));
  cpSync(folder, root, {
    recursive: true,
    verbatimSymlinks: true,
    filter: (path) => !linked.has(resolve(path)),
  });
  // Nothing writes to installed files, so hard links will do.
  for (const path of ignored) execFileSync('cp', ['-aln', '--parents', path, root], { cwd: folder });

  const texts = new Map<string, string | undefined>();
  const textOf = (path: string): string | undefined =>
    texts.has(path) || !existsSync(join(root, path))
      ? texts.get(path)
      : readFileSync(join(root, path), 'utf8');
  const runs: Step[][] = [];
  for (const commit of git('rev-list', '--no-merges', '--min-parents=1', 'HEAD').trim().split('\n')) {
    if (runs.flat().length >= count) break;
    const undo = ['diff', '--no-renames', commit, `${commit}^`];
    const paths = listed(...undo, '--name-only', '-z', '--', '*.ts', '*.tsx');
    if (paths.length === 0 || paths.length > MOST_FILES_OF_A_COMMIT) continue;
    const undone = paths.map((path) =>
      applyPatch(textOf(path) ?? '', git(...undo, '--', `:(literal)${path}`)),
    );
    // Later work may have rewritten the lines.
    if (undone.includes(false)) continue;
    const steps = paths.map((path, index): Step => [path, undone[index] || undefined]);
    for (const [path, text] of steps) texts.set(path, text);
    runs.push(steps);
  }
  return { project: projectAt(basename(folder), root, {}), runs };
}

export interface Player {
  /** Called before the step is on disk. It gives the time that the step took, or undefined to leave it out. */
  time(step: Step): Promise<number | undefined> | number | undefined;
  startRun?(index: number): unknown;
}

/** Goes through a history's runs, with a commit after each, and puts the project back. */
export async function replay({ project, runs }: History, player: Player): Promise<number[]> {
  const start = project.git('rev-parse', 'HEAD').trim();
  const samples: number[] = [];
  for (const [index, steps] of runs.entries()) {
    await player.startRun?.(index);
    for (const [path, text] of steps) {
      const isNeeded = text !== undefined || existsSync(join(project.root, path));
      const time = isNeeded ? await player.time([path, text]) : undefined;
      if (time !== undefined) samples.push(time);
      project.write({ [path]: text });
    }
    project.commit();
  }
  project.git('reset', '--hard', '-q', start);
  return samples;
}

export function mutationOf([target, content]: Step): Mutation {
  return content === undefined
    ? { operation: 'delete_file', target }
    : { operation: 'write_file', target, content };
}

/** A verdict that could not decide says nothing about speed. */
export function assertDecided({ violations }: Verdict): void {
  const failure = violations.find(({ gate }) => gate === 'GATE_ERROR' || gate === 'MUTATION_INVALID');
  if (failure) throw new Error(failure.error);
}

/** What a host and its model take between the start of a run and its first edit. */
export const FIRST_EDIT_AFTER_MS = 3000;
