import { ts } from 'ts-morph';

/* All that is used of the checker beyond its declarations. This is why ts-morph is pinned exactly. */

export interface Checker extends ts.TypeChecker {
  getInstantiationCount(): number;
  getTypeCount(): number;
  getRelationCacheSizes(): Record<'assignable' | 'subtype', number>;
  getSymbolCount(): number;
  getMergedSymbol(symbol: ts.Symbol): ts.Symbol;
  getRecursionIdentity(type: ts.Type): object;
  getSymbolFlags(symbol: ts.Symbol): ts.SymbolFlags;
  getUnionType(types: readonly ts.Type[]): ts.Type;
  getExportsAndPropertiesOfModule(symbol: ts.Symbol): ts.Symbol[];
  resolveExternalModuleSymbol(symbol: ts.Symbol): ts.Symbol;
  getLocalTypeParametersOfClassOrInterfaceOrTypeAlias(
    symbol: ts.Symbol,
  ): readonly ts.TypeParameter[] | undefined;
  createSymbol(flags: ts.SymbolFlags, name: ts.__String): ts.Symbol & { links: { type?: ts.Type } };
  createAnonymousType(
    symbol: undefined,
    members: ts.SymbolTable,
    calls: [],
    constructs: [],
    indexes: [],
  ): ts.Type;
  createSignature(
    declaration: ts.Signature['declaration'],
    typeParameters: ts.Signature['typeParameters'],
    thisParameter: ts.Symbol | undefined,
    parameters: readonly ts.Symbol[],
    returnType: ts.Type | undefined,
    predicate: ts.TypePredicate | undefined,
    minArgumentCount: number,
    flags: number,
  ): ts.Signature;
}

export function checkerOf(program: ts.Program): Checker {
  return program.getTypeChecker() as Checker;
}

/** How much a checker has done so far. Unlike time, it is the same on every run. */
export function workOf(checker: Checker): number {
  const { assignable, subtype } = checker.getRelationCacheSizes();
  return (
    checker.getInstantiationCount() + checker.getTypeCount() + checker.getSymbolCount() + assignable + subtype
  );
}

interface HiddenOnType {
  readonly id: number;
  readonly intrinsicName?: string;
  readonly isThisType?: boolean;
  /** A union as it was written, before its members were flattened. */
  readonly origin?: ts.Type;
  /** What this is an instantiation of. */
  readonly target?: ts.Type;
  readonly mapper?: object;
  readonly declaration?: ts.MappedTypeNode;
  readonly freshType?: ts.Type;
  /** Of a mapped type, once its members have been asked for. */
  readonly modifiersType?: ts.Type;
  /** Of a type parameter, once its base constraint has been asked for. */
  readonly constraint?: ts.Type;
}

export function hidden(type: ts.Type): HiddenOnType {
  return type as unknown as HiddenOnType;
}

interface HiddenOnSymbol {
  readonly parent?: ts.Symbol;
  readonly links?: {
    readonly checkFlags?: number;
    readonly nameType?: ts.Type;
    readonly mapper?: object;
  };
}

export function hiddenOn(symbol: ts.Symbol): HiddenOnSymbol {
  return symbol as HiddenOnSymbol;
}

/** The symbol that the binder made for a declaration, before any merging across files. */
export function ownSymbolOf(node: ts.Node): ts.Symbol | undefined {
  return (node as ts.Node & { symbol?: ts.Symbol }).symbol;
}

export function requiredArgumentCount(signature: ts.Signature): number {
  return (signature as ts.Signature & { minArgumentCount: number }).minArgumentCount;
}

const HAS_REST_PARAMETER = 1;
const HAS_LITERAL_TYPES = 2;
const ABSTRACT_SIGNATURE = 4;

function hasFlag(signature: ts.Signature, flag: number): boolean {
  return ((signature as ts.Signature & { flags: number }).flags & flag) !== 0;
}

