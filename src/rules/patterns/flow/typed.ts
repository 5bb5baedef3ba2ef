import { ts } from '../../../syntax/ts.js';
import { isFunction } from '../../../syntax/expressions.js';
import { argumentsOf, enter } from './calls.js';
import { ANY_KEY, type Inputs, type FlowStep, stepTo } from './step.js';

function typeUnder(checker: ts.TypeChecker, type: ts.Type, key: string): ts.Type | undefined {
  const whole = checker.getNonNullableType(checker.getAwaitedType(type) ?? type);
  const property = key === ANY_KEY ? undefined : checker.getApparentType(whole).getProperty(key);
  return property
    ? checker.getTypeOfSymbol(property)
    : (whole.getNumberIndexType() ?? whole.getStringIndexType());
}

/** The type of the value at a step, if the checker can tell. */
export function typeAt(checker: ts.TypeChecker, { node, keys }: FlowStep): ts.Type | undefined {
  const type = keys.reduce<ts.Type | undefined>(
    (outer, key) => outer && typeUnder(checker, outer, key),
    checker.getTypeAtLocation(node),
  );
  return type && (checker.getAwaitedType(type) ?? type);
}

/** Carries a trace into another file: to the function that a call runs, or the variable that an import names. */
export function inputsElsewhere(checker: ts.TypeChecker, step: FlowStep): Inputs {
  const { node, keys } = step;
  if (ts.isCallExpression(node)) {
    const callee = checker.getResolvedSignature(node)?.declaration;
    return callee && isFunction(callee) ? enter(step, callee, argumentsOf(step, node, callee)) : undefined;
  }
  const alias = ts.isIdentifier(node) ? checker.getSymbolAtLocation(node) : undefined;
  if (!alias || !(alias.flags & ts.SymbolFlags.Alias)) return undefined;
  const target = checker.getAliasedSymbol(alias);
  const isModule = (target.flags & ts.SymbolFlags.ValueModule) !== 0;
  const symbol = isModule ? checker.tryGetMemberInModuleExports(keys[0] ?? '', target) : target;
  const declaration = symbol?.valueDeclaration;
  if (!declaration || declaration.getSourceFile().isDeclarationFile) return undefined;
  const value = ts.isExportAssignment(declaration)
    ? declaration.expression
    : (declaration as ts.NamedDeclaration).name;
  return value && [stepTo(step, value, isModule ? keys.slice(1) : keys)];
}
