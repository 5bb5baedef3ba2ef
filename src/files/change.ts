import { sorted } from '../support/order.js';
import { plainText } from '../support/text.js';
import { findMoves } from './moves.js';
import type { Tree } from './tree.js';

/** One file that differs. The texts are plain: no byte-order mark, LF line endings; null is no such file. */
export interface FileChange {
  readonly path: string;
  readonly before: string | null;
  readonly after: string | null;
  /** For a new file, the deleted file that it continues. That file has an entry of its own. */
  readonly movedFrom?: string;
}

export interface Change {
  readonly before: Tree;
  readonly after: Tree;
  /** Sorted by path. */
  readonly files: readonly FileChange[];
}

/** The change from one tree to another. Pass `candidates` when only those paths can differ. */
export function changeBetween(
  before: Tree,
  after: Tree,
  candidates: Iterable<string> = [...before.paths(), ...after.paths()],
): Change {
  const differing = [...new Set(candidates)].filter((path) => before.read(path) !== after.read(path));
  const files = sorted(differing).map((path) => ({
    path,
    before: plainOrNull(before.read(path)),
    after: plainOrNull(after.read(path)),
  }));
  const moves = findMoves(files);
  return {
    before,
    after,
    files: files.map((file) => (moves.has(file.path) ? { ...file, movedFrom: moves.get(file.path) } : file)),
  };
}

function plainOrNull(text: string | undefined): string | null {
  return text === undefined ? null : plainText(text);
}
