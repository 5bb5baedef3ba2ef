import { instantiate, objectType } from '../../../checker/internals/checker.js';
import { ts } from '../../../syntax/ts.js';
import type { ApiSide } from '../../../api/surface/side.js';
import { typeParametersOf } from '../../../api/compare/arguments.js';
import { isConditional } from '../../../api/compare/kinds.js';
import { isGenericMapped } from '../../../api/compare/mappings.js';

/** For a conditional type, arguments that take each of its branches. Its `infer` types take the fillings in turn. */
export function matchesOf(
  side: ApiSide,
  subject: ts.Type | undefined,
  fillings: readonly [ts.Type, ...ts.Type[]] = [side.checker.getStringType(), side.checker.getNumberType()],
): ts.Type[] {
  if (!subject || !isConditional(subject)) return [];
  const { checker } = side;
  const { root, extendsType } = subject;
  const inferred = root.inferTypeParameters ?? [];
  const filled = inferred.map((_, index) => fillings[index % fillings.length] ?? fillings[0]);
  return [
    instantiate(checker, extendsType, inferred, filled),
    ...matchesOf(side, checker.getTypeFromTypeNode(root.node.falseType), fillings),
  ];
}

/** A generic type of the standard library, with one argument. */
function builtIn(side: ApiSide, name: string, argument: ts.Type): ts.Type[] {
  const { checker } = side;
  const symbol = checker.resolveName(name, undefined, ts.SymbolFlags.Type, false);
  return symbol
    ? [
        instantiate(checker, checker.getDeclaredTypeOfSymbol(symbol), typeParametersOf(side, symbol), [
          argument,
        ]),
      ]
    : [];
}

/** An object that matches all of these, each with the members that it names. */
function combined({ checker }: ApiSide, matches: readonly ts.Type[]): ts.Type[] {
  const literals = matches.filter(({ symbol }) => symbol?.flags & ts.SymbolFlags.TypeLiteral);
  const members = literals.flatMap((type) => type.getProperties());
  return literals.length > 1
    ? [
        objectType(
          checker,
          Object.fromEntries(members.map((one) => [one.name, checker.getTypeOfSymbol(one)])),
        ),
      ]
    : [];
}

/** Arguments on which conditional or mapped types that look alike part ways. */
export function edgesOf(side: ApiSide, subject: ts.Type | undefined): ts.Type[] {
  if (!subject) return [];
  const { checker } = side;
  const [number, text] = [checker.getNumberType(), checker.getStringType()];
  const either = checker.getUnionType([text, number]);
  if (isGenericMapped(side, subject)) {
    const record = objectType(checker, { id: either, name: text });
    return [record, ...builtIn(side, 'Partial', record)];
  }
  const matches = matchesOf(side, subject);
  const [first, second] = [matches[0], matchesOf(side, subject, [number])[1]];
  if (!first) return [];
  const parse = checker.resolveName('parseFloat', undefined, ts.SymbolFlags.Function, false);
  return [
    ...matchesOf(side, subject, [either]),
    ...combined(side, second ? [first, second] : []),
    ...(checker.isArrayType(first) ? builtIn(side, 'ReadonlyArray', text) : []),
    // A function that has a parameter of its own.
    ...(parse && first.getCallSignatures().length > 0 ? [checker.getTypeOfSymbol(parse)] : []),
  ];
}
