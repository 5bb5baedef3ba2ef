import { MOST_BUILT_MEMBERS } from '../../api/compare/members.js';
import { isClassMember, requiredOf, setterOf } from '../../api/compare/member-traits.js';
import { BOTH_WAYS, isWrite, type Mismatch, type Note, type Use } from '../../api/compare/note.js';
import type { Comparison } from '../../api/compare/position.js';
import { publicNamesIn } from '../../api/surface/surface.js';
import { isLibrarySymbol } from '../../api/surface/symbols.js';
import { groupBy } from '../../support/collections.js';
import { once, perObject } from '../../support/memo.js';
import { ts } from '../../syntax/ts.js';
import { type Cause, declarationsNamedIn, keyOfOwner, ownerNodeOf } from './causes.js';
import { type Trail, trailsTo, type Vertex } from './graph.js';

/**
 * How consumers run into a mismatch, unless a witness shows more.
 * - `use`: by using an exported value, or an exported type that no value has a use for.
 * - `imitation`: only by doing the package's part, as a mock does.
 * - `guess`: only if a type really flows the way that a generic type or a type guard suggests.
 */
export type Reach = 'use' | 'guess' | 'imitation';

/** A type of more required members that no value takes in is a table or a record, which consumers read. */
const MOST_WRITTEN_MEMBERS = 16;

function isTypeDeclaration(node: ts.Node): boolean {
  return ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node) || ts.isJSDocTypedefTag(node);
}

function isOutsideSignature(node: ts.Node): boolean {
  return (
    ts.isBlock(node) ||
    (ts.isHeritageClause(node) && node.token === ts.SyntaxKind.ImplementsKeyword) ||
    (ts.isClassElement(node) && (ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Private) !== 0)
  );
}

/** The declarations that the signatures of exported values lead to, among those that the change reaches. */
function namedByValues({ sides: { before }, impact }: Comparison): Set<string> {
  const values = [...publicNamesIn(before).keys()]
    .filter(({ flags }) => flags & ts.SymbolFlags.Value)
    .flatMap(({ declarations = [] }) => declarations)
    .filter((node) => !isTypeDeclaration(node) && !ts.isModuleDeclaration(node) && !ts.isSourceFile(node));
  const found = new Set<ts.Node>(values.filter((node) => impact.reaches(node)));
  for (const declaration of found)
    for (const named of declarationsNamedIn(before.checker, declaration, isOutsideSignature))
      if (impact.reaches(named)) found.add(named);
  return new Set([...found].map(keyOfOwner));
}

/** Whether a consumer gets at a type by writing its name, with no value of the package at hand. */
function isByTypeName<Root>({ aspect, symbols }: Use, user: Vertex<Root>): boolean {
  const isName = user.subject === undefined || user.subject.aspect === 'namespace';
  // Where the package adds to a library's type, that library has the values.
  const isValue =
    symbols.before.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Enum) || isLibrarySymbol(symbols.before);
  return isName && !isValue && (aspect === 'in' || aspect === 'out');
}

/** Assigning to a field of what a call gave is the package's part, unless a class or a setter invites it. */
function overwritesResult<Root>({ steps }: Mismatch, { uses }: Trail<Root>): boolean {
  const isPlainWrite = steps.some(
    (step) =>
      step.kind === 'property' &&
      step.written &&
      step.symbol &&
      !isClassMember(step.symbol) &&
      !setterOf(step.symbol),
  );
  return isPlainWrite && [...uses.flatMap((use) => use.steps), ...steps].some((step) => 'call' in step);
}

function passesArgument<Root>({ uses }: Trail<Root>): boolean {
  return uses.some(({ steps }) => steps.some(({ kind }) => kind === 'argument'));
}

function isFeltByAll(note: Note): boolean {
  return note.is === 'mismatch' && note.audience === 'everyone' && !isWrite(note);
}

/** Tells which way the package itself passes each type, and so what consumers do with it. */
export class Reaches<Root> {
  readonly #comparison: Comparison;
  readonly #bySymbol: Map<ts.Symbol | undefined, Vertex<Root>[]>;
  readonly #namedByValues = once(() => namedByValues(this.#comparison));

  constructor(comparison: Comparison, vertices: readonly Vertex<Root>[]) {
    this.#comparison = comparison;
    this.#bySymbol = groupBy(vertices, ({ subject }) => subject?.symbols.before);
  }

