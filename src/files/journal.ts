import {
  closeSync,
  fsyncSync,
  openSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { blobIdOfFile } from './content.js';
import { locate } from './locate.js';
import { statOf } from './file-stats.js';
import { directoryOf } from './paths.js';
import { isWriteLeftover, WRITE_DIRECTORY } from './write-names.js';

const spare = z.string().refine(isWriteLeftover);
const step = z.object({
  path: z.string(),
  /** Holds the new version until it is renamed into place. Absent for a deletion. */
  staged: spare.optional(),
  /** Holds the old version. Absent for a new file. */
  backup: spare.optional(),
});
const planSchema = z.object({
  version: z.literal(1),
  steps: z.array(step),
  newDirectories: z.array(z.string()),
});
/** The id of each step's new content, which tells our write from one that somebody made after a crash. */
const undoSchema = z.array(z.string());

export type JournalStep = z.output<typeof step>;
export type WritePlan = z.output<typeof planSchema>;

/**
 * The plan is saved before any spare file is made. The undo record is saved before the first of the project's
 * files changes and removed after the last, so a write counts exactly when that record is gone.
 */
const PLAN = `${WRITE_DIRECTORY}/plan.json`;
const UNDO = `${WRITE_DIRECTORY}/undo.json`;

export function hasJournal(root: string): boolean {
  return statOf(join(root, PLAN)) !== undefined;
}

export function savePlan(root: string, plan: WritePlan): void {
  save(join(root, PLAN), plan);
}

export function beginChanges(root: string, newIds: readonly string[]): void {
  save(join(root, UNDO), newIds);
  syncDirectories(root, [UNDO, WRITE_DIRECTORY]);
}

export function commitChanges(root: string, { steps, newDirectories }: WritePlan): void {
  syncDirectories(root, [...steps.map(({ path }) => path), ...newDirectories]);
  rmSync(join(root, UNDO));
  syncDirectories(root, [UNDO]);
}

/** What the disk shows of a write that did not reach its end. */
export interface Progress {
  /** The steps whose result is there, whoever put it there. */
  readonly made: readonly JournalStep[];
  readonly isWhole: boolean;
  /** When the write began to change the project's files. */
  readonly since: number;
}

/** The folders that hold a plan's spare files. Version 0.1.0 used none. */
export function spareFolders({ steps }: WritePlan): string[] {
  const spares = steps.flatMap(({ staged, backup }) => [staged ?? [], backup ?? []].flat());
  return [...new Set(spares.map(directoryOf))].filter(isWriteLeftover);
}

/**
 * Undoes a write that did not reach its end, unless it `stands`, and removes what any write left. It can be cut short
 * and run again.
 */
export function settle(root: string, stands: (progress: Progress) => boolean = () => false): void {
  const saved = load(join(root, PLAN));
  if (saved !== undefined) {
    const plan = planSchema.safeParse(saved).data;
    const paths = [
      ...(plan?.steps.flatMap((each) => Object.values(each)) ?? []),
      ...(plan?.newDirectories ?? []),
    ];
    if (!plan || paths.some((path) => locate(root, path) === undefined)) {
      throw new Error(`${PLAN} records an unfinished write that this version of prewrite cannot undo.`);
    }
    const newIds = undoSchema.safeParse(load(join(root, UNDO))).data;
    const progress = newIds && progressOf(root, plan, newIds);
    if (progress && !stands(progress)) undo(root, plan, progress);
    rmSync(join(root, UNDO), { force: true });
    for (const { staged, backup } of plan.steps) {
      for (const path of [staged, backup]) if (path && statOf(join(root, path))) rmSync(join(root, path));
    }
    for (const folder of spareFolders(plan)) rmSync(join(root, folder), { recursive: true, force: true });
  }
  rmSync(join(root, PLAN), { force: true });
}

function progressOf(root: string, { steps }: WritePlan, newIds: readonly string[]): Progress {
  const made = steps.filter(({ path, staged }, index) => {
    const stats = statOf(join(root, path));
    return staged ? stats?.isFile() && blobIdOfFile(join(root, path)) === newIds[index] : !stats?.isFile();
  });
  return { made, isWhole: made.length === steps.length, since: statOf(join(root, UNDO))?.mtimeMs ?? 0 };
}

function undo(root: string, { steps, newDirectories }: WritePlan, { made, since }: Progress): void {
  const at = (path: string): string => join(root, path);
  for (const { path, staged, backup } of made) {
    // A file that was saved again since, even with the same text, is somebody's newer work.
    const { mtimeMs = 0, ctimeMs = 0 } = statOf(at(path)) ?? {};
    if (!staged || statOf(at(staged)) || (mtimeMs > since && mtimeMs <= ctimeMs)) continue;
    if (backup === undefined) rmSync(at(path));
    else if (statOf(at(backup))) renameSync(at(backup), at(path));
  }
  for (const directory of newDirectories.toReversed()) {
    try {
      rmdirSync(at(directory));
    } catch {
      // It was never made, or somebody has put a file in it since.
    }
  }
  for (const { path, staged, backup } of steps) {
    if (!staged && backup && statOf(at(backup)) && !statOf(at(path))) renameSync(at(backup), at(path));
  }
}

function save(file: string, value: unknown): void {
  const descriptor = openSync(file, 'w');
  try {
    writeFileSync(descriptor, JSON.stringify(value));
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** A record that was cut short is none: what it announces had not begun. */
function load(file: string): unknown {
  if (!statOf(file)) return undefined;
  const text = readFileSync(file, 'utf8');
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function syncDirectories(root: string, paths: readonly string[]): void {
  // Windows cannot open a folder, and journals its renames itself.
  if (process.platform === 'win32') return;
  for (const directory of new Set(paths.map((path) => dirname(join(root, path))))) {
    const descriptor = openSync(directory, 'r');
    try {
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  }
}
