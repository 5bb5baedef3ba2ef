import { MOST_ALIASES } from '../../../syntax/constants.js';
import { callOf, lastName, nameText, operatorOf, wrapped } from '../../../syntax/expressions.js';
import { referencesTo } from '../../../syntax/scope.js';
import { ts } from '../../../syntax/ts.js';

/** What a use of a value gives: a comparison, another value to follow, or something that shows the order. */
type Use = 'compared' | readonly ts.Node[] | undefined;

function useAsArgument(call: ts.CallExpression, isText: boolean): Use {
  const name = lastName(call.expression) ?? '';
  if (/^(stringify|String)$/.test(name)) return [call];
  return /equal/i.test(name) || (isText && /^(get|has|add|update)$/.test(name)) ? 'compared' : undefined;
}

function useOfMember(access: ts.PropertyAccessExpression): Use {
  const { text } = access.name;
  const call = callOf(access);
  if (text === 'length') return [access];
  if (call && text === 'every') return call.getText().includes('==') ? 'compared' : undefined;
  return call && /^(join|toString)$/.test(text) ? [call] : undefined;
}

function useOf(value: ts.Node, isDerived: boolean): Use {
  const { parent } = wrapped(value);
  if (ts.isVariableDeclaration(parent)) {
    const isKey = isDerived && /(key|hash|signature|fingerprint)$/i.test(nameText(parent.name) ?? '');
    return isKey ? 'compared' : referencesTo(parent);
  }
  if (ts.isBinaryExpression(parent)) {
    const isEquality = /^[=!]==?$/.test(operatorOf(parent));
    return isEquality && ![parent.left, parent.right].some(ts.isLiteralExpression) ? 'compared' : undefined;
  }
  if (ts.isElementAccessExpression(parent))
    return ts.isIdentifier(parent.argumentExpression) ? [parent] : undefined;
  if (ts.isPropertyAccessExpression(parent)) return useOfMember(parent);
  if (ts.isTemplateSpan(parent)) return [parent.parent];
  return ts.isCallExpression(parent) ? useAsArgument(parent, isDerived) : undefined;
}

/** Whether a sorted list only serves to tell equal lists from unequal ones, for which any fixed order will do. */
export function isOnlyCompared(value: ts.Node, depth: number = 0): boolean {
  const use = depth > MOST_ALIASES ? undefined : useOf(value, depth > 0);
  return use === 'compared' || (!!use?.length && use.every((next) => isOnlyCompared(next, depth + 1)));
}
