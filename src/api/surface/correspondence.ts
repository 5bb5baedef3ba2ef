import { hiddenOn } from '../../checker/internals/checker.js';
import { AMBIENT, outlineOf, type Unit, unitKeysOf } from '../../syntax/outline.js';
import { pathOf } from '../../syntax/parse.js';
import { ts } from '../../syntax/ts.js';
import { perObject } from '../../support/memo.js';
import type { Pair, ApiSide } from './side.js';
import { publicNamesIn } from './surface.js';
import { firstDeclarationOf, isLibrarySymbol, symbolNameOf, qualifiedNameOf } from './symbols.js';

const placeOf = perObject((symbol: ts.Symbol) => {
  const declaration = symbol.declarations?.[0];
  if (!declaration) return `?${symbol.name}`;
  return `${pathOf(declaration) ?? ''}#${ts.isSourceFile(declaration) ? '' : qualifiedNameOf(declaration)}`;
});

const wordsIn = perObject((unit: Unit) => new Set(unit.shape().split(/[^\p{ID_Continue}$]+/u)));

const publicKeysOf = perObject(
  (side: ApiSide) =>
    new Set(
      [...publicNamesIn(side)].flatMap(([{ flags }, all]) =>
        all.map(({ names }) => `${flags} ${names.join('.')}`),
      ),
    ),
);

/** Decides which declaration of the after side continues which of the before side. */
export class Correspondence {
  readonly #sides: Pair<ApiSide>;

  constructor(sides: Pair<ApiSide>) {
    this.#sides = sides;
  }

  /** The same place, the same public name, or the same name in another file. */
  same(before: ts.Symbol | undefined, after: ts.Symbol | undefined): boolean {
    if (!before || !after) return false;
    if (before === after || placeOf(before) === placeOf(after)) return true;
    if (isLibrarySymbol(before) || isLibrarySymbol(after)) return false;
    const oldNames = this.#publicNames('before', before);
    if (this.#publicNames('after', after).some((name) => oldNames.includes(name))) return true;
    return (
      symbolNameOf(before) === symbolNameOf(after) &&
      this.#isOnlyOn('before', before) &&
      this.#isOnlyOn('after', after)
    );
  }

  /** As `same`, or one went and the other came, which is all that can be seen of a rename. */
  sameOrRenamed(before: ts.Symbol | undefined, after: ts.Symbol | undefined): boolean {
    if (!before || !after) return false;
    if (this.same(before, after)) return true;
    return (
      this.#isOnlyOn('before', before) &&
      this.#isOnlyOn('after', after) &&
      !this.#hasMoved('before', before) &&
      !this.#hasMoved('after', after)
    );
  }

  /** Whether two properties have the same key. Unique symbols differ from checker to checker. */
  sameKey(before: ts.Symbol, after: ts.Symbol, allowingRenames: boolean): boolean {
    const [old, now] = [hiddenOn(before).links?.nameType?.symbol, hiddenOn(after).links?.nameType?.symbol];
    if (!old || !now) return symbolNameOf(before) === symbolNameOf(after);
    return allowingRenames ? this.sameOrRenamed(old, now) : this.same(old, now);
  }

  #publicNames(side: keyof Pair<ApiSide>, symbol: ts.Symbol): string[] {
    return (publicNamesIn(this.#sides[side]).get(symbol) ?? []).map(({ names }) => names.join('.'));
  }

  /** Whether the other side has a declaration of the same kind, in whatever file, under one of its public names. */
  #hasMoved(side: keyof Pair<ApiSide>, symbol: ts.Symbol): boolean {
    const others = publicKeysOf(this.#sides[side === 'before' ? 'after' : 'before']);
    return this.#publicNames(side, symbol).some((name) => others.has(`${symbol.flags} ${name}`));
  }

  /** Whether the other side has nothing of this name in this place. */
  #isOnlyOn(side: keyof Pair<ApiSide>, symbol: ts.Symbol): boolean {
    const declaration = firstDeclarationOf(symbol);
    const path = declaration && pathOf(declaration);
    if (!declaration || path === undefined || isLibrarySymbol(symbol)) return false;
    const other = this.#sides[side === 'before' ? 'after' : 'before'].codebase.syntax(path);
    if (!other) return true;
    const [outermost = '', ...inner] = qualifiedNameOf(declaration).split('.');
    const { units } = outlineOf(other);
    const hasAll = (key: string, names: readonly string[]): boolean => {
      const unit = units.get(key);
      return unit !== undefined && names.every((name) => wordsIn(unit).has(name));
    };
    const statement = ts.findAncestor(declaration, ({ parent }) => parent && ts.isSourceFile(parent));
    const isAmbient = statement && unitKeysOf(statement as ts.Statement).includes(AMBIENT);
    return isAmbient ? !hasAll(AMBIENT, [...inner, symbolNameOf(symbol)]) : !hasAll(outermost, inner);
  }
}