  /** How consumers run into a mismatch at a vertex, and the trails along which a witness would be no imitation. */
  of(vertex: Vertex<Root>, mismatch: Mismatch, cause: Cause): { reach: Reach; ways: Trail<Root>[] } {
    const { all, byValue, sure, isGuessed } = this.#trails(vertex);
    const isOrdinary = (trail: Trail<Root>): boolean => !overwritesResult(mismatch, trail);
    const unless = (reach: Reach): Reach => (mismatch.isGuessed || isGuessed ? 'guess' : reach);
    const { kind } = mismatch;
    // Consumers assign to what they have built, whoever it is for.
    if (kind !== 'made-readonly' && this.#isPassedBack(mismatch))
      return { reach: unless('imitation'), ways: [] };
    const ordinary = sure.filter(isOrdinary);
    // A type like `DeepPartial` may ask for less than its argument does, so only a use of the value shows what is needed.
    const isIndirect = kind === 'required-added' && ordinary.every(passesArgument);
    if (ordinary.length > 0)
      return { reach: unless('use'), ways: isIndirect ? ordinary : preferred(ordinary, all) };
    const { subject } = vertex;
    const isOnlyRead =
      kind === 'required-added' &&
      subject?.aspect === 'in' &&
      this.#requiredCount(subject.symbols.before) > MOST_WRITTEN_MEMBERS;
    if (kind === 'made-readonly' || !(isOnlyRead || this.#servesValues(vertex, cause)))
      return { reach: unless('use'), ways: all };
    return { reach: unless('imitation'), ways: byValue.filter(isOrdinary) };
  }

  readonly #trails = perObject((vertex: Vertex<Root>) => {
    const isUsed = (use: Use, user: Vertex<Root>): boolean =>
      use.audience === 'everyone' && !isByTypeName(use, user) && !this.#isPassedBack(use);
    return {
      all: trailsTo([vertex], ({ audience }) => audience === 'everyone'),
      byValue: trailsTo([vertex], isUsed),
      sure: trailsTo([vertex], (use, user) => !use.isGuessed && isUsed(use, user)),
      isGuessed: trailsTo([vertex], (use) => !use.isGuessed).length === 0,
    };
  });

  readonly #comesFromValue = perObject(
    (vertex: Vertex<Root>) => trailsTo([vertex], (use, user) => !isByTypeName(use, user)).length > 0,
  );

  #servesValues({ subject }: Vertex<Root>, { before, after }: Cause): boolean {
    const aspects = this.#bySymbol.get(subject?.symbols.before) ?? [];
    if (aspects.some(this.#comesFromValue)) return true;
    // A value names the type, but which way it passes it is not known. That does not matter if both ways break.
    const breaksBothWays = BOTH_WAYS.every((flow) =>
      aspects.some((vertex) => vertex.subject?.aspect === flow && vertex.notes.some(isFeltByAll)),
    );
    const home = before ?? after;
    return !breaksBothWays && home !== undefined && this.#namedByValues().has(keyOfOwner(home));
  }

  /** None for a class, which has its own audience. */
  #requiredCount(symbol: ts.Symbol): number {
    const { checker } = this.#comparison.sides.before;
    return symbol.flags & ts.SymbolFlags.Class
      ? 0
      : requiredOf(checker.getDeclaredTypeOfSymbol(symbol)).length;
  }

  #comesOut(symbol: ts.Symbol): boolean {
    const aspects = this.#bySymbol.get(symbol) ?? [];
    return aspects.some((vertex) => vertex.subject?.aspect === 'out' && this.#comesFromValue(vertex));
  }

  /** The declarations of the large objects that the package hands out, such as a client or a request. */
  readonly #handedOut = once(() => {
    const symbols = [...this.#bySymbol.keys()].filter(
      (symbol) => symbol && this.#comesOut(symbol) && this.#requiredCount(symbol) > MOST_BUILT_MEMBERS,
    );
    return new Set<ts.Node>(symbols.flatMap((symbol) => symbol?.declarations ?? []));
  });

  /** Whether the package takes such an object back, by its name, in parts or through a type like `Omit`. */
  #isPassedBack(note: Use | Mismatch): boolean {
    const isHandedOut = ({ declarations = [] }: ts.Symbol): boolean =>
      declarations.some((node) => this.#handedOut().has(ownerNodeOf(node)));
    if (note.is === 'use' && note.aspect === 'in') {
      const isPart = note.builds !== undefined && note.steps.length === 0;
      if (isPart ? this.#comesOut(note.symbols.before) : isHandedOut(note.symbols.before)) return true;
    }
    return note.builds?.some((members) => members.every(isHandedOut)) ?? false;
  }
}

/** A witness that starts from a value shows the most. One that starts from a type is shorter, where the way is long. */
const LONGEST_FROM_VALUE = 4;

function preferred<Root>(fromValues: readonly Trail<Root>[], all: readonly Trail<Root>[]): Trail<Root>[] {
  const [first] = fromValues;
  const [shortest] = all;
  if (!first || !shortest || first.uses.length === shortest.uses.length)
    return [...fromValues.slice(0, 1), ...all.filter(({ root }) => root !== first?.root)];
  const isLong = first.uses.flatMap(({ steps }) => steps).length > LONGEST_FROM_VALUE;
  return [...(isLong ? [shortest, first] : [first, shortest]), ...fromValues.slice(1)];
}