export function hasLiteralParameter(signature: ts.Signature): boolean {
  return hasFlag(signature, HAS_LITERAL_TYPES);
}

export function hasRestParameter(signature: ts.Signature): boolean {
  return hasFlag(signature, HAS_REST_PARAMETER);
}

export function isAbstractSignature(signature: ts.Signature): boolean {
  return hasFlag(signature, ABSTRACT_SIGNATURE);
}

const READONLY_CHECK_FLAG = 8;

/** True for a property that a mapped type, a spread or `as const` made read-only. */
export function isMadeReadonly(symbol: ts.Symbol): boolean {
  return ((hiddenOn(symbol).links?.checkFlags ?? 0) & READONLY_CHECK_FLAG) !== 0;
}

export const modifiersOfSymbol: (symbol: ts.Symbol, whenWritten?: boolean) => ts.ModifierFlags = (
  ts as unknown as {
    getDeclarationModifierFlagsFromSymbol: (symbol: ts.Symbol, whenWritten?: boolean) => ts.ModifierFlags;
  }
).getDeclarationModifierFlagsFromSymbol;

/** The checker instantiates a type for no caller, but it does so for the return type of a signature. */
function applyMapper(checker: Checker, type: ts.Type, mapper: object | undefined): ts.Type {
  if (!mapper) return type;
  const returning = (result: ts.Type | undefined): ts.Signature =>
    checker.createSignature(undefined, undefined, undefined, [], result, undefined, 0, 0);
  return checker.getReturnTypeOfSignature(
    Object.assign(returning(undefined), { target: returning(type), mapper }),
  );
}

const ARRAY_MAPPER = 1;

export function instantiate(
  checker: Checker,
  type: ts.Type,
  sources: readonly ts.Type[],
  targets: readonly ts.Type[],
): ts.Type {
  return sources.length === 0 ? type : applyMapper(checker, type, { kind: ARRAY_MAPPER, sources, targets });
}

/** A part of a conditional or mapped type's declaration, as it is in this instance of that type. */
export function partOf(checker: Checker, owner: ts.Type, part: ts.TypeNode): ts.Type {
  return applyMapper(checker, checker.getTypeFromTypeNode(part), hidden(owner).mapper);
}

export function branchesOf(checker: Checker, type: ts.ConditionalType): [ts.Type, ts.Type] {
  return [partOf(checker, type, type.root.node.trueType), partOf(checker, type, type.root.node.falseType)];
}

/** A type from a member's declaration, with the type arguments of the member's owner filled in. */
export function asInMember(checker: Checker, member: ts.Symbol, type: ts.Type): ts.Type {
  return applyMapper(checker, type, hiddenOn(member).links?.mapper);
}

function typedSymbol(checker: Checker, flags: ts.SymbolFlags, name: string, type: ts.Type): ts.Symbol {
  const symbol = checker.createSymbol(flags, ts.escapeLeadingUnderscores(name));
  symbol.links.type = type;
  return symbol;
}

/** A copy of a signature whose rest parameter has another type. */
export function withRestType(checker: Checker, signature: ts.Signature, type: ts.Type): ts.Signature {
  return checker.createSignature(
    signature.declaration,
    signature.typeParameters,
    signature.thisParameter,
    signature.parameters.with(-1, typedSymbol(checker, ts.SymbolFlags.FunctionScopedVariable, 'rest', type)),
    signature.getReturnType(),
    checker.getTypePredicateOfSignature(signature),
    requiredArgumentCount(signature),
    HAS_REST_PARAMETER,
  );
}

export function objectType(checker: Checker, members: Readonly<Record<string, ts.Type>>): ts.Type {
  const table: ts.SymbolTable = new Map();
  for (const [name, type] of Object.entries(members)) {
    const member = typedSymbol(checker, ts.SymbolFlags.Property, name, type);
    table.set(member.escapedName, member);
  }
  return checker.createAnonymousType(undefined, table, [], [], []);
}
