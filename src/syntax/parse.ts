import { LRUCache } from 'lru-cache';
import { Project, type SourceFile } from 'ts-morph';
import { keepHeapLean } from '../support/heap.js';
import { once } from '../support/memo.js';
import { ts } from './ts.js';

const VERSIONS_KEPT = 4;
/** A syntax tree takes some twenty times the memory of its text. */
const CHARACTERS_KEPT = 24_000_000;
/** Of the later versions that the last change did not use. */
const IDLE_CHARACTERS_KEPT = 200_000;
const FILES_KEPT = 20_000;
const LIB_FOLDER = '/node_modules/typescript/lib';

/** The one virtual project. Each version of a file is a file of it, under `/<slot>/<path>`. */
const project = once(
  () => new Project({ useInMemoryFileSystem: true, compilerOptions: { target: ts.ScriptTarget.Latest } }),
);

/** Doc comments hold types only in JavaScript, and are half the work of parsing a well-documented file. */
const CREATE_OPTIONS = {
  overwrite: true,
  sourceFileOptions: { jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeInfo },
};

interface Version {
  readonly path: string;
  readonly slot: number;
  readonly text: string;
  readonly file: SourceFile;
  /** The number of the last change that used it. */
  usedIn: number;
}

/** The versions that came after a path's first, which are mostly proposals. The least recently used comes first. */
const laterVersions = new Set<Version>();

const versionsByPath = new LRUCache<string, Version[]>({
  max: FILES_KEPT,
  maxSize: CHARACTERS_KEPT,
  sizeCalculation: ([first]) => Math.min(CHARACTERS_KEPT, (first?.text.length ?? 0) + 1),
  dispose: (versions) => versions.forEach(release),
});

const treePaths = new WeakMap<ts.SourceFile, string>();
let changeNumber = 0;

/** The syntax tree of a plain text. The same path and text give the same object, so facts can be cached on it. */
export function parse(path: string, text: string): ts.SourceFile {
  const versions = versionsByPath.get(path) ?? [];
  const version = versions.find((candidate) => candidate.text === text) ?? addVersion(path, text, versions);
  version.usedIn = changeNumber;
  if (version !== versions[0]) {
    laterVersions.delete(version);
    laterVersions.add(version);
  }
  return version.file.compilerNode;
}

function addVersion(path: string, text: string, versions: Version[]): Version {
  if (versions.length === VERSIONS_KEPT)
    drop([...laterVersions].find((version) => version.path === path) as Version);
  let slot = 0;
  while (versions.some((version) => version.slot === slot)) slot++;
  const file = project().createSourceFile(`/${slot}/${path.replaceAll('../', '^/')}`, text, CREATE_OPTIONS);
  const version = { path, slot, text, file, usedIn: changeNumber };
  treePaths.set(file.compilerNode, path);
  if (versions.push(version) === 1) versionsByPath.set(path, versions);
  return version;
}

function release(version: Version): void {
  laterVersions.delete(version);
  version.file.forget();
}

function drop(version: Version): void {
  const versions = versionsByPath.peek(version.path) ?? [];
  versions.splice(versions.indexOf(version), 1);
  release(version);
}

/** Keeps memory flat over a long run of proposals. Call it between two changes, so that none is parsed twice. */
export function forgetOldProposals(): void {
  let characters = 0;
  for (const version of [...laterVersions].reverse()) {
    if (version.usedIn < changeNumber) characters += version.text.length;
    if (characters > IDLE_CHARACTERS_KEPT) drop(version);
  }
  changeNumber++;
  keepHeapLean();
}

/** The text of one of the compiler's own declaration files, such as `lib.es2022.d.ts`. */
export function libraryText(fileName: string): string {
  return project().getModuleResolutionHost().readFile(`${LIB_FOLDER}/${fileName}`) ?? '';
}

/** Adds a part of the standard library to the project, for good. */
export function parseLibrary(name: string, text: string): ts.SourceFile {
  return project().createSourceFile(`/lib/lib.${name}.d.ts`, text, CREATE_OPTIONS).compilerNode;
}

/** The path in its tree of the file that holds a node; undefined in the standard library. */
export function pathOf(node: ts.Node): string | undefined {
  return treePaths.get(node.getSourceFile());
}
