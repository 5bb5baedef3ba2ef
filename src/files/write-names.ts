/** Holds the lock and the journal while a write is under way, and is removed after it. Git ignores it. */
export const WRITE_DIRECTORY = '.prewrite-write';

const LEFTOVER = /(^|\/)\.prewrite-write(-[\da-f]+(-\d+\.(new|old))?)?$/;

/** Where a transaction keeps one version of one file: beside that file, in a folder that git ignores. */
export function spareName(transaction: string, index: number, version: 'new' | 'old'): string {
  const folder = `${WRITE_DIRECTORY}-${transaction}`;
  return `${folder}/${folder}-${index}.${version}`;
}

/** Whether the path belongs to a write in progress, and so to no tree. */
export function isWriteLeftover(path: string): boolean {
  return LEFTOVER.test(path);
}
