import { valueOf } from '../../../syntax/constants.js';
import { isAccess, isFunction, lastName, nameText, unwrap } from '../../../syntax/expressions.js';
import { declarationOf } from '../../../syntax/scope.js';
import { ts } from '../../../syntax/ts.js';

/** A modifier of a test or suite, such as `skip` or `each(table)`, in any of its spellings. */
export interface Modifier {
  readonly name: string;
  readonly node: ts.Node;
  readonly argument?: ts.Node;
}

/** A call that declares a test or a suite. */
export interface TestCall {
  readonly kind: 'test' | 'suite';
  readonly call: ts.CallExpression;
  readonly title: string;
  readonly modifiers: readonly Modifier[];
  /** The callback, with whatever wraps it. Undefined for a test that is only planned. */
  readonly body: ts.Node | undefined;
}

const DECLARES = /^([xf]?)(it|test|specify|describe|suite|context)$/;
const SUITE = /^[xf]?(describe|suite|context)$/;
const NOT_A_TEST = /^(extend|use|step|configure|setTimeout|slow|info|scoped|mock|(before|after)(Each|All)?)$/;
const SKIPS = /^(skip|todo|fixme|fails|failing|x\w+)$/;
const OPTION = /^(skip|only|todo|fails|expectFailure|ignore|retry)$/;

function linksOfVariable(variable: ts.Identifier, depth: number): Modifier[] {
  const declaration = declarationOf(variable);
  const imported =
    declaration && ts.isImportSpecifier(declaration) ? declaration.propertyName?.text : undefined;
  const value = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined;
  const aliased = value ? linksOf(value, depth + 1) : [];
  if (DECLARES.test(aliased[0]?.name ?? '')) return aliased.filter(({ name }) => name !== 'extend');
  return [{ name: imported ?? variable.text, node: variable }];
}

/** The names along a callee: `it.each(table).skip` gives `it`, `each` and `skip`. */
function linksOf(expression: ts.Node, depth: number = 0): Modifier[] {
  const node = unwrap(expression);
  if (depth > 8) return [];
  if (ts.isIdentifier(node)) return linksOfVariable(node, depth);
  if (isAccess(node)) return [...linksOf(node.expression, depth + 1), { name: lastName(node) ?? '', node }];
  if (ts.isConditionalExpression(node)) {
    const [root, ...rest] = [node.whenTrue, node.whenFalse].flatMap((branch) => linksOf(branch, depth + 1));
    const skips = [root, ...rest].some((link) => SKIPS.test(link?.name ?? ''));
    const skipsIfTrue = linksOf(node.whenTrue, depth + 1).some(({ name }) => SKIPS.test(name));
    const plain = root && { ...root, name: root.name.replace(/^x/, '') };
    return plain
      ? [
          plain,
          ...(skips
            ? [{ name: skipsIfTrue ? 'skipIf' : 'runIf', node, argument: node.condition }]
            : rest.filter(({ name }) => name === 'only')),
        ]
      : [];
  }
  const isCall = ts.isCallExpression(node);
  if (!isCall && !ts.isTaggedTemplateExpression(node)) return [];
  const links = linksOf(isCall ? node.expression : node.tag, depth + 1);
  const argument = isCall ? node.arguments[0] : node.template;
  return links.map((link, index) => (index === links.length - 1 ? { ...link, argument } : link));
}

function optionsAmong(given: readonly ts.Node[]): Modifier[] {
  return given
    .map(valueOf)
    .filter(ts.isObjectLiteralExpression)
    .flatMap(({ properties }) => [...properties])
    .flatMap((node) => {
      const name = nameText(node.name) ?? '';
      const argument = ts.isPropertyAssignment(node) ? node.initializer : node.name;
      if (!OPTION.test(name) || !argument || valueOf(argument).kind === ts.SyntaxKind.FalseKeyword) return [];
      return { name: name === 'skip' || name === 'ignore' ? 'skipIf' : name, node, argument };
    });
}

function titleOf(node: ts.Node): string {
  if (isFunction(node)) return nameText(node.name) ?? '';
  return ts.isStringLiteralLike(node) ? node.text : node.getText().replace(/^`|`$/g, '');
}

export function testCallOf(call: ts.CallExpression): TestCall | undefined {
  if (call.arguments.length === 0) return undefined;
  const links = linksOf(call.expression);
  // `t.test(…)` and `Deno.test(…)` have one name before the one that declares.
  const at = links.slice(0, 2).findIndex(({ name }) => DECLARES.test(name));
  const [root, ...rest] = links.slice(at);
  const [title, ...others] = call.arguments;
  if (at < 0 || !root || !title || rest.some(({ name }) => NOT_A_TEST.test(name))) return undefined;
  const given = (isFunction(title) ? [title] : others).filter(
    (node) => !ts.isLiteralExpression(node) && !ts.isObjectLiteralExpression(valueOf(node)),
  );
  // AVA's macros stand before the callback that they run.
  const body =
    given.find((node) => isFunction(node) && node.parameters[0]?.name.getText() === 't') ?? given[0];
  const isTitled = ts.isStringLiteralLike(title) || ts.isTemplateExpression(title);
  const isCallee = ts.isCallExpression(call.parent) && call.parent.expression === call;
  if (isCallee || (at > 0 && !(body && isFunction(body))) || (!body && !isTitled)) return undefined;
  const prefix = DECLARES.exec(root.name)?.[1];
  return {
    kind: [root, ...rest].some(({ name }) => SUITE.test(name)) ? 'suite' : 'test',
    call,
    title: titleOf(title),
    modifiers: [
      ...(prefix ? [{ name: prefix === 'x' ? 'skip' : 'only', node: root.node }] : []),
      ...rest,
      ...optionsAmong(others),
    ],
    body,
  };
}
