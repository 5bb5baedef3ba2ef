import { once, perObject, remember } from '../support/memo.js';
import type { Change } from '../files/change.js';
import type { Arity } from '../syntax/arity.js';
import { type Codebase, type Codebases, codebasesOf } from './codebase.js';
import { allButCalls, seenThrough, uses, within } from '../syntax/members.js';
import { syntaxWithinLimits } from './import-scan.js';
import { isJavaScript } from '../syntax/nodes.js';
import {
  AMBIENT,
  augmentationKey,
  type Alias,
  LOOSE_STATEMENTS,
  type Outline,
  outlineOf,
} from '../syntax/outline.js';
import { possibleImporters } from './retargeting.js';
import { moduleMention, WHOLE } from '../syntax/shape.js';

/** For each name, the units whose shape refers to it. */
const unitsByMention = perObject((outline: Outline) => {
  const index = new Map<string, string[]>();
  for (const [key, unit] of outline.units)
    for (const name of unit.mentions().keys()) remember(index, name, () => []).push(key);
  return index;
});

function exportsBy(
  keyOf: (link: Alias) => string | undefined,
): (outline: Outline) => Map<string | undefined, [string, Alias][]> {
  return perObject((outline: Outline) => {
    const index = new Map<string | undefined, [string, Alias][]>();
    for (const entry of outline.exports) remember(index, keyOf(entry[1]), () => []).push(entry);
    return index;
  });
}
const exportsByLocalName = exportsBy((link) => (link.specifier === undefined ? link.name : undefined));
const exportsBySpecifier = exportsBy((link) => link.specifier);

/** A file that may import a module. */
interface Importer {
  readonly path: string;
  readonly text: string;
  /** Whether it may use an export without spelling its name. */
  readonly takesWhole: boolean;
  /** The names by which it knows the module. */
  specifiers(): readonly string[];
}

