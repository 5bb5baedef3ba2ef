import { isTestPath } from '../../../policy/test-paths.js';
import { perObject } from '../../../support/memo.js';
import { functionOf, valueOf } from '../../../syntax/constants.js';
import { importedNameOf } from '../../../syntax/dotted-names.js';
import { accessNamedBy, callOf, isFunction, nameText, ownersOf } from '../../../syntax/expressions.js';
import { positionOf } from '../../../syntax/nodes.js';
import { declarationOf } from '../../../syntax/scope.js';
import { formOf, quote, tokenShapeOf } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import type { MessageFinding, Severity } from '../../../verdict/finding.js';
import type { RuleContext } from '../../context.js';
import type { Rule } from '../../rule.js';
import { newSites, type Site } from '../../sites.js';
import { candidates } from '../candidates.js';
import { MESSAGES } from '../messages.js';
import { isOnlyCompared } from './compared.js';
import { comparesAsText, isRandom, localeCallIn, soleKeyOf, soleSignOf } from './comparator.js';

interface Sort extends Site {
  readonly name: ts.Node;
  readonly list: ts.Node;
  /** The function, where its file holds it, or else the expression; undefined for the default order. */
  readonly comparator: ts.Node | undefined;
}

const sortsIn = perObject((file: ts.SourceFile) =>
  candidates(file, 'sort').flatMap((name): Omit<Sort, 'path'>[] => {
    const access = accessNamedBy(name);
    const call = access && callOf(access);
    if (!call || call.arguments.length > 1) return [];
    const [given] = call.arguments;
    const comparator =
      given && nameText(given) !== 'undefined' ? (functionOf(given) ?? valueOf(given)) : undefined;
    const list = access.expression;
    const owner = ownersOf(name).join('.');
    if (comparator) {
      const shape = tokenShapeOf(isFunction(comparator) ? comparator.body : comparator);
      return [
        { name, list, comparator, keys: [`${owner} ${formOf(list)} ${shape}`, `${owner} ${shape}`, shape] },
      ];
    }
    const declared = ts.isIdentifier(list)
      ? (declarationOf(list) as ts.VariableDeclaration | undefined)
      : undefined;
    const type = declared?.type?.getText() ?? '';
    const form = `${formOf(list)} ${type}`;
    return [
      { name, list, comparator, keys: [`${owner} ${form}`, form, `${tokenShapeOf(valueOf(list))} ${type}`] },
    ];
  }),
);

const newSorts = perObject((context: RuleContext) =>
  newSites(context, ({ path, ...sides }, side) => {
    const file = sides[side];
    return file ? sortsIn(file).map((sort): Sort => ({ ...sort, path })) : [];
  }),
);

/** The comparator, followed into another file if it is imported. */
function comparatorOf(context: RuleContext, { path, comparator }: Sort): ts.Node | undefined {
  if (!comparator || !ts.isIdentifier(comparator)) return comparator;
  const declaration = declarationOf(comparator);
  if (!declaration || !ts.findAncestor(declaration, ts.isImportDeclaration)) return comparator;
  const [signature] = context.typeChecker(path).getTypeAtLocation(comparator).getCallSignatures();
  return signature?.declaration && isFunction(signature.declaration) ? signature.declaration : comparator;
}

function textSortedKind(context: RuleContext, { path, list }: Sort): 'numbers' | 'dates' | undefined {
  const value = valueOf(list);
  if (
    ts.isCallExpression(value) &&
    /^Object\.keys$|\.split$/.test(importedNameOf(value.expression).join('.'))
  )
    return undefined;
  const checker = context.typeChecker(path);
  const type = checker.getNonNullableType(checker.getTypeAtLocation(list));
  const array = checker.getBaseConstraintOfType(type) ?? type;
  // A typed array sorts by value.
  const element = checker.isArrayLikeType(array) ? array.getNumberIndexType() : undefined;
  const isNumber = (part: ts.Type): boolean => {
    if (part.isUnion()) return part.types.every(isNumber);
    if (part.isIntersection()) return part.types.some(isNumber);
    return (part.flags & (ts.TypeFlags.NumberLike | ts.TypeFlags.BigIntLike)) !== 0;
  };
  const item = element && checker.getNonNullableType(element);
  const kind = item && (checker.getBaseConstraintOfType(item) ?? item);
  if (kind?.getSymbol()?.name === 'Date') return 'dates';
  return kind && isNumber(kind) ? 'numbers' : undefined;
}

type Fault = Pick<MessageFinding, 'message' | 'severity'> | false | undefined;

/** A test that sorts only to compare two lists harms nobody, so a rule is one step milder there. */
function sortRule(
  name: string,
  severity: Severity,
  faultOf: (sort: Sort, context: RuleContext) => Fault,
): Rule {
  return {
    name,
    gate: 'UNSAFE_PATTERN',
    severity,
    *check(context) {
      for (const sort of newSorts(context)) {
        const inTest = isTestPath(sort.path, context.policy);
        if (inTest && severity !== 'reject') continue;
        const fault = faultOf({ ...sort, comparator: comparatorOf(context, sort) }, context);
        if (!fault) continue;
        const form = `${formOf(sort.list)} ${sort.keys.at(-1)}`;
        yield {
          path: sort.path,
          ...positionOf(sort.name),
          ...fault,
          form,
          severity: inTest ? 'warn' : fault.severity,
        };
      }
    },
  };
}

export const sortRules: readonly Rule[] = [
  sortRule(
    'sort-random',
    'reject',
    ({ list, comparator }) =>
      comparator &&
      isRandom(comparator) && {
        message: MESSAGES.randomSort({ list: quote(list, 50) }),
      },
  ),
  sortRule('sort-boolean', 'reject', ({ list, comparator }) => {
    const sign = comparator && isFunction(comparator) ? soleSignOf(comparator) : undefined;
    return (
      sign && {
        message: MESSAGES.booleanSort({ list: quote(list, 50), sign }),
        // V8 only asks whether the answer is negative, so this form happens to work there.
        severity: sign === 'negative' ? 'warn' : undefined,
      }
    );
  }),
  sortRule('sort-numbers-as-text', 'reject', (sort, context) => {
    const { list, comparator } = sort;
    const asText = !comparator || (isFunction(comparator) && comparesAsText(comparator));
    const call = ts.findAncestor(sort.name, ts.isCallExpression);
    const kind = asText && call && !isOnlyCompared(call) && textSortedKind(context, sort);
    return (
      kind && {
        message: (kind === 'dates' ? MESSAGES.datesAsText : MESSAGES.numbersAsText)({
          list: quote(list, 50),
        }),
      }
    );
  }),
  sortRule('sort-ties', 'off', ({ list, comparator }) => {
    const key =
      comparator && isFunction(comparator) && !soleSignOf(comparator) ? soleKeyOf(comparator) : undefined;
    return (
      key !== undefined && {
        message: MESSAGES.ties({ list: quote(list, 50), key }),
      }
    );
  }),
  sortRule('sort-locale', 'off', ({ list, comparator }) => {
    const call = comparator && localeCallIn(comparator);
    return (
      call && {
        message: MESSAGES.localeSort({ list: quote(list, 50), call: quote(call) }),
      }
    );
  }),
];
