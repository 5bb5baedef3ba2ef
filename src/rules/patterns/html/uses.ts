import { MOST_ALIASES, valueOf } from '../../../syntax/constants.js';
import { importedNameOf } from '../../../syntax/dotted-names.js';
import { callOf, isAccess, isAssignment, lastName, nameText, wrapped } from '../../../syntax/expressions.js';
import { referencesTo } from '../../../syntax/scope.js';
import { ts } from '../../../syntax/ts.js';
import { ANY_KEY, type FlowStep } from '../flow/step.js';

/** Where a value is used: in its own place, or wherever a variable that only holds it is. */
export function usesOf(expression: ts.Node, aliases: number = 0): ts.Node[] {
  const use = wrapped(expression);
  const { parent } = use;
  if (!ts.isVariableDeclaration(parent) || parent.initializer !== use) return [use];
  const references = aliases < MOST_ALIASES ? referencesTo(parent) : [];
  return references.flatMap((reference) => usesOf(reference, aliases + 1));
}

/** The reads of one member of a value. */
export function readsOf(expression: ts.Node, name: string): ts.Node[] {
  return usesOf(expression).flatMap((use) =>
    isAccess(use.parent) && use.parent.expression === use && lastName(use.parent) === name ? use.parent : [],
  );
}

/** The items of a list. One that is not spelled out stands for each of them. */
function itemsOf(list: ts.Node | undefined): readonly ts.Node[] {
  if (!list) return [];
  const value = valueOf(list);
  return ts.isArrayLiteralExpression(value) ? value.elements : [list, list];
}

/** The arguments of each call of a function, be it direct or through `call`, `apply` or `bind`. */
export function argumentsTo(callee: ts.Node): (readonly ts.Node[])[] {
  const through = (name: string): ts.CallExpression[] =>
    readsOf(callee, name).flatMap((read) => callOf(read) ?? []);
  const direct = usesOf(callee).flatMap((use) => {
    const { parent } = use;
    if (!ts.isCallExpression(parent)) return [];
    if (parent.expression === use) return [parent.arguments];
    const isApplied =
      parent.arguments[0] === use && importedNameOf(parent.expression).join('.') === 'Reflect.apply';
    return isApplied ? [itemsOf(parent.arguments[2])] : [];
  });
  return [
    ...direct,
    ...through('call').map((call) => call.arguments.slice(1)),
    ...through('apply').map((call) => itemsOf(call.arguments[1])),
    ...through('bind').flatMap((call) =>
      argumentsTo(call).map((rest) => [...call.arguments.slice(1), ...rest]),
    ),
  ];
}

/** What is assigned to a target, and the keys that lead into it where the target is part of a pattern. */
export function assignedTo(target: ts.Node): FlowStep | undefined {
  const keys: string[] = [];
  for (let part = wrapped(target); ;) {
    const { parent } = part;
    if (isAssignment(parent)) return parent.left === part ? { node: parent.right, keys } : undefined;
    if (ts.isArrayLiteralExpression(parent)) {
      keys.unshift(String(parent.elements.findIndex((element) => element === part)));
      part = parent;
    } else if (ts.isPropertyAssignment(parent) && parent.initializer === part) {
      keys.unshift(nameText(parent.name) ?? ANY_KEY);
      part = parent.parent;
    } else return undefined;
  }
}
