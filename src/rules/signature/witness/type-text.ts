import { hiddenOn } from '../../../checker/internals/checker.js';
import { placeholderOrigin } from '../../../checker/js/placeholders.js';
import { pathOf } from '../../../syntax/parse.js';
import { ts } from '../../../syntax/ts.js';
import { perObject, remember } from '../../../support/memo.js';
import { firstDeclarationOf, qualifiedNameOf } from '../../../api/surface/symbols.js';
import { typeParametersOf } from '../../../api/compare/arguments.js';
import { slotsOf } from '../../../api/compare/lists.js';
import {
  isNominal,
  isOptional,
  isReadonly,
  isSymbolKeyed,
  visibilityOf,
} from '../../../api/compare/member-traits.js';
import { instanceSymbolOf } from '../../../api/compare/kinds.js';
import { parameterName, parameterSlots } from '../../../api/compare/parameters.js';
import { isPrimitive } from '../../../api/compare/primitives.js';
import { printType } from '../../../api/compare/print.js';
import { type WitnessDraft, isIdentifier, quoted } from './draft.js';

const { TypeFlags } = ts;
const DEPTH = 5;
const LENGTH = 400;
const MOST_MEMBERS = 16;

const textsIn = perObject((_draft: WitnessDraft) =>
  [false, true].map(() => new Map<ts.Type, string | undefined>()),
);

function allOrNone(texts: readonly (string | undefined)[], separator: string): string | undefined {
  return texts.includes(undefined) ? undefined : texts.join(separator);
}

const ESTABLISHED: ReadonlySet<string> = new Set(
  'add deref done forEach get has length message name next set then value'.split(' '),
);

/** prewrite knows the newest ECMAScript, and a consumer may not. So of its members, a witness uses only a few old ones. */
export function isEstablished(member: ts.Symbol): boolean {
  const isBuiltIn = firstDeclarationOf(member)?.getSourceFile().fileName.startsWith('/lib/lib.es');
  return (
    !isBuiltIn ||
    ESTABLISHED.has(member.name) ||
    /^__@(iterator|asyncIterator)@/.test(member.escapedName as string)
  );
}

/** What stands in for an unresolved import has made-up members, which would prove nothing of the real type. */
function isPlaceholder(symbol: ts.Symbol | undefined): boolean {
  const declaration = firstDeclarationOf(symbol);
  return declaration !== undefined && placeholderOrigin(declaration) !== undefined;
}

/** How a consumer writes the key of a member, if it can. */
export function keyText(draft: WitnessDraft, member: ts.Symbol): string | undefined {
  if (!isEstablished(member) || isPlaceholder(member)) return undefined;
  if (!isSymbolKeyed(member)) return isIdentifier(member.name) ? member.name : quoted(member.name);
  const key = hiddenOn(member).links?.nameType?.symbol;
  const declaration = firstDeclarationOf(key);
  const name =
    key && (declaration && pathOf(declaration) === undefined ? `Symbol.${key.name}` : draft.reference(key));
  return name && `[${name}]`;
}

function globalName(symbol: ts.Symbol): string | undefined {
  const declaration = firstDeclarationOf(symbol);
  return declaration && pathOf(declaration) === undefined && !symbol.name.startsWith('__')
    ? qualifiedNameOf(declaration)
    : undefined;
}

/** A type as a consumer could write it, spelled out where its name is not exported. `spellOut` does so at the top anyway. */
export function typeText(draft: WitnessDraft, type: ts.Type, spellOut: boolean = false): string | undefined {
  const text = remember(textsIn(draft)[Number(spellOut)] ?? new Map(), type, () =>
    write(draft, type, DEPTH, spellOut),
  );
  return text !== undefined && text.length <= LENGTH ? text : undefined;
}

