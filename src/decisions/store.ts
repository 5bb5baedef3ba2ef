import type { Policy } from '../policy/schema.js';
import { perObject, remember } from '../support/memo.js';
import { plainText } from '../support/text.js';
import { pathsUnder } from '../files/folder.js';
import { toTreePath } from '../files/paths.js';
import type { Tree } from '../files/tree.js';
import { type DecisionRecord, isEnforceable, readRecord } from './record.js';

/** Where adr-tools notes its folder. */
export const POINTER_PATH = '.adr-dir';

const DEFAULT_FOLDER = 'docs/adr';
const USUAL_FOLDERS = [
  DEFAULT_FOLDER,
  'docs/decisions',
  'doc/adr',
  'docs/adrs',
  'docs/architecture/decisions',
  'doc/architecture/decisions',
  'adr',
];

const NOT_A_RECORD = /(^|\/)(readme|index|(\d+-)?(adr-)?template(-bare|-minimal)*)\.\w+$|(^|\/)templates\//i;
const MAY_BE_ENFORCEABLE = /^\s*["']?scope["']?\s*:|(```|~~~).*prewrite/im;

/** The decision records of one tree. */
export class DecisionStore {
  /** Where records may be. */
  readonly folders: readonly string[];
  readonly #named: string | undefined;
  readonly #tree: Tree;
  #all: readonly DecisionRecord[] | undefined;
  #enforceable: readonly DecisionRecord[] | undefined;

  constructor(tree: Tree, directory: string | undefined) {
    const named = toTreePath(directory ?? plainText(tree.read(POINTER_PATH) ?? '').trim());
    this.folders = [...new Set([...(named ? [named] : []), ...(directory ? [] : USUAL_FOLDERS)])];
    this.#named = named;
    this.#tree = tree;
  }

  /** The folder for a new record: the one that is named, else the one in use. */
  home(): string {
    const inUse = (folder: string): boolean => this.all().some(({ path }) => path.startsWith(`${folder}/`));
    const present = this.folders.filter((folder) => this.#tree.isDirectory(folder));
    return this.#named ?? present.find(inUse) ?? present[0] ?? DEFAULT_FOLDER;
  }

  all(): readonly DecisionRecord[] {
    return (this.#all ??= this.#paths().flatMap((path) => this.at(path) ?? []));
  }

  /** Those with a scope or a check. The others are not parsed. */
  enforceable(): readonly DecisionRecord[] {
    return (this.#enforceable ??= this.#paths()
      .filter((path) => this.#mayHold(path) && MAY_BE_ENFORCEABLE.test(this.#tree.read(path) ?? ''))
      .flatMap((path) => this.at(path) ?? []));
  }

  /** Undefined for the index, a template, and any other file that is not a record. */
  at(path: string): DecisionRecord | undefined {
    const text = this.#mayHold(path) ? this.#tree.read(path) : undefined;
    if (text === undefined) return undefined;
    const record = readRecord(path, text);
    return record.number !== undefined ||
      isEnforceable(record) ||
      record.faults.some(({ hides }) => hides !== 'status')
      ? record
      : undefined;
  }

  /** Whether a path is in one of the folders of records. */
  contains(path: string): boolean {
    return this.folders.some((folder) => path.startsWith(`${folder}/`));
  }

  #mayHold(path: string): boolean {
    const folder = this.folders.find((candidate) => path.startsWith(`${candidate}/`));
    return (
      folder !== undefined &&
      /\.(md|mdx|markdown)$/i.test(path) &&
      !NOT_A_RECORD.test(path.slice(folder.length))
    );
  }

  #paths(): string[] {
    return [...new Set(this.folders.flatMap((folder) => pathsUnder(this.#tree, folder)))];
  }
}

const storesOf = perObject((_tree: Tree) => new Map<string | undefined, DecisionStore>());

export function decisionsIn(tree: Tree, policy: Policy): DecisionStore {
  const directory = policy.decisions?.directory;
  return remember(storesOf(tree), directory, () => new DecisionStore(tree, directory));
}
