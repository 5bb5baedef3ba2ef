import { functionOf } from '../../../syntax/constants.js';
import { importedNameOf } from '../../../syntax/dotted-names.js';
import { type FunctionWithBody, lastName, receiverOf, returnedBy } from '../../../syntax/expressions.js';
import { ts } from '../../../syntax/ts.js';
import { ANY_KEY, type FlowStep, type Frame, type Inputs, stepTo } from './step.js';

type Call = ts.CallExpression | ts.NewExpression;

const SAME_TEXT =
  /^(trim(Start|End|Left|Right)?|to(Locale)?(Upper|Lower)Case|toString|toLocaleString|substring|substr|charAt|normalize|repeat|split|match)$/;
const MORE_TEXT = /^(padStart|padEnd|replace|replaceAll)$/;
const SAME_ELEMENTS = /^(slice|filter|sort|toSorted|reverse|toReversed|values|splice|valueOf)$/;
const ONE_ELEMENT = /^(at|find|findLast|pop|shift|get)$/;
const TAKES_ELEMENTS = /^(map|flatMap|forEach|filter|find|findLast|some|every)$/;
const SAME_VALUE = /^(Object\.(freeze|seal|assign)|structuredClone|Promise\.(resolve|all)|Set|\$derived)$/;
const AS_TEXT = /^(String|JSON\.stringify|decodeURI(Component)?|unescape)$/;

function isEntered(callee: FunctionWithBody, frame: Frame | undefined): boolean {
  return frame !== undefined && (frame.callee === callee || isEntered(callee, frame.outer));
}

/** What a function returns when its parameters hold `inputs`. A recursive call adds nothing new. */
export function enter(
  step: FlowStep,
  callee: FunctionWithBody,
  inputs: Frame['inputs'],
  keys = step.keys,
): Inputs {
  if (callee.asteriskToken) return undefined;
  if (isEntered(callee, step.frame)) return [];
  const frame = { callee, inputs, outer: step.frame };
  return returnedBy(callee).map((node) => ({ node, keys, frame }));
}

/** What each parameter of the callee gets from a call. */
export function argumentsOf(step: FlowStep, call: Call, callee: FunctionWithBody): Frame['inputs'] {
  const given = call.arguments ?? [];
  const spread = given.findIndex(ts.isSpreadElement);
  return callee.parameters.map((parameter, index) => {
    const from = spread >= 0 ? Math.min(index, spread) : index;
    const isOpenEnded = parameter.dotDotDotToken !== undefined || from === spread;
    return given.slice(from, isOpenEnded ? undefined : from + 1).map((node) => stepTo(step, node, []));
  });
}

/** What the parameters of a callback get from the array method that it is passed to, if it is one. */
export function callbackInputs(step: FlowStep, call: ts.CallExpression): Frame['inputs'] | undefined {
  const receiver = receiverOf(call);
  const method = lastName(call.expression) ?? '';
  const list = importedNameOf(call.expression).join('.') === 'Array.from' ? call.arguments[0] : receiver;
  if (!receiver || !list) return undefined;
  const element = [stepTo(step, list, [ANY_KEY])];
  if (list !== receiver || TAKES_ELEMENTS.test(method)) return [element, [], [stepTo(step, list, [])]];
  if (/^reduce(Right)?$/.test(method))
    return [call.arguments[1] ? [stepTo(step, call.arguments[1], [])] : element, element, []];
  if (method === 'then') return [[stepTo(step, list, [])]];
  // What a replacer is given is part of the text, which is followed anyway.
  return MORE_TEXT.test(method) ? Array.from({ length: 9 }, () => []) : undefined;
}

function resultOfCallback(
  step: FlowStep,
  call: ts.CallExpression,
  position: number,
  keys: readonly string[],
): Inputs {
  const callback = call.arguments[position];
  const callee = callback && functionOf(callback);
  const inputs = callbackInputs(step, call) ?? [];
  if (callee) return enter(step, callee, inputs, keys);
  return callback && importedNameOf(callback).join() === 'String' ? inputs[0] : undefined;
}

function inputsOfMethod(step: FlowStep, call: ts.CallExpression, receiver: ts.Node): Inputs {
  const method = lastName(call.expression) ?? '';
  const { keys } = step;
  const given = (nodes: readonly ts.Node[], within = keys): FlowStep[] =>
    nodes.map((node) => stepTo(step, node, within));
  if (SAME_TEXT.test(method)) return given([receiver], []);
  if (SAME_ELEMENTS.test(method)) return given([receiver]);
  if (ONE_ELEMENT.test(method)) return given([receiver], [ANY_KEY, ...keys]);
  if (method === 'flat') return given([receiver], keys.length > 1 ? [ANY_KEY, ...keys] : []);
  if (method === 'concat') return given([receiver, ...call.arguments]);
  if (method === 'fill') return given(call.arguments.slice(0, 1), keys.slice(1));
  if (method === 'join') return [stepTo(step, receiver, [ANY_KEY]), ...given(call.arguments, [])];
  if (method === 'map') return resultOfCallback(step, call, 0, keys.slice(1));
  if (method === 'flatMap') return resultOfCallback(step, call, 0, keys.length > 1 ? keys : []);
  if (/^(reduce|reduceRight|then)$/.test(method)) return resultOfCallback(step, call, 0, keys);
  if (!MORE_TEXT.test(method)) return undefined;
  const added = call.arguments.slice(1, 2);
  const inserted = added.some(functionOf) ? resultOfCallback(step, call, 1, []) : given(added, []);
  return inserted && [stepTo(step, receiver, []), ...inserted];
}

function inputsOfBuiltIn(step: FlowStep, call: Call): Inputs {
  const name = importedNameOf(call.expression).join('.');
  const given = call.arguments ?? [];
  const [first] = given;
  const { keys } = step;
  if (SAME_VALUE.test(name)) return given.map((node) => stepTo(step, node));
  if (AS_TEXT.test(name)) return first ? [stepTo(step, first, [])] : [];
  if (name === 'Array') return given.length > 1 ? given.map((node) => stepTo(step, node, keys.slice(1))) : [];
  if (!first) return name === 'Map' ? [] : undefined;
  if (name === 'Map') return [stepTo(step, first, [ANY_KEY, '1', ...keys.slice(1)])];
  if (name === 'Object.values') return [stepTo(step, first, [ANY_KEY, ...keys.slice(1)])];
  if (/^Object\.(keys|entries)$/.test(name))
    return [stepTo(step, first, keys[1] === '1' ? [ANY_KEY, ...keys.slice(2)] : [])];
  if (!ts.isCallExpression(call)) return undefined;
  if (name === 'Array.from')
    return given[1] ? resultOfCallback(step, call, 1, keys.slice(1)) : [stepTo(step, first)];
  if (/^(vue\.)?computed$/.test(name))
    return resultOfCallback(step, call, 0, keys.slice(keys[0] === 'value' ? 1 : 0));
  return /(^|\.)useMemo$|^\$derived\.by$/.test(name) ? resultOfCallback(step, call, 0, keys) : undefined;
}

export function inputsOfCall(step: FlowStep, call: Call): Inputs {
  const callee = functionOf(call.expression);
  if (callee) return enter(step, callee, argumentsOf(step, call, callee));
  const builtIn = inputsOfBuiltIn(step, call);
  if (builtIn || !ts.isCallExpression(call)) return builtIn;
  const receiver = receiverOf(call);
  return receiver && inputsOfMethod(step, call, receiver);
}
