import type { Policy } from '../../../policy/schema.js';
import { perObject, remember } from '../../../support/memo.js';
import { plainText } from '../../../support/text.js';
import { pathsUnder } from '../../../tree/folder.js';
import { toTreePath } from '../../../tree/paths.js';
import type { Tree } from '../../../tree/tree.js';
import { type DecisionRecord, digitsOf, readRecord } from './record.js';

/** Where adr-tools notes its folder. */
export const POINTER_PATH = '.adr-dir';

const USUAL_FOLDERS = [
  'docs/adr',
  'docs/decisions',
  'doc/adr',
  'docs/adrs',
  'docs/architecture/decisions',
  'doc/architecture/decisions',
  'adr',
];

const NOT_A_RECORD = /(^|\/)(readme|index|(\d+-)?(adr-)?template(-bare|-minimal)*)\.\w+$|(^|\/)templates\//i;
/** Only a record with a scope or a check can bear on other files. */
const HAS_TEETH = /^\s*["']?scope["']?\s*:|(```|~~~).*prewrite/im;

/** The decision records of one tree. */
export class Shelf {
  /** Where records may be, with the folder for a first record in front. */
  readonly folders: readonly [string, ...string[]];
  readonly #tree: Tree;
  #all: readonly DecisionRecord[] | undefined;
  #enforceable: readonly DecisionRecord[] | undefined;

  constructor(tree: Tree, directory: string | undefined) {
    const named = toTreePath(directory ?? plainText(tree.read(POINTER_PATH) ?? '').trim());
    const [first = 'docs/adr', ...rest] = new Set([
      ...(named ? [named] : []),
      ...(directory ? [] : USUAL_FOLDERS),
    ]);
    this.folders = [first, ...rest];
    this.#tree = tree;
  }

  all(): readonly DecisionRecord[] {
    return (this.#all ??= this.#paths().flatMap((path) => this.at(path) ?? []));
  }

  /** Those with a scope or a check. The others are not parsed. */
  enforceable(): readonly DecisionRecord[] {
    return (this.#enforceable ??= this.#paths()
      .filter((path) => this.#mayHold(path) && HAS_TEETH.test(this.#tree.read(path) ?? ''))
      .flatMap((path) => this.at(path) ?? []));
  }

  /** Undefined for the index, a template, and any other file that is not a record. */
  at(path: string): DecisionRecord | undefined {
    const text = this.#mayHold(path) ? this.#tree.read(path) : undefined;
    if (text === undefined || (digitsOf(path) === undefined && !HAS_TEETH.test(text))) return undefined;
    return readRecord(path, text);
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

const shelvesOf = perObject((_tree: Tree) => new Map<string | undefined, Shelf>());

export function shelfOf(tree: Tree, policy: Policy): Shelf {
  const directory = policy.decisions?.directory;
  return remember(shelvesOf(tree), directory, () => new Shelf(tree, directory));
}