function write(
  draft: WitnessDraft,
  type: ts.Type,
  depth: number,
  spellOut: boolean = false,
): string | undefined {
  if (depth === 0 || !draft.affords()) return undefined;
  const inner = (part: ts.Type): string | undefined => write(draft, part, depth - 1);
  const operand = (part: ts.Type): string | undefined =>
    inner(part)?.replace(/^(.*(=>| \| | & |^readonly ).*)$/, (text) =>
      /^[{[]/.test(text) && !part.isUnionOrIntersection() ? text : `(${text})`,
    );
  if (type.flags & (TypeFlags.Any | TypeFlags.Unknown | TypeFlags.InstantiableNonPrimitive)) return 'unknown';
  if (type.flags & TypeFlags.EnumLike) return enumText(draft, type);
  if (isPlaceholder(type.symbol)) return undefined;
  const named = spellOut ? undefined : byName(draft, type, inner);
  if (named !== undefined) return named;
  if (type.flags & TypeFlags.UniqueESSymbol) return undefined;
  if (isPrimitive(type) || type.flags & (TypeFlags.Never | TypeFlags.NonPrimitive))
    return printType(draft.side, type, true);
  if (type.isUnion()) return allOrNone(type.types.map(operand), ' | ')?.replace('false | true', 'boolean');
  if (type.isIntersection()) return allOrNone(type.types.map(operand), ' & ');
  return listText(draft, type, operand) ?? (isNominal(type) ? undefined : objectText(draft, type, inner));
}

function enumText(draft: WitnessDraft, type: ts.Type): string | undefined {
  if (type.symbol.flags & ts.SymbolFlags.Enum) return draft.reference(type.symbol);
  const { parent } = hiddenOn(type.symbol);
  const owner = parent && draft.reference(parent);
  return owner && `${owner}.${type.symbol.name}`;
}

type Writer = (type: ts.Type) => string | undefined;

function byName(draft: WitnessDraft, type: ts.Type, inner: Writer): string | undefined {
  const { side } = draft;
  if (side.checker.isArrayType(type)) return undefined;
  const instance = instanceSymbolOf(type);
  const count = instance ? typeParametersOf(side, instance).length : 0;
  const uses = [
    [type.aliasSymbol, type.aliasTypeArguments ?? []],
    [instance, count > 0 ? side.checker.getTypeArguments(type as ts.TypeReference).slice(0, count) : []],
  ] as const;
  for (const [symbol, typeArguments] of uses) {
    const name = symbol && (globalName(symbol) ?? draft.reference(symbol));
    const parameters = symbol ? typeParametersOf(side, symbol) : [];
    // A witness has no `any`, and `unknown` would not meet the constraint.
    const written = (argument: ts.Type, index: number): string | undefined => {
      const parameter = argument.flags & TypeFlags.Any ? parameters[index] : undefined;
      return inner(parameter?.getConstraint() ?? argument);
    };
    const list = name && allOrNone(typeArguments.map(written), ', ');
    if (name && list !== undefined) return list ? `${name}<${list}>` : name;
  }
  return undefined;
}

function listText({ side }: WitnessDraft, type: ts.Type, operand: Writer): string | undefined {
  const slots = slotsOf(side, type);
  if (!slots || slots.tail) return undefined;
  const isArray = side.checker.isArrayType(type);
  const rest = slots.rest && operand(slots.rest)?.concat('[]');
  const elements = slots.fixed.map((element, index) =>
    operand(element)?.concat(index < slots.required ? '' : '?'),
  );
  const text = isArray
    ? rest
    : allOrNone([...elements, ...(slots.rest ? [rest && `...${rest}`] : [])], ', ')?.replace(/^.*$/, '[$&]');
  const isFrozen = isArray
    ? type.symbol.name === 'ReadonlyArray'
    : (type as ts.TupleTypeReference).target.readonly;
  return text && (isFrozen ? `readonly ${text}` : text);
}

/** `(a: string, b?: number)`. */
export function parametersText(
  draft: WitnessDraft,
  signature: ts.Signature,
  inner: Writer = (type) => typeText(draft, type),
): string | undefined {
  const { fixed, required, rest } = parameterSlots(draft.side, signature);
  const named = fixed.map((type, index) => {
    const name = parameterName(signature, index);
    const isUsable =
      isIdentifier(name) &&
      name !== 'any' &&
      index < signature.parameters.length - 1 + Number(fixed.length === signature.parameters.length);
    return inner(type)?.replace(
      /^/,
      `${isUsable ? name : `argument${index + 1}`}${index < required ? '' : '?'}: `,
    );
  });
  return allOrNone(
    [...named, ...(rest ? [inner(rest)?.replace(/^.*$/, '...rest: Array<$&>')] : [])],
    ', ',
  )?.replace(/^.*$/, '($&)');
}

function objectText(draft: WitnessDraft, type: ts.Type, inner: Writer): string | undefined {
  const { checker } = draft.side;
  const signatureText = (signature: ts.Signature, arrow: string): string | undefined =>
    allOrNone([parametersText(draft, signature, inner), inner(signature.getReturnType())], arrow);
  const members = type
    .getProperties()
    .filter((member) => visibilityOf(member) === 'public' && !(member.flags & ts.SymbolFlags.Prototype));
  if (members.length > MOST_MEMBERS) return undefined;
  const [call] = type.getCallSignatures();
  const [construct] = type.getConstructSignatures();
  if (call) return signatureText(call, ' => ');
  if (construct) return signatureText(construct, ' => ')?.replace(/^/, 'new ');
  const parts = [
    ...members.map((member) => {
      const value = inner(checker.getTypeOfSymbol(member));
      const written = isOptional(member) ? value?.replace(/^undefined \| | \| undefined$/, '') : value;
      return allOrNone(
        [keyText(draft, member)?.replace(/^/, isReadonly(member) ? 'readonly ' : ''), written],
        isOptional(member) ? '?: ' : ': ',
      );
    }),
    ...checker
      .getIndexInfosOfType(type)
      .map((info) => allOrNone([inner(info.keyType), inner(info.type)], ']: ')?.replace(/^/, '[key: ')),
  ];
  return parts.length === 0 ? '{}' : allOrNone(parts, '; ')?.replace(/^.*$/, '{ $& }');
}
