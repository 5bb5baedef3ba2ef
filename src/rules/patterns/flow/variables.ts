import { isImplied } from '../../../syntax/components/layout.js';
import { hasModifier } from '../../../syntax/nodes.js';
import { ts } from '../../../syntax/ts.js';
import { perObject } from '../../../support/memo.js';
import { declarationOf, referencesTo } from '../../../syntax/scope.js';
import {
  callOf,
  contains,
  descendants,
  type FunctionWithBody,
  isAssignment,
  isFunction,
  nameText,
  returnedBy,
  wrapped,
} from '../../../syntax/expressions.js';
import { argumentsOf, callbackInputs } from './calls.js';
import { ANY_KEY, type Frame, type Inputs, type FlowStep, stepTo } from './step.js';
import { overwrites, type VariableWrite, writesThrough, writesTo } from './writes.js';

const MANY_WRITES = 100;

function written(step: FlowStep, { values, at }: VariableWrite): FlowStep[] {
  const { keys } = step;
  const isElsewhere = at.some(
    (key, index) => ![key, ANY_KEY, undefined].includes(keys[index]) && key !== ANY_KEY,
  );
  return isElsewhere ? [] : values.map((value) => stepTo(step, value, keys.slice(at.length)));
}

/** Whether a write can happen before a use: it stands earlier, or a loop or another function can reorder them. */
function canReach({ node }: VariableWrite, use: ts.Node, declaration: ts.Node): boolean {
  if (node.end <= use.pos || isImplied(node) || (declaration as ts.NamedDeclaration).name === use)
    return true;
  const loop = ts.findAncestor(
    node,
    (outer) => ts.isIterationStatement(outer, false) && contains(outer, use),
  );
  if (loop && !contains(loop, declaration)) return true;
  return ts.findAncestor(node, ts.isFunctionLike) !== ts.findAncestor(use, ts.isFunctionLike);
}

function frameOf(callee: ts.Node, frame: Frame | undefined): Frame | undefined {
  return !frame || frame.callee === callee ? frame : frameOf(callee, frame.outer);
}

/** For each place that calls a function, what its parameters get; undefined if unseen code can call it. */
function callersOf(step: FlowStep, callee: FunctionWithBody): Frame['inputs'][] | undefined {
  const outer = wrapped(callee);
  const named = ts.isFunctionDeclaration(callee) ? callee : outer.parent;
  const isNamed = ts.isFunctionDeclaration(named) || ts.isVariableDeclaration(named);
  if (isNamed && ts.getCombinedModifierFlags(named) & ts.ModifierFlags.Export) return undefined;
  const callers = (isNamed ? referencesTo(named) : [callee]).map((use) => {
    const call = callOf(use);
    if (call) return argumentsOf(step, call, callee);
    const { parent } = wrapped(use);
    return ts.isCallExpression(parent) ? callbackInputs(step, parent) : undefined;
  });
  return callers.length > 0 && callers.every((caller) => caller !== undefined) ? callers : undefined;
}

function inputsOfParameter(
  step: FlowStep,
  parameter: ts.ParameterDeclaration,
  keys: readonly string[],
): Inputs {
  const callee = parameter.parent;
  if (!isFunction(callee)) return undefined;
  const frame = frameOf(callee, step.frame);
  const given = (frame ? [frame.inputs] : callersOf(step, callee))?.map(
    (inputs) => inputs[callee.parameters.indexOf(parameter)],
  );
  if (!given?.every((inputs) => inputs !== undefined)) return undefined;
  const within = parameter.dotDotDotToken ? keys.slice(1) : keys;
  return given.flat().map((input) => ({ ...input, keys: [...input.keys, ...within] }));
}

function keyOf(element: ts.BindingElement): string[] {
  if (element.dotDotDotToken) return [];
  if (ts.isArrayBindingPattern(element.parent)) return [String(element.parent.elements.indexOf(element))];
  return [nameText(element.propertyName ?? element.name) ?? ANY_KEY];
}

