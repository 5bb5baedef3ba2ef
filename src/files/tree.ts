/**
 * One immutable state of a project's files. Paths are relative to the root, with forward slashes, and the
 * root itself is `''`. Facts are cached by tree, so a tree that has answered must keep its answer.
 */
export interface Tree {
  /** The absolute folder that the files are in, real or virtual, with forward slashes. */
  readonly root: string;
  /** The project's own files, sorted. Installed and git-ignored files can be read, but are not listed. */
  paths(): readonly string[];
  /** The text as saved, with any byte-order mark and CRLF. `../` reaches packages installed above the root. */
  read(path: string): string | undefined;
  isFile(path: string): boolean;
  isDirectory(path: string): boolean;
  /** The path with symbolic links followed. */
  realPath(path: string): string;
}
