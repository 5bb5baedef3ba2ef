import { relateCallables } from '../../api/compare/callables.js';
import { compareDeclarations } from '../../api/compare/declarations.js';
import { compareTypeParameters } from '../../api/compare/exports.js';
import { FITS, fits, type Notes } from '../../api/compare/note.js';
import { type Comparison, comparisonOf, reversed } from '../../api/compare/position.js';
import { relateProperties } from '../../api/compare/properties.js';
import { rootPosition } from '../../api/compare/relate.js';
import { describeSymbol } from '../../api/describe.js';
import { type ApiSide, mapPair, type Pair, sideOf } from '../../api/surface/side.js';
import { publicNamesIn } from '../../api/surface/surface.js';
import { NAMED_TYPE, resolveAlias } from '../../api/surface/symbols.js';
import { ownSymbolOf } from '../../checker/internals/checker.js';
import { impactOf } from '../../project/impact.js';
import { outlineOf } from '../../syntax/outline.js';
import { findSymbol } from '../../syntax/symbols.js';
import { ts } from '../../syntax/ts.js';
import type { SignatureDetails } from '../../verdict/details.js';
import type { RuleContext } from '../context.js';
import type { FindingOf, Rule } from '../rule.js';
import { declarationPlaceOf, type SignatureFinding } from './findings.js';
import { compareFrom } from './graph.js';
import { MESSAGES } from './messages.js';

const { SymbolFlags } = ts;

function symbolAt({ checker }: ApiSide, node: ts.Node): ts.Symbol | undefined {
  const symbol = ownSymbolOf(ts.isConstructorDeclaration(node) ? node.parent : node);
  return symbol && resolveAlias(checker, symbol);
}

/** What the first side's symbol offers and the second's does not. */
function losses(comparison: Comparison, symbols: Pair<ts.Symbol>, isConstructor: boolean): Notes {
  const position = { ...rootPosition(comparison, 'out'), writable: true };
  const shared = (flags: ts.SymbolFlags): boolean =>
    (symbols.before.flags & flags) !== 0 && (symbols.after.flags & flags) !== 0;
  if (isConstructor) {
    const types = mapPair(symbols, (symbol, side) => comparison.sides[side].checker.getTypeOfSymbol(symbol));
    return relateCallables(types, ts.SignatureKind.Construct, position);
  }
  if (shared(SymbolFlags.ClassMember)) return relateProperties(symbols, position);
  return [
    ...(shared(SymbolFlags.Value) ? compareDeclarations(comparison, symbols, 'value') : FITS),
    ...(shared(NAMED_TYPE)
      ? [...compareTypeParameters(comparison, symbols), ...compareDeclarations(comparison, symbols, 'out')]
      : FITS),
    ...(shared(SymbolFlags.Module) ? compareDeclarations(comparison, symbols, 'namespace') : FITS),
  ];
}

function isSameType(comparison: Comparison, symbols: Pair<ts.Symbol>, isConstructor: boolean): boolean {
  const meanings = mapPair(symbols, ({ flags }) =>
    [flags & SymbolFlags.Value, flags & SymbolFlags.Type].map(Boolean).join(),
  );
  const own = losses(comparison, symbols, isConstructor);
  if (meanings.before !== meanings.after || !fits(own)) return false;
  if (!fits(losses(reversed(comparison), { before: symbols.after, after: symbols.before }, isConstructor)))
    return false;
  // The named types that it uses may grow, but not break.
  return compareFrom({ ...comparison, exact: false }, [{ root: true, notes: own }]).every(({ notes }) =>
    fits(notes),
  );
}

/** The names under which its file exports a declaration, or the class that it is a member of. */
function exportsOf(side: ApiSide, node: ts.Node): string[] {
  const owner = symbolAt(side, ts.isClassElement(node) ? node.parent : node);
  return ((owner && publicNamesIn(side).get(owner)) ?? []).map(({ names: [first = ''] }) => first);
}

function lostExport(name: string, node: ts.Node, lost: readonly string[]): SignatureFinding | undefined {
  if (lost.length === 0) return undefined;
  return {
    ...declarationPlaceOf(node),
    message: MESSAGES.promisedExport({ name, lost }),
    symbol: name,
    exports: lost,
  };
}

function check(context: RuleContext, path: string, name: string): SignatureFinding | undefined {
  const oldPath = context.change.files.find((file) => file.path === path)?.movedFrom ?? path;
  const [before] = findIn(context.before.syntax(oldPath), name);
  const [after] = findIn(context.after.syntax(path), name);
  if (!before || (after && !impactOf(context.change).reaches(before))) return undefined;

  const sides = { before: sideOf(context.before, [oldPath]), after: sideOf(context.after, [path]) };
  const [old, now] = [symbolAt(sides.before, before), after && symbolAt(sides.after, after)];
  const isConstructor = ts.isConstructorDeclaration(before);
  if (!old) return undefined;
  const exports = exportsOf(sides.before, before);
  const isKept =
    now &&
    isSameType(
      comparisonOf(impactOf(context.change), sides, true),
      { before: old, after: now },
      isConstructor,
    );
  if (after && isKept) {
    const kept = exportsOf(sides.after, after);
    return lostExport(
      name,
      after,
      exports.filter((exported) => !kept.includes(exported)),
    );
  }

  const describe = (side: ApiSide, symbol: ts.Symbol, node: ts.Node): string =>
    ts.isConstructorDeclaration(node)
      ? `constructor(${node.parameters.map((parameter) => parameter.getText()).join(', ')})`
      : describeSymbol(side, symbol);
  const forms = {
    before: describe(sides.before, old, before),
    after: now && after && describe(sides.after, now, after),
  };
  return {
    ...(after ? declarationPlaceOf(after) : { path }),
    ...forms,
    message: MESSAGES.promisedType({ name, ...forms }),
    symbol: name,
    exports,
  };
}

function findIn(file: ts.SourceFile | undefined, name: string): readonly ts.Node[] {
  return file ? findSymbol(file, name) : [];
}

/** With no symbol named, the promise covers what the file declares and exports. */
function exportedNamesOf(file: ts.SourceFile | undefined): string[] {
  const links = file ? [...outlineOf(file).exports.values()] : [];
  return [...new Set(links.filter(({ specifier }) => specifier === undefined).map(({ name }) => name))];
}

export const preservesSignature: Rule<FindingOf<SignatureDetails>> = {
  name: 'preserves-signature',
  gate: 'SIGNATURE_CHANGED',
  check: (context) =>
    (context.intent.invariants ?? [])
      .filter(
        ({ path, preservesSignature: promised }) =>
          promised &&
          (context.sources.some((source) => source.path === path) ||
            !context.authored.some((file) => file.path === path)),
      )
      .flatMap(({ path, symbol }) =>
        (symbol === undefined ? exportedNamesOf(context.before.syntax(path)) : [symbol]).flatMap(
          (name) => check(context, path, name) ?? [],
        ),
      ),
};
