import { ts } from '../../../syntax/ts.js';
import { slotsOf } from '../../../api/compare/lists.js';
import { isNominal, isOptional } from '../../../api/compare/member-traits.js';
import { instanceSymbolOf } from '../../../api/compare/kinds.js';
import { isLibrarySymbol } from '../../../api/surface/symbols.js';
import { samplesOf } from '../../../api/compare/primitives.js';
import { printType } from '../../../api/compare/print.js';
import { block, type WitnessDraft, quoted } from './draft.js';
import { keyText, typeText } from './type-text.js';

const { TypeFlags } = ts;
const DEPTH = 3;
const LINE_LENGTH = 70;
const FEW_MEMBERS = 6;
const MANY_MEMBERS = 16;

const BY_FLAG: readonly (readonly [ts.TypeFlags, string])[] = [
  [TypeFlags.String | TypeFlags.Any | TypeFlags.Unknown | TypeFlags.TypeParameter, "'text'"],
  [TypeFlags.Number, '42'],
  [TypeFlags.BigInt, '42n'],
  [TypeFlags.ESSymbol, 'Symbol()'],
  [TypeFlags.Undefined | TypeFlags.Void, 'undefined'],
  [TypeFlags.Null, 'null'],
  [TypeFlags.NonPrimitive, '{}'],
];

export function isAbsent({ flags }: ts.Type): boolean {
  return (flags & (TypeFlags.Undefined | TypeFlags.Null | TypeFlags.Void)) !== 0;
}

/** The members of a union, with `null` and `undefined` last. */
export function variantsOf(type: ts.Type): ts.Type[] {
  return type.isUnion() ? type.types.toSorted((a, b) => Number(isAbsent(a)) - Number(isAbsent(b))) : [type];
}

/** A constant that has the type, for what cannot be written as a literal. `never` fits where no name does. */
export function givenValue(draft: WitnessDraft, type: ts.Type, name: string): string {
  return draft.given(name, typeText(draft, type) ?? 'never');
}

/** Some expression of a type, as a consumer would write it. */
export function sample(draft: WitnessDraft, type: ts.Type, name: string, depth: number = DEPTH): string {
  for (const variant of variantsOf(type)) {
    const written = literalOf(draft, variant, depth);
    if (written !== undefined && !(isAbsent(variant) && typeText(draft, type))) return written;
  }
  return type.flags & TypeFlags.VoidLike ? 'undefined' : givenValue(draft, type, name);
}

export function literalOf(draft: WitnessDraft, type: ts.Type, depth: number = DEPTH): string | undefined {
  if (type.flags & TypeFlags.EnumLike) return typeText(draft, type);
  if (type.flags & TypeFlags.UniqueESSymbol) return draft.reference(type.symbol);
  if (type.flags & TypeFlags.Literal) return printType(draft.side, type, true);
  if (type.flags & TypeFlags.TemplateLiteral)
    return quoted(samplesOf(type as ts.TemplateLiteralType)[0] ?? '');
  const plain = BY_FLAG.find(([flags]) => type.flags & flags);
  return plain ? plain[1] : structuredLiteral(draft, type, depth);
}

function structuredLiteral(draft: WitnessDraft, type: ts.Type, depth: number): string | undefined {
  const isObject =
    variantsOf(type).length === 1 &&
    (type.isIntersection() ? type.types : [type]).every(({ flags }) => flags & TypeFlags.Object);
  const isWorthNaming =
    depth < DEPTH && type.getProperties().length > FEW_MEMBERS && !draft.side.checker.isArrayLikeType(type);
  if (!isObject || depth <= 0 || isWorthNaming || isNominal(type) || !draft.affords()) return undefined;
  const slots = slotsOf(draft.side, type);
  if (slots) {
    const elements =
      slots.fixed.length > 0 ? slots.fixed.slice(0, slots.required) : [slots.rest ?? []].flat();
    return `[${elements.map((element) => sample(draft, element, 'item', depth - 1)).join(', ')}]`;
  }
  if (isLibrarySymbol(instanceSymbolOf(type))) return undefined;
  const [call] = type.getCallSignatures();
  if (call)
    return type.getProperties().some((member) => !isOptional(member))
      ? undefined
      : `() => ${bodyReturning(draft, call, depth - 1)}`;
  return type.getConstructSignatures().length > 0
    ? undefined
    : objectLiteral(draft, type, new Map(), depth - 1);
}

/** What follows `=>` in a function that does no more than satisfy its signature. */
export function bodyReturning(draft: WitnessDraft, signature: ts.Signature, depth: number = DEPTH): string {
  const result = signature.getReturnType();
  if (result.flags & (TypeFlags.Void | TypeFlags.Any | TypeFlags.Unknown)) return '{}';
  const needsThrow =
    signature.typeParameters !== undefined ||
    result.flags & (TypeFlags.InstantiableNonPrimitive | TypeFlags.Never);
  return needsThrow ? "{ throw new Error('unsupported'); }" : asBody(sample(draft, result, 'result', depth));
}

export function asBody(expression: string): string {
  return expression.startsWith('{') ? `(${expression})` : expression;
}

/** An object with the chosen members, and samples for the other required ones. */
export function objectLiteral(
  draft: WitnessDraft,
  type: ts.Type,
  chosen: ReadonlyMap<string, string>,
  depth: number = DEPTH - 1,
): string | undefined {
  const required = type.getProperties().filter((member) => !isOptional(member));
  if (required.length > MANY_MEMBERS && chosen.size > 0) {
    const changes = [...chosen].map(([key, value]) => `${key}: ${value}`);
    return braced([`...${givenValue(draft, type, 'base')}`, ...changes]);
  }
  if (required.length > MANY_MEMBERS) return namesOnly(draft, required);
  const entries = new Map<string, string>();
  for (const member of required) {
    const key = keyText(draft, member);
    if (key === undefined) return undefined;
    entries.set(
      key,
      chosen.get(key) ?? sample(draft, draft.side.checker.getTypeOfSymbol(member), member.name, depth),
    );
  }
  return braced(
    [...new Map([...entries, ...chosen])].map(([key, value]) => (key === value ? key : `${key}: ${value}`)),
  );
}

/** Too many members to sample. A stub that fits anywhere shows which ones the type has. */
function namesOnly(draft: WitnessDraft, members: readonly ts.Symbol[]): string {
  const stub = draft.given('unsupported', 'never');
  return braced(members.map((member) => `${keyText(draft, member)}: ${stub}`));
}

function braced(parts: readonly string[]): string {
  const line = parts.length > 0 ? `{ ${parts.join(', ')} }` : '{}';
  return line.length <= LINE_LENGTH && !line.includes('\n')
    ? line
    : block(parts.map((part) => `${part},`).join('\n'));
}