/** What a variable holds before anything is assigned to it. */
function initialInputs(step: FlowStep, declaration: ts.Node, keys: readonly string[]): Inputs {
  const { initializer } = declaration as ts.VariableDeclaration;
  const own = initializer ? [stepTo(step, initializer, keys)] : [];
  const withDefault = (inputs: Inputs): Inputs => inputs && [...inputs, ...own];
  if (ts.isBindingElement(declaration)) {
    return withDefault(initialInputs(step, declaration.parent.parent, [...keyOf(declaration), ...keys]));
  }
  if (ts.isParameter(declaration)) return withDefault(inputsOfParameter(step, declaration, keys));
  if (ts.isEnumDeclaration(declaration)) return [];
  if (ts.isClassDeclaration(declaration)) return inputsOfMember(step, declaration);
  if (!ts.isVariableDeclaration(declaration) || ts.isCatchClause(declaration.parent)) return undefined;
  const statement = declaration.parent.parent;
  if (ts.isForOfStatement(statement)) return [stepTo(step, statement.expression, [ANY_KEY, ...keys])];
  if (ts.isForInStatement(statement)) return [stepTo(step, statement.expression, [])];
  return hasModifier(statement, ts.SyntaxKind.DeclareKeyword) ? undefined : own;
}

/**
 * In `if (…) html = html + row`, what the second `html` holds is being followed already. Following it again
 * tells only by which way it came, and for a variable with this many writes would cost their square.
 */
function isAccumulating(
  { into }: FlowStep,
  variable: ts.Identifier,
  declaration: ts.NamedDeclaration,
): boolean {
  const reader = into?.into?.node;
  if (!reader || nameText(reader) !== variable.text || writesTo(declaration).length < MANY_WRITES)
    return false;
  const write = ts.findAncestor(variable, isAssignment);
  return write !== undefined && writesThrough(write.left, false).some((found) => !overwrites(found, reader));
}

export function inputsOfVariable(step: FlowStep, variable: ts.Identifier): Inputs {
  const declaration = declarationOf(variable);
  if (!declaration)
    return /^(undefined|NaN|Infinity|__dirname|__filename)$/.test(variable.text) ? [] : undefined;
  if (isAccumulating(step, variable, declaration)) return [];
  const writes = writesTo(declaration).filter((write) => canReach(write, variable, declaration));
  const last = writes.findLastIndex((write) => overwrites(write, variable));
  const initial = last < 0 ? initialInputs(step, declaration, step.keys) : [];
  return initial && [...initial, ...writes.slice(Math.max(0, last)).flatMap((write) => written(step, write))];
}

const writesToFields = perObject((owner: ts.ClassLikeDeclaration) =>
  descendants(owner, (node): node is ts.ThisExpression => node.kind === ts.SyntaxKind.ThisKeyword).flatMap(
    (use) => writesThrough(use, true),
  ),
);

/** A field is known if only its own class can set it. */
function inputsOfMember(step: FlowStep, owner: ts.ClassLikeDeclaration): Inputs {
  const [key = ANY_KEY, ...rest] = step.keys;
  const member = owner.members.find(
    (candidate) => nameText(candidate.name) === key && !ts.isSetAccessor(candidate),
  );
  if (member && ts.isGetAccessor(member) && isFunction(member))
    return returnedBy(member).map((value) => stepTo(step, value, rest));
  if (!member || !ts.isPropertyDeclaration(member) || ts.getDecorators(member)) return undefined;
  const closed = ts.ModifierFlags.Private | ts.ModifierFlags.Readonly;
  if (!key.startsWith('#') && !(ts.getCombinedModifierFlags(member) & closed)) return undefined;
  const assigned = writesToFields(owner).flatMap((write) => written(step, write));
  const inputs = member.initializer ? [stepTo(step, member.initializer, rest), ...assigned] : assigned;
  return inputs.length > 0 ? inputs : undefined;
}

export function inputsOfThis(step: FlowStep): Inputs {
  const owner = ts.findAncestor(step.node, ts.isClassLike);
  return owner && inputsOfMember(step, owner);
}
