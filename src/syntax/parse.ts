import { Project, type SourceFile } from 'ts-morph';
import { isComponentPath } from '../files/paths.js';
import { Cache, type CacheStore, perGate } from '../support/cache.js';
import { once } from '../support/memo.js';
import { componentLayouts } from './components/layout.js';
import { scriptOf } from './components/script.js';
import { ts } from './ts.js';

const VERSIONS_KEPT = 4;
/** What a syntax tree takes for each character of its text. */
const BYTES_PER_CHARACTER = 20;
/** Of the later versions that the last change did not use. */
const IDLE_CHARACTERS_KEPT = 200_000;
const LIB_FOLDER = '/node_modules/typescript/lib';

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

function createProject(): Project {
  return new Project({ useInMemoryFileSystem: true, compilerOptions: { target: ts.ScriptTarget.Latest } });
}

const treePaths = new WeakMap<ts.SourceFile, string>();

/** A gate's virtual ts-morph project. Each version of a file is a file of it, under `/<slot>/<path>`. */
class ParsedFiles {
  readonly #project = createProject();
  readonly #byPath: Cache<Version[]>;
  /** The versions that came after a path's first, which are mostly proposals. The least recently used comes first. */
  readonly #later = new Set<Version>();
  #changeNumber = 0;

  constructor(store: CacheStore) {
    this.#byPath = new Cache<Version[]>(
      store,
      ([first]) => BYTES_PER_CHARACTER * (first?.text.length ?? 0),
      (versions) => versions.forEach((version) => this.#release(version)),
    );
  }

  parse(path: string, text: string): ts.SourceFile {
    const versions = this.#byPath.get(path) ?? [];
    const version = versions.find((candidate) => candidate.text === text) ?? this.#add(path, text, versions);
    version.usedIn = this.#changeNumber;
    if (version !== versions[0]) {
      this.#later.delete(version);
      this.#later.add(version);
    }
    return version.file.compilerNode;
  }

  forgetOldProposals(): void {
    let characters = 0;
    for (const version of [...this.#later].reverse()) {
      if (version.usedIn < this.#changeNumber) characters += version.text.length;
      if (characters > IDLE_CHARACTERS_KEPT) this.#drop(version);
    }
    this.#changeNumber++;
  }

  #add(path: string, text: string, versions: Version[]): Version {
    if (versions.length === VERSIONS_KEPT)
      this.#drop([...this.#later].find((version) => version.path === path) as Version);
    let slot = 0;
    while (versions.some((version) => version.slot === slot)) slot++;
    const component = isComponentPath(path) ? scriptOf(path, text) : undefined;
    const file = this.#project.createSourceFile(
      `/${slot}/${path.replaceAll('../', '^/')}${component ? `$.${component.extension}` : ''}`,
      component?.text ?? text,
      CREATE_OPTIONS,
    );
    if (component) componentLayouts.set(file.compilerNode, component);
    const version = { path, slot, text, file, usedIn: this.#changeNumber };
    treePaths.set(file.compilerNode, path);
    if (versions.push(version) === 1) this.#byPath.set(path, versions);
    return version;
  }

  #release(version: Version): void {
    this.#later.delete(version);
    version.file.forget();
  }

  #drop(version: Version): void {
    const versions = this.#byPath.get(version.path) ?? [];
    versions.splice(versions.indexOf(version), 1);
    this.#release(version);
  }
}

const parsedFiles = perGate((store) => new ParsedFiles(store));
/** The standard library never changes, so all gates share it. */
const libraryProject = once(createProject);

/**
 * The syntax tree of a plain text or, for a component, of its code with every offset kept. The same path and text give
 * the same object, so facts can be cached on it.
 */
export function parse(path: string, text: string): ts.SourceFile {
  return parsedFiles().parse(path, text);
}

/** Keeps memory flat over a long run of proposals. Call it between two changes, so that none is parsed twice. */
export function forgetOldProposals(): void {
  parsedFiles().forgetOldProposals();
}

/** The text of one of the compiler's own declaration files, such as `lib.es2022.d.ts`. */
export function libraryText(fileName: string): string {
  return libraryProject().getModuleResolutionHost().readFile(`${LIB_FOLDER}/${fileName}`) ?? '';
}

export function parseLibrary(name: string, text: string): ts.SourceFile {
  return libraryProject().createSourceFile(`/lib/lib.${name}.d.ts`, text, CREATE_OPTIONS).compilerNode;
}

/** The path in its tree of the file that holds a node; undefined in the standard library. */
export function pathOf(node: ts.Node): string | undefined {
  return treePaths.get(node.getSourceFile());
}

/** The compiler's words about a module, with its path in the tree. A slot depends on what was parsed before. */
export function withTreePaths(text: string): string {
  return text.replace(/(?<=")\/\d+\/|(?<=import\(')\/\d+\//g, './').replace(/(?<=\.vue|\.svelte)\$/g, '');
}
