import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { encodeText } from '../support/decode.js';
import { messageOf } from '../support/errors.js';
import { sorted } from '../support/order.js';
import { blobIdOfFile, holdsText } from './content.js';
import { statOf } from './file-stats.js';
import {
  beginChanges,
  commitChanges,
  type JournalStep,
  savePlan,
  settle,
  spareFolders,
  type WritePlan,
} from './journal.js';
import { locate } from './locate.js';
import type { Edits } from './overlay.js';
import { ancestorsOf, directoryOf, joinPath } from './paths.js';
import type { Tree } from './tree.js';
import { spareName, WRITE_DIRECTORY } from './write-names.js';

export interface Transaction {
  /** The tree that was judged. No file is replaced that has changed since. */
  readonly from: Tree;
  readonly edits: Edits;
  /** For each moved or copied file, where it came from. */
  readonly moves: ReadonlyMap<string, string>;
}

/** A transaction failed at this file, and was undone. */
export class WriteError extends Error {
  readonly path: string;

  constructor(path: string, reason: string) {
    super(reason);
    this.path = path;
  }
}

export class StaleError extends WriteError {
  constructor(path: string) {
    super(path, 'somebody else keeps changing it');
  }
}

/** Writes all of a transaction or none of it. The caller holds the write lock. */
export function writeAll(root: string, transaction: Transaction): void {
  const plan = planOf(root, transaction);
  const each = <Result>(action: (step: JournalStep, index: number) => Result): Result[] =>
    plan.steps.map((step, index) => about(step.path, () => action(step, index)));
  try {
    const seen = each(({ path }) => verified(root, path, transaction.from.read(path)));
    about(WRITE_DIRECTORY, () => savePlan(root, plan));
    for (const folder of spareFolders(plan))
      about(directoryOf(folder) || '.', () => makeIgnoredFolder(join(root, folder)));
    const newIds = each((step) => stage(root, step, transaction));
    each(({ path, backup }) => backup && duplicate(join(root, path), join(root, backup)));
    about(WRITE_DIRECTORY, () => beginChanges(root, newIds));
    each((step, index) => replace(root, step, seen[index]));
    about(WRITE_DIRECTORY, () => commitChanges(root, plan));
  } finally {
    settle(root);
  }
}

/** Gives a failure the file's name in place of the system's message, which holds absolute paths. */
function about<Result>(path: string, action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    if (error instanceof WriteError) throw error;
    const known = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0);
    throw new WriteError(path, known ? `${known[1]} (${known[0]})` : messageOf(error));
  }
}

function planOf(root: string, { from, edits }: Transaction): WritePlan {
  const name = randomBytes(4).toString('hex');
  const isThere = (directory: string): boolean => statOf(join(root, directory))?.isDirectory() ?? false;
  // Deletions come first, since a new folder may take a deleted file's name.
  const paths = sorted(edits.keys()).sort(
    (a, b) => Number(edits.get(b) === null) - Number(edits.get(a) === null),
  );
  const steps = paths.map((path, index) => {
    const beside = ancestorsOf(path).find(isThere) ?? '';
    return {
      path,
      staged: edits.get(path) === null ? undefined : joinPath(beside, spareName(name, index, 'new')),
      backup: from.isFile(path) ? joinPath(beside, spareName(name, index, 'old')) : undefined,
    };
  });
  const newDirectories = sorted(new Set(paths.flatMap(ancestorsOf))).filter(
    (directory) => !isThere(directory),
  );
  return { version: 1, steps, newDirectories };
}

function verified(root: string, path: string, expected: string | undefined): fs.Stats | undefined {
  const absolute = join(root, path);
  const stats = statOf(absolute);
  if (stats && !stats.isFile()) throw new WriteError(path, 'it is not a regular file');
  const isAsJudged =
    stats && expected !== undefined
      ? holdsText(absolute, stats.size, expected)
      : !stats && expected === undefined;
  if (!isAsJudged || locate(root, path) !== path) throw new StaleError(path);
  // A rename would replace a read-only file without complaint.
  if (stats) fs.accessSync(absolute, fs.constants.W_OK);
  return stats;
}

/** What a kill leaves in it is never committed. */
function makeIgnoredFolder(folder: string): void {
  fs.mkdirSync(folder);
  fs.writeFileSync(join(folder, '.gitignore'), '*\n');
}

/** Returns the id of the new content. */
function stage(root: string, { path, staged }: JournalStep, { from, edits, moves }: Transaction): string {
  const text = edits.get(path);
  if (staged === undefined || typeof text !== 'string') return '';
  const origin = moves.get(path) ?? path;
  const [source, target] = [join(root, origin), join(root, staged)];
  // Two of the project's files must never end up as links to one.
  const isMove = edits.get(origin) === null && statOf(source)?.nlink === 1;
  if (text !== from.read(origin)) writeLike(source, target, text);
  else if (isMove) duplicate(source, target);
  else copy(source, target);
  return blobIdOfFile(target);
}

/** Writes a new file with the encoding, mode and owner of the one that it succeeds. */
function writeLike(model: string, file: string, text: string): void {
  const old = statOf(model);
  const start = old && text.startsWith('\uFEFF') ? fs.readFileSync(model) : new Uint8Array();
  const descriptor = fs.openSync(file, 'wx', old ? 0o600 : 0o666);
  try {
    fs.writeFileSync(descriptor, encodeText(text, start));
    if (old) {
      keepOwner(descriptor, old);
      fs.fchmodSync(descriptor, old.mode);
    }
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function keepOwner(descriptor: number, { uid, gid }: fs.Stats): void {
  try {
    fs.fchownSync(descriptor, process.getuid?.() === 0 ? uid : -1, gid);
  } catch {
    // A user can give a file only to a group of their own.
  }
}

/** A hard link costs no space and keeps the times, but some file systems have none. */
function duplicate(source: string, target: string): void {
  try {
    fs.linkSync(source, target);
  } catch {
    const { atime, mtime } = fs.statSync(source);
    copy(source, target);
    fs.utimesSync(target, atime, mtime);
  }
}

function copy(source: string, target: string): void {
  fs.copyFileSync(source, target, fs.constants.COPYFILE_EXCL);
  // Windows flushes only a file that is open for writing.
  const descriptor = fs.openSync(target, process.platform === 'win32' ? 'r+' : 'r');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function replace(root: string, { path, staged }: JournalStep, seen: fs.Stats | undefined): void {
  const absolute = join(root, path);
  const now = statOf(absolute);
  // The backup's link has changed `ctime`.
  if (now?.mtimeMs !== seen?.mtimeMs || now?.size !== seen?.size || now?.ino !== seen?.ino)
    throw new StaleError(path);
  if (staged === undefined) return fs.unlinkSync(absolute);
  fs.mkdirSync(join(absolute, '..'), { recursive: true });
  fs.renameSync(join(root, staged), absolute);
}
