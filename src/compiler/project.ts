import { LRUCache } from 'lru-cache';
import { Project, type SourceFile } from 'ts-morph';
import { once } from '../support/memo.js';
import { ts } from './ts.js';

const VERSIONS_KEPT = 4;
/** A syntax tree takes some thirty times the memory of its text. */
const CHARACTERS_KEPT = 24_000_000;
const FILES_KEPT = 20_000;
const LIB_FOLDER = '/node_modules/typescript/lib';

/** The one virtual project. Each version of a file is a file of it, under `/<slot>/<path>`. */
const project = once(
  () => new Project({ useInMemoryFileSystem: true, compilerOptions: { target: ts.ScriptTarget.Latest } }),
);

interface Version {
  readonly slot: number;
  readonly text: string;
  readonly file: SourceFile;
}

/** Each path's versions, the most recently used first. */
const versionsByPath = new LRUCache<string, readonly Version[]>({
  max: FILES_KEPT,
  maxSize: CHARACTERS_KEPT,
  sizeCalculation: (versions) =>
    Math.min(
      CHARACTERS_KEPT,
      versions.reduce((size, { text }) => size + text.length, 1),
    ),
  dispose: (versions, _path, reason) => {
    if (reason === 'evict') for (const { file } of versions) file.forget();
  },
});

const treePaths = new WeakMap<ts.SourceFile, string>();

/** The syntax tree of a plain text. The same path and text give the same object, so facts can be cached on it. */
export function parse(path: string, text: string): ts.SourceFile {
  const versions = versionsByPath.get(path) ?? [];
  const version = versions.find((candidate) => candidate.text === text) ?? addVersion(path, text, versions);
  if (version !== versions[0]) {
    versionsByPath.set(path, [version, ...versions.filter(({ slot }) => slot !== version.slot)]);
  }
  return version.file.compilerNode;
}

function addVersion(path: string, text: string, versions: readonly Version[]): Version {
  const oldest = versions[VERSIONS_KEPT - 1];
  if (oldest) {
    // Recorded first, as the parser may throw.
    versionsByPath.set(path, versions.slice(0, -1));
    oldest.file.forget();
  }
  let slot = 0;
  while (versions.some((version) => version !== oldest && version.slot === slot)) slot++;
  const file = project().createSourceFile(`/${slot}/${path.replaceAll('../', '^/')}`, text, {
    overwrite: true,
  });
  treePaths.set(file.compilerNode, path);
  return { slot, text, file };
}

/** The text of one of the compiler's own declaration files, such as `lib.es2022.d.ts`. */
export function libraryText(fileName: string): string {
  return project().getModuleResolutionHost().readFile(`${LIB_FOLDER}/${fileName}`) ?? '';
}

/** Adds a part of the standard library to the project, for good. */
export function parseLibrary(name: string, text: string): ts.SourceFile {
  return project().createSourceFile(`/lib/lib.${name}.d.ts`, text).compilerNode;
}

/** The path in its tree of the file that holds a node; undefined in the standard library. */
export function pathOf(node: ts.Node): string | undefined {
  return treePaths.get(node.getSourceFile());
}
