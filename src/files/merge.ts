import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { plainText } from '../support/text.js';
import { differingPaths } from './compare-trees.js';
import type { Repository } from './git.js';
import type { Tree } from './tree.js';

type Version = string | undefined;

export interface Merged {
  /** Where the two conflict, it follows `to`. Undefined is no such file. */
  readonly text: Version;
  readonly conflicts: boolean;
}

/** Line endings and a byte-order mark aside. Null and undefined are both no such file. */
export function isSameText(left: Version | null, right: Version | null): boolean {
  if (typeof left !== 'string' || typeof right !== 'string') return (left ?? null) === (right ?? null);
  return left === right || plainText(left) === plainText(right);
}

/** Makes in `original` the change that leads from `from` to `to`. */
export function mergeText(repository: Repository, original: Version, from: Version, to: Version): Merged {
  if (isSameText(original, from) || isSameText(original, to)) return { text: to, conflicts: false };
  if (isSameText(from, to)) return { text: original, conflicts: false };
  const texts = [original, from ?? '', to];
  if (!texts.every((text): text is string => text !== undefined && !text.includes('\0')))
    return { text: to, conflicts: true };
  const folder = mkdtempSync(join(tmpdir(), 'prewrite-merge-'));
  try {
    const files = texts.map((text, index) => {
      writeFileSync(join(folder, String(index)), plainText(text));
      return join(folder, String(index));
    });
    const [ours, text] = ['--ours', '--theirs'].map((side) =>
      repository.text(['merge-file', '-p', side, ...files]),
    );
    return { text, conflicts: ours !== text };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The edits that make in `original` the change from one tree to another. */
export function carriedEdits(
  repository: Repository,
  original: Tree,
  from: Tree,
  to: Tree,
): Map<string, string | null> {
  return new Map(
    differingPaths(from, to).map((path) => [
      path,
      mergeText(repository, original.read(path), from.read(path), to.read(path)).text ?? null,
    ]),
  );
}

/** Null is no such file. */
export interface TextEdit {
  readonly from: string | null;
  readonly to: string | null;
}

/** For each line that an edit adds or removes, how many more of it there are afterwards. */
function lineBalance({ from, to }: TextEdit): [string, number][] {
  const balance = new Map<string, number>();
  const count = (text: string | null, step: number): void => {
    for (const line of text?.match(/\S(.*\S)?/g) ?? []) balance.set(line, (balance.get(line) ?? 0) + step);
  };
  count(from, -1);
  count(to, 1);
  return [...balance].filter(([, more]) => more !== 0);
}

/** Whether an edit adds a line that a change adds, or removes one that it removes. */
export function makesPartOf(edit: TextEdit, change: TextEdit): boolean {
  if (change.to === null) return edit.to === null;
  const [made, lines] = [new Map(lineBalance(edit)), lineBalance(change)];
  // Any two edits share a closing brace.
  const telling = lines.filter(([line]) => /\w/.test(line));
  return (telling.length > 0 ? telling : lines).some(([line, more]) => more * (made.get(line) ?? 0) > 0);
}

/** Whether a text has all lines of `whole`, and beyond them only lines of `other`. */
export function isBlendOf(text: string, whole: string, other: string): boolean {
  const spare = new Map(lineBalance({ from: whole, to: other }));
  return lineBalance({ from: whole, to: text }).every(
    ([line, more]) => more > 0 && more <= (spare.get(line) ?? 0),
  );
}
