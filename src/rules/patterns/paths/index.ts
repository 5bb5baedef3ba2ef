import { isTestPath } from '../../../policy/test-paths.js';
import { perObject, remember } from '../../../support/memo.js';
import { functionOf, valueOf } from '../../../syntax/constants.js';
import { importedNameOf, isNamed } from '../../../syntax/dotted-names.js';
import {
  accessNamedBy,
  callOf,
  contains,
  descendants,
  isAccess,
  lastName,
  nameText,
  ownersOf,
  receiverOf,
} from '../../../syntax/expressions.js';
import { positionOf } from '../../../syntax/nodes.js';
import { referencesTo } from '../../../syntax/scope.js';
import { formOf, quote } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import type { Rule } from '../../rule.js';
import { newSites, type Site } from '../../sites.js';
import { candidates } from '../candidates.js';
import { MESSAGES } from '../messages.js';
import { type RequestFlow, requestFlowsInto } from './request-flow.js';

interface Exposure extends Site {
  readonly call: ts.CallExpression;
  readonly source: ts.Node;
  readonly isDecodedLate: boolean;
}

const FILE_SYSTEM = /^(fs|fs\/promises|fs-extra|graceful-fs|fsp|fsPromises|Deno)$/;
const TWO_PATHS = /^(copyFile|cp|rename)/;
const CHECK_NAME =
  /^(is|assert|ensure|check|validate|verify|require)\w*(Inside|Within|Under|Contain|Safe|Valid|Allowed|Sub(dir|path)|Path|File|Name)|^(contains|pathIsInside)$/i;

/** The calls that a name stands for, also where it is imported under another. */
function callsNamedBy(name: ts.Node): (ts.CallExpression | undefined)[] {
  const { parent } = name;
  const isRenamed =
    (ts.isImportSpecifier(parent) || ts.isBindingElement(parent)) && parent.propertyName === name;
  if (isRenamed) return referencesTo(parent).map(callOf);
  return [callOf(nameText(name) === 'Bun' ? parent : (accessNamedBy(name) ?? name))];
}

function pathsGivenTo(call: ts.CallExpression): readonly ts.Node[] {
  const origin = importedNameOf(call.expression);
  const name = origin.at(-1) ?? '';
  if (origin[0] === 'Bun') return /^(file|write)$/.test(name) ? call.arguments.slice(0, 1) : [];
  if (/^(sendFile|download)$/.test(name) && isAccess(call.expression)) {
    // With a `root`, the server confines the path itself.
    const hasRoot = call.arguments
      .slice(1)
      .some((option) => descendants(valueOf(option), ts.isIdentifier).some(({ text }) => text === 'root'));
    return hasRoot || /^reply$/.test(origin[0] ?? '') ? [] : call.arguments.slice(0, 1);
  }
  const isFileCall =
    FILE_SYSTEM.test(origin[0] ?? '') ||
    (/File(Sync)?$|Stream$/.test(name) && !functionOf(call.expression) && origin.length === 1);
  return isFileCall ? call.arguments.slice(0, TWO_PATHS.test(name) ? 2 : 1) : [];
}

/** What a call tests for containment. A prefix proves nothing until `..` is resolved. */
function flowsCheckedBy(call: ts.CallExpression, guards: readonly string[]): RequestFlow[] {
  const name = lastName(call.expression) ?? '';
  const receiver = receiverOf(call);
  const flowsOf = (nodes: readonly ts.Node[]): RequestFlow[] =>
    nodes.flatMap((node) => requestFlowsInto(node, guards));
  if (receiver && /^(startsWith|indexOf|includes)$/.test(name)) {
    const looksForDots = name !== 'startsWith' && /\.\.|\/|sep\b/.test(call.arguments[0]?.getText() ?? '');
    const tested = flowsOf([receiver]).filter(
      (flow) => looksForDots || (flow.isNormalised && name !== 'includes'),
    );
    return [...tested, ...(name === 'startsWith' ? [] : flowsOf(call.arguments))];
  }
  if (receiver && name === 'match') return flowsOf([receiver]);
  const local = functionOf(call.expression);
  const testsItself =
    local &&
    descendants(local, ts.isCallExpression).some((inner) =>
      /^(startsWith|relative|test|includes|has)$/.test(lastName(inner.expression) ?? ''),
    );
  const isCheck =
    /^(test|has|hasOwn)$/.test(name) ||
    CHECK_NAME.test(name) ||
    isNamed(call.expression, guards) ||
    testsItself;
  return isCheck ? flowsOf(call.arguments) : [];
}

/** The checks in the handler and in the function that uses the path. */
function checksBefore(call: ts.CallExpression, flow: RequestFlow, guards: readonly string[]): RequestFlow[] {
  const user = ts.findAncestor(call, ts.isFunctionLike);
  return [...new Set([flow.handler, user])]
    .flatMap((owner) =>
      owner
        ? descendants(owner, ts.isCallExpression).filter(
            (other) => !contains(owner, call) || (other.end <= call.end && other !== call),
          )
        : [],
    )
    .flatMap((other) => flowsCheckedBy(other, guards));
}

function exposuresAt(call: ts.CallExpression, path: string, guards: readonly string[]): Exposure[] {
  const flows = pathsGivenTo(call)
    .flatMap((given) => requestFlowsInto(given, guards))
    .filter((flow) => !flow.isConfined);
  if (flows.length === 0) return [];
  const open = flows.flatMap((flow) => {
    const checks = checksBefore(call, flow, guards).filter(
      (check) => check.key === flow.key && check.handler === flow.handler,
    );
    if (checks.some((check) => check.decodes.length >= flow.decodes.length)) return [];
    const form = `${lastName(call.expression)} ${flow.key} ${checks.length > 0}`;
    const keys = [`${ownersOf(call).join('.')} ${formOf(call)} ${form}`, form];
    return { path, call, source: flow.source, isDecodedLate: checks.length > 0 || flow.wasConfined, keys };
  });
  return open.slice(0, 1);
}

const exposuresByGuards = perObject((_file: ts.SourceFile) => new Map<string, Exposure[]>());

export const pathTraversal: Rule = {
  name: 'path-traversal',
  gate: 'UNSAFE_PATTERN',
  severity: 'warn',
  check(context) {
    const guards = context.policy.patterns?.pathGuards ?? [];
    const exposures = newSites(context, ({ path, ...sides }, side) => {
      const file = sides[side];
      if (!file || isTestPath(path, context.policy)) return [];
      return remember(exposuresByGuards(file), guards.join(), () =>
        candidates(file, 'file')
          .flatMap(callsNamedBy)
          .flatMap((call) => (call ? exposuresAt(call, path, guards) : [])),
      );
    });
    return exposures.map(({ path, call, source, isDecodedLate, keys }) => ({
      path,
      ...positionOf(call),
      message: MESSAGES.pathTraversal({
        isDecodedLate,
        source: quote(source, 50),
        call: lastName(call.expression),
      }),
      form: keys.at(-1),
    }));
  },
};
