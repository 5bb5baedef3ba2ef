import { isJavaScript } from './nodes.js';
import type { Unit } from './outline.js';
import { ts } from './ts.js';

/** The numbers of arguments that a function takes. */
export interface Arity {
  readonly least: number;
  readonly most: number;
}

type Callable = ts.FunctionDeclaration | ts.FunctionExpression | ts.ArrowFunction;

/** The function that a unit consists of, if it has one signature and nothing else. */
function onlyFunctionIn({ statements: [statement, ...others] }: Unit): Callable | undefined {
  if (!statement || others.length > 0 || isJavaScript(statement)) return undefined;
  if (ts.isFunctionDeclaration(statement)) return statement.body && statement;
  const [variable, ...more] = ts.isVariableStatement(statement) ? statement.declarationList.declarations : [];
  const value = more.length === 0 && !variable?.type ? variable?.initializer : undefined;
  const isFunction = value && (ts.isArrowFunction(value) || ts.isFunctionExpression(value));
  return isFunction && variable && ts.isIdentifier(variable.name) ? value : undefined;
}

/** All that decides the type of a call that gives no more than `count` arguments. */
function callFormOf(unit: Unit, { parameters, type, body }: Callable, count: number): string {
  const [statement] = unit.statements as readonly [ts.Statement];
  const head = statement.getSourceFile().text.slice(statement.getStart(), parameters.pos);
  const kept = parameters.slice(0, count).map((parameter) => parameter.getText());
  return JSON.stringify([head, kept, type?.getText(), type ? '' : body?.getText()]);
}

const isOptional = ({ questionToken, initializer }: ts.ParameterDeclaration): boolean =>
  (questionToken ?? initializer) !== undefined;

/** If a function only gains optional parameters at its end, the arity of the calls that cannot tell. */
export function unaffectedArity(before: Unit, after: Unit): Arity | undefined {
  const [old, now] = [onlyFunctionIn(before), onlyFunctionIn(after)];
  if (!old || !now || now.parameters.length <= old.parameters.length) return undefined;
  if (now.parameters.some(({ dotDotDotToken, name }) => dotDotDotToken ?? name.getText() === 'this'))
    return undefined;
  const most = old.parameters.length;
  const form = callFormOf(before, old, most);
  const isInert = (added: ts.ParameterDeclaration): boolean =>
    isOptional(added) &&
    // It could hide another thing of that name, or take its type from a call of the function.
    ts.isIdentifier(added.name) &&
    !form.includes(added.name.text) &&
    (added.type !== undefined ||
      (ts.isToken(added.initializer as ts.Node) && !ts.isIdentifier(added.initializer as ts.Node)));
  if (form !== callFormOf(after, now, most) || !now.parameters.slice(most).every(isInert)) return undefined;
  return { least: old.parameters.findLastIndex((parameter) => !isOptional(parameter)) + 1, most };
}
