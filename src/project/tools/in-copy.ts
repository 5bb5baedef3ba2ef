import { join, posix } from 'node:path';
import type { Tree } from '../../files/tree.js';
import { messageOf } from '../../support/errors.js';
import { codebaseOf } from '../codebase.js';
import { RunnableCopy } from '../runnable-copy.js';
import { runTool, type ToolCommand, ToolError, type ToolResult } from './runner.js';

/** A folder of a copy of the project, where a tool is about to run. */
export interface Workplace {
  readonly copy: RunnableCopy;
  /** Relative to the root. */
  readonly folder: string;
  /** A project's path as an argument, which no tool takes for an option. */
  readonly argumentFor: (path: string) => string;
  run(tool: Omit<ToolCommand, 'cwd'>): Promise<ToolResult>;
}

/** Windows takes the shortest command line, of about 8,000 characters. */
const LONGEST_ARGUMENTS = process.platform === 'win32' ? 6000 : 100_000;

/** Splits paths into lists that each fit on a command line. */
function batchesOf(paths: readonly string[]): string[][] {
  const batches: string[][] = [];
  let length = Infinity;
  for (const path of paths) {
    if (length + path.length > LONGEST_ARGUMENTS) {
      batches.push([]);
      length = 0;
    }
    batches.at(-1)?.push(path);
    length += path.length + 3;
  }
  return batches;
}

/** Runs a job for each folder's files, in one fresh copy of a tree, and joins the results. */
export async function inCopyOf<Result>(
  tree: Tree,
  filesByFolder: ReadonlyMap<string, readonly string[]>,
  seconds: number,
  job: (place: Workplace, files: readonly string[]) => Promise<Result[]>,
): Promise<Result[]> {
  if (filesByFolder.size === 0) return [];
  const copy = new RunnableCopy(codebaseOf(tree), tree.root);
  try {
    copy.addProject();
    let results: Result[] = [];
    for (const [folder, files] of filesByFolder) {
      const place: Workplace = {
        copy,
        folder,
        argumentFor: (path) => posix.relative(`/${folder}`, `/${path}`).replace(/^[-!]/, './$&'),
        run: (tool) => runTool({ ...tool, cwd: join(copy.folder, folder), scratch: copy.top }, seconds),
      };
      for (const batch of batchesOf(files)) results = results.concat(await job(place, batch));
    }
    return results;
  } catch (error) {
    throw new ToolError(copy.withProjectPaths(messageOf(error)));
  } finally {
    copy.remove();
  }
}
