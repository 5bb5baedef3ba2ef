import { functionOf } from '../../../syntax/constants.js';
import { importedNameOf, isNamed } from '../../../syntax/dotted-names.js';
import { isAccess, lastName, nameText, receiverOf } from '../../../syntax/expressions.js';
import { declarationOf } from '../../../syntax/scope.js';
import { ts } from '../../../syntax/ts.js';
import { ANY_KEY, chainOf, type FlowStep, type Inputs, stepTo } from '../flow/step.js';
import { inputsOf, trace } from '../flow/trace.js';

/** One way by which a request's value reaches an expression. */
export interface RequestFlow {
  /** The expression that reads it, such as `req.params.name`. */
  readonly source: ts.Node;
  /** Tells one value of the request from another. */
  readonly key: string;
  /** The function that was given the request. */
  readonly handler: ts.Node | undefined;
  /** The calls on the way that undo percent-encoding. */
  readonly decodes: readonly ts.Node[];
  /** Whether `..` segments were resolved on the way. */
  readonly isNormalised: boolean;
  /** Whether something on the way, and not undone by a later decoding, keeps it inside its folder. */
  readonly isConfined: boolean;
  readonly wasConfined: boolean;
}

const REQUEST_NAME = /^_?(req|request|ctx|c|context|event)$/;
const REQUEST_TYPE = /Request\b|^(http\.)?IncomingMessage$|ProxyEvent/;
const REQUEST_PART =
  /^(params?|query|queries|body|url|originalUrl|path|headers?|cookies|files?|json|text|formData|parseBody|nextUrl|searchParams|queryStringParameters|pathParameters|get)$/;
/** What `context` and `event` hold only when they are a request's. */
const CERTAIN_PART = /^(req|request|params|query|queryStringParameters|pathParameters)$/;
const NORMALISES =
  /^(path(\/posix|\/win32|\.posix|\.win32)?|pathe|upath)\.(join|resolve|normalize|relative)$|(^|\.)realpath(Sync)?$/;
const CARRIES =
  /^(URL|URLSearchParams|url\.(URL|parse|fileURLToPath)|querystring\.(parse|unescape|decode)|JSON\.parse|Buffer\.from|atob|path\.(dirname|format))$/;
const DECODES = /decode|^unescape$|^fileURLToPath$|^atob$/i;
const CONFINES =
  /^(basename|extname|encodeURIComponent|filenamify|slugify|resolvePath|(safe|secure)(Join|Resolve|Path|Name|Filename)\w*|saniti[sz]e(File|Path)?(name)?|(resolve|join)(Inside|Within|Safe)\w*)$/i;

function nameOf(node: ts.Node): string {
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) return importedNameOf(node.expression).join('.');
  return '';
}

/** The names by which a value is read from a handler's parameter, if that parameter is a request. */
function requestKeys({ node, keys }: FlowStep): readonly string[] | undefined {
  const names = [...keys];
  let declaration: ts.Node | undefined = ts.isIdentifier(node) ? declarationOf(node) : undefined;
  for (; declaration && ts.isBindingElement(declaration); declaration = declaration.parent.parent) {
    names.unshift(nameText(declaration.propertyName ?? declaration.name) ?? ANY_KEY);
  }
  if (!declaration || !ts.isParameter(declaration)) return undefined;
  const name = nameText(declaration.name);
  const isRequest = /^_?req(uest)?$/.test(name ?? '') || REQUEST_TYPE.test(declaration.type?.getText() ?? '');
  const [first = ''] = names;
  if (isRequest) return REQUEST_PART.test(first) ? names : undefined;
  if (name === 'ctx' && /^(path|url)$/.test(first)) return names;
  const isContext = name === undefined ? isHandler(declaration.parent) : REQUEST_NAME.test(name);
  return isContext && CERTAIN_PART.test(first) ? names : undefined;
}

/** A function with a destructured parameter is known for a handler only by its name or by its route. */
function isHandler(handler: ts.Node): boolean {
  const { parent } = handler;
  if (ts.isCallExpression(parent))
    return /^(get|post|put|patch|delete|all|use)$/.test(lastName(parent.expression) ?? '');
  const name = nameText((handler as ts.NamedDeclaration).name ?? (parent as ts.NamedDeclaration).name);
  return /^(GET|POST|PUT|PATCH|DELETE|load|loader|action|handler|getServerSideProps)$/.test(name ?? '');
}

function isDecode(node: ts.Node): boolean {
  return DECODES.test(nameOf(node).split('.').at(-1) ?? '');
}

/** `c.req.param('name')` reads like `c.req.param.name`. */
function inputsOfLookUp(step: FlowStep, call: ts.CallExpression): Inputs {
  const receiver = receiverOf(call);
  const method = lastName(call.expression) ?? '';
  if (!receiver || !REQUEST_PART.test(method) || functionOf(call.expression)) return inputsOf(step);
  const [key] = call.arguments;
  return [stepTo(step, receiver, [method, ...(key ? [nameText(key) ?? ANY_KEY] : []), ...step.keys])];
}

function pathInputs(step: FlowStep, guards: readonly string[]): Inputs {
  const { node } = step;
  if (requestKeys(step)) return undefined;
  if (isAccess(node) && lastName(node) === 'length') return [];
  if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) return inputsOf(step);
  const name = nameOf(node);
  const carries =
    NORMALISES.test(name) || CARRIES.test(name) || (isDecode(node) && !functionOf(node.expression));
  if (carries || confines(node, guards))
    return (node.arguments ?? []).map((given) => stepTo(step, given, []));
  return ts.isCallExpression(node) ? inputsOfLookUp(step, node) : inputsOf(step);
}

function confines(node: ts.Node, guards: readonly string[]): boolean {
  if (!ts.isCallExpression(node)) return false;
  return CONFINES.test(lastName(node.expression) ?? '') || isNamed(node.expression, guards);
}

/** `name.replace(/[^\w-]/g, '')` leaves no separator. */
function dropsSeparators(node: ts.Node): boolean {
  const pattern =
    ts.isCallExpression(node) && /^replace(All)?$/.test(lastName(node.expression) ?? '')
      ? node.arguments[0]
      : undefined;
  return (
    pattern !== undefined && /^\/(\[\^[^/\]]*\]|\[[^^\]]*\/[^\]]*\]|\\[WD/])\+?\/\w*g/.test(pattern.getText())
  );
}

export function requestFlowsInto(expression: ts.Node, guards: readonly string[]): RequestFlow[] {
  return trace({ node: expression, keys: [] }, (step) => pathInputs(step, guards)).flatMap((end) => {
    const keys = requestKeys(end);
    if (!keys) return [];
    const chain = chainOf(end);
    const nodes = chain.map((step) => step.node);
    const confinedAt = nodes.findLastIndex((node) => confines(node, guards) || dropsSeparators(node));
    const source = chain.find((step) => step.keys.length === 0) ?? end;
    return {
      source: source.node,
      key: keys.join('.'),
      handler: ts.findAncestor(declarationOf(end.node as ts.Identifier), ts.isFunctionLike),
      decodes: nodes.filter(isDecode),
      isNormalised: nodes.some((node) => NORMALISES.test(nameOf(node))),
      isConfined: confinedAt > nodes.findLastIndex(isDecode),
      wasConfined: confinedAt >= 0,
    };
  });
}