const TAKES_WHOLE = /\*\s*(as|from)\b|\b(import|require)\s*\(|\\u/;

/** How far a change propagated. */
export interface Reach {
  /** Whether it reached the global scope, from where it can reach anything. */
  readonly reachedGlobals: boolean;
  /** The files that use something that it reached. */
  readonly files: ReadonlySet<string>;
  readonly units: ReadonlyMap<string, ReadonlySet<string>>;
  readonly exports: ReadonlyMap<string, ReadonlySet<string>>;
}

/** Spreads "this may have another type now" from declaration to declaration, through the after side. */
export class ImpactPropagation {
  #reachedGlobals = false;
  readonly #files = new Set<string>();
  readonly #units = new Map<string, Set<string>>();
  readonly #exports = new Map<string, Set<string>>();
  /** Kept apart until the end, since something else may yet change these functions for their calls too. */
  readonly #lengthened: [path: string, key: string][] = [];
  readonly #reshaped: ReadonlySet<string>;
  readonly #sides: Codebases;
  readonly #change: Change;
  readonly #importers = new Map<string, readonly Importer[]>();
  readonly #takeWhole = new Map<string, boolean>();
  readonly #pending: (() => void)[] = [];

  constructor(change: Change, reshaped: ReadonlySet<string>) {
    this.#reshaped = reshaped;
    this.#change = change;
    this.#sides = codebasesOf(change);
  }

  settle(): Reach {
    for (let step = this.#pending.pop(); step && !this.#reachedGlobals; step = this.#pending.pop()) step();
    for (const [path, key] of this.#lengthened) addNew(this.#units, path, key);
    return {
      reachedGlobals: this.#reachedGlobals,
      files: this.#files,
      units: this.#units,
      exports: this.#exports,
    };
  }

  touchUnit(path: string, key: string): void {
    if (key === AMBIENT) this.#reachedGlobals = true;
    if (addNew(this.#units, path, key)) this.#pending.push(() => this.#spreadInFile(path, key));
  }

  /** A function has gained optional parameters. That reaches every use of it but the calls of its old arity. */
  lengthenFunction(path: string, outline: Outline, key: string, old: Arity): void {
    this.#lengthened.push([path, key]);
    this.#touchUsers(path, outline, key, allButCalls(old));
  }

  touchExport(path: string, name: string): void {
    if (!addNew(this.#exports, path, name)) return;
    this.#pending.push(() => {
      for (const importer of remember(this.#importers, path, () => this.#importersOf(path))) {
        if (!mayUse(importer, name)) continue;
        for (const specifier of importer.specifiers()) this.touchImport(importer.path, specifier, name);
      }
    });
  }

  /** The export `name` of the module that `path` knows as `specifier` may have changed. */
  touchImport(path: string, specifier: string, name: string): void {
    const file = this.#sideFor(path).syntax(path);
    if (!file) return;
    const outline = outlineOf(file);

    if (isJavaScript(file)) {
      this.touchWholeFile(path);
      return;
    }
    for (const [localName, link] of outline.imports) {
      const member = link.specifier === specifier ? seenThrough(link, name) : undefined;
      if (member === WHOLE) this.touchUnit(path, localName);
      else if (member !== undefined) this.#touchUsers(path, outline, localName, member);
    }
    this.#touchUsers(path, outline, moduleMention(specifier), WHOLE);
    for (const [exported, link] of exportsBySpecifier(outline).get(specifier) ?? []) {
      const member = seenThrough(link, name);
      if (member !== undefined) this.#passOn(path, within(exported, member));
    }
    if (outline.stars.some((star) => star.specifier === specifier)) this.#passOn(path, name);
    if (name === WHOLE || outline.units.has(augmentationKey(specifier))) this.#files.add(path);
  }

  /** For JSON, and for JavaScript, where any statement or comment can declare a type. */
  touchWholeFile(path: string): void {
    this.#files.add(path);
    addNew(this.#units, path, WHOLE);
    this.touchExport(path, WHOLE);
  }

  /** A file that keeps its outward form is read as it was, so that no edit to its bodies can change the result. */
  #sideFor(path: string): Codebase {
    return this.#reshaped.has(path) ? this.#sides.after : this.#sides.before;
  }

  #passOn(path: string, exported: string): void {
    this.#files.add(path);
    this.touchExport(path, exported);
  }

  #spreadInFile(path: string, key: string): void {
    const file = this.#sideFor(path).syntax(path);
    if (!file) return;
    const outline = outlineOf(file);
    this.#files.add(path);
    this.#touchUsers(path, outline, key, WHOLE);
    for (const side of [this.#sides.before, this.#sides.after]) {
      const version = key.startsWith('#') ? side.syntax(path) : undefined;
      if (version) this.#spreadFromUnnamed(path, key, outlineOf(version));
    }
  }

  #spreadFromUnnamed(path: string, key: string, outline: Outline): void {
    if (key === LOOSE_STATEMENTS) {
      for (const name of outline.units.get(key)?.mentions().keys() ?? []) {
        if (outline.units.has(name)) this.touchUnit(path, name);
        else if (outline.imports.has(name)) this.#touchUsers(path, outline, name, WHOLE);
      }
    }
    for (const { specifier, names } of outline.augmentations.filter(
      (block) => augmentationKey(block.specifier) === key,
    )) {
      const target = this.#sides.after.resolver.resolve(path, specifier);
      if (target === undefined) continue;
      for (const name of names) {
        this.touchUnit(target, name);
        this.touchExport(target, name);
      }
      // The target may only pass on the declaration that the block adds to.
      const file = this.#sides.after.syntax(target);
      if (file && names.some((name) => !outlineOf(file).units.has(name))) this.#reachedGlobals = true;
    }
  }

  #touchUsers(path: string, outline: Outline, name: string, member: string): void {
    if (!this.#files.has(path) && uses(outline.mentions(), name, member)) this.#files.add(path);
    for (const key of unitsByMention(outline).get(name) ?? []) {
      if (uses(outline.units.get(key)?.mentions(), name, member)) this.touchUnit(path, key);
    }
    for (const [exported] of exportsByLocalName(outline).get(name) ?? [])
      this.#passOn(path, exported === WHOLE ? WHOLE : within(exported, member));
  }

  #importersOf(target: string): Importer[] {
    return possibleImporters(this.#change, target).flatMap((path) => {
      const text = this.#sideFor(path).tree.read(path);
      if (text === undefined) return [];
      const takesWhole = remember(this.#takeWhole, path, () => TAKES_WHOLE.test(text));
      return { path, text, takesWhole, specifiers: once(() => this.#specifiersOf(path, target)) };
    });
  }

  #specifiersOf(importer: string, target: string): string[] {
    const { after } = this.#sides;
    const file = syntaxWithinLimits(after, importer);
    if (!file) return [];
    const imported = after.imports(importer).filter(({ resolved }) => resolved === target);
    const augmented = outlineOf(file).augmentations.filter(
      ({ specifier }) => after.resolver.resolve(importer, specifier) === target,
    );
    return [...new Set([...imported, ...augmented].map(({ specifier }) => specifier))];
  }
}

/** Spares the parsing of a file that neither spells out an export nor takes a module whole. */
function mayUse({ text, takesWhole }: Importer, member: string): boolean {
  const [name = WHOLE] = member.split('.');
  return takesWhole || name === WHOLE || name === 'default' || text.includes(name);
}

function addNew(sets: Map<string, Set<string>>, path: string, name: string): boolean {
  const names = remember(sets, path, () => new Set<string>());
  return !names.has(name) && names.add(name).size > 0;
}
