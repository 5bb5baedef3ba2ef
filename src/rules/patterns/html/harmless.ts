import { ts } from '../../../syntax/ts.js';
import { importedNameOf } from '../../../syntax/dotted-names.js';
import { declarationOf } from '../../../syntax/scope.js';
import { functionOf } from '../../../syntax/constants.js';
import { isAccess, lastName, receiverOf } from '../../../syntax/expressions.js';
import type { FlowStep } from '../flow/step.js';

const NUMBER_OR_DATE =
  /^(Number|BigInt|Boolean|parseInt|parseFloat|Date|(Math|Number|Date|Intl|performance)\.\w+|crypto\.randomUUID)$/;
const NUMBER_OR_DATE_METHOD =
  /^(toFixed|toPrecision|to(ISO|UTC|Date|Time|LocaleDate|LocaleTime)String|indexOf|getTime)$/;
/** A count, or markup that the browser has already parsed. */
const HARMLESS_PROPERTY = /^(length|innerHTML|outerHTML)$/;
const TRUSTED_TYPE = /^(Trusted|Safe|Saniti[sz]ed|Escaped)(HTML|Html)(String)?$|^HtmlEscapedString$/;
const HARMLESS_KEYWORDS = new Set([
  ts.SyntaxKind.NumberKeyword,
  ts.SyntaxKind.BigIntKeyword,
  ts.SyntaxKind.BooleanKeyword,
  ts.SyntaxKind.UndefinedKeyword,
  ts.SyntaxKind.LiteralType,
]);
const HARMLESS_TYPES =
  ts.TypeFlags.NumberLike |
  ts.TypeFlags.BigIntLike |
  ts.TypeFlags.BooleanLike |
  ts.TypeFlags.EnumLike |
  ts.TypeFlags.StringLiteral |
  ts.TypeFlags.VoidLike |
  ts.TypeFlags.Null |
  ts.TypeFlags.Never;

export function isHarmlessAnnotation(type: ts.TypeNode): boolean {
  if (ts.isUnionTypeNode(type)) return type.types.every(isHarmlessAnnotation);
  if (ts.isArrayTypeNode(type)) return isHarmlessAnnotation(type.elementType);
  return ts.isTypeReferenceNode(type)
    ? TRUSTED_TYPE.test(type.typeName.getText())
    : HARMLESS_KEYWORDS.has(type.kind);
}

/** Whether a value is the source text of a function of the file. */
function isOwnSource(node: ts.Node): boolean {
  const call =
    ts.isCallExpression(node) && lastName(node.expression) === 'toString' ? receiverOf(node) : undefined;
  return functionOf(call ?? node) !== undefined;
}

/** Whether an expression is a setting of the build or the process, which no visitor writes. */
function isSetting(node: ts.Node): boolean {
  const isMeta = isAccess(node) && lastName(node) === 'env' && ts.isMetaProperty(node.expression);
  return (
    isMeta || /^(process\.env|\$env\/static\/\w+|astro:env\/\w+)(\.|$)/.test(importedNameOf(node).join('.'))
  );
}

/** Whether syntax alone shows that a value is a number, a date, a setting or one of a few fixed texts. */
export function looksHarmless({ node, keys }: FlowStep): boolean {
  if (isSetting(node) || (keys.length === 0 && isOwnSource(node))) return true;
  if (ts.isIdentifier(node)) {
    const type = (declarationOf(node) as ts.VariableDeclaration | undefined)?.type;
    return type !== undefined && isHarmlessAnnotation(type);
  }
  if (isAccess(node)) return keys.length === 0 && HARMLESS_PROPERTY.test(lastName(node) ?? '');
  if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) return false;
  return (
    NUMBER_OR_DATE.test(importedNameOf(node.expression).join('.')) ||
    NUMBER_OR_DATE_METHOD.test(lastName(node.expression) ?? '')
  );
}

export function isHarmlessType(checker: ts.TypeChecker, type: ts.Type, depth: number = 0): boolean {
  const name = (type.aliasSymbol ?? type.getSymbol())?.name ?? '';
  if (type.flags & HARMLESS_TYPES || name === 'Date' || TRUSTED_TYPE.test(name)) return true;
  const isHarmless = (part: ts.Type): boolean => depth < 4 && isHarmlessType(checker, part, depth + 1);
  if (type.isUnion()) return type.types.every(isHarmless);
  if (type.isIntersection()) return type.types.some(isHarmless);
  if (type.flags & ts.TypeFlags.TemplateLiteral)
    return (type as ts.TemplateLiteralType).types.every(isHarmless);
  const inner = checker.isArrayLikeType(type)
    ? type.getNumberIndexType()
    : checker.getBaseConstraintOfType(type);
  return inner !== undefined && inner !== type && isHarmless(inner);
}

/** `format` of the `Intl` classes prints a number or a date. */
export function isFormatted(checker: ts.TypeChecker, { node }: FlowStep): boolean {
  const owner = ts.isCallExpression(node)
    ? checker.getResolvedSignature(node)?.declaration?.parent
    : undefined;
  return (
    owner !== undefined &&
    ts.isInterfaceDeclaration(owner) &&
    /^(Number|DateTime|RelativeTime)Format$/.test(owner.name.text)
  );
}
