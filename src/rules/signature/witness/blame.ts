import {
  lastNameIn,
  losesName,
  type Mismatch,
  type MismatchKind,
  type TypeStep,
} from '../../../api/compare/note.js';
import type { ConsumerError } from '../../../checker/js/consumers.js';
import { ts } from '../../../syntax/ts.js';
import type { Break } from '../breaks.js';

/** The compiler names the member when it meets one of these. */
const NAMING: ReadonlySet<MismatchKind> = new Set<MismatchKind>([
  'removed',
  'required-added',
  'abstract-added',
  'less-visible',
  'made-readonly',
]);

/** Except where many are missing, or a function lacks them. */
const UNNAMED =
  /, and \d+ more\.|^(Type|Argument of type) '\([^']*=>[^']*' is not assignable to [a-z ]*'[^']*'\.$/;

const WRONG_ARGUMENT_COUNT: ReadonlySet<number> = new Set([2554, 2555, 2575]);
const EXCESS_MEMBER: ReadonlySet<number> = new Set([2353, 2561]);
const MISSING_EXPORT: ReadonlySet<number> = new Set([1192, 2305, 2307, 2459, 2460, 2614, 2724]);

/** The members that are at fault in these breaks. */
export function membersAtFault(breaks: readonly Break[]): Set<string> {
  return new Set(
    breaks.flatMap(({ symptoms }) => symptoms.flatMap(({ mismatch }) => lastNameIn(mismatch.steps) ?? [])),
  );
}

function keyAt(node: ts.Node): string {
  if (ts.isElementAccessExpression(node)) return `[${node.argumentExpression.getText()}]`;
  return (ts.isPropertyAccessExpression(node) ? node.name : node).getText();
}

/** The names that an error points at or quotes, outermost first. What a printed object type lists does not count. */
function blamedBy({ node, message }: ConsumerError): string[] {
  const around: string[] = [];
  for (let inner = node; !ts.isSourceFile(inner); inner = inner.parent)
    if (ts.isObjectLiteralElement(inner) && inner.name) around.unshift(inner.name.getText());
  let text = message.replace(/Did you mean .*?\?/g, '');
  while (/\{[^{}]*\}/.test(text)) text = text.replace(/\{[^{}]*\}/g, '');
  const quoted = text.match(/(?<=['".]|': |, )(\[[\w.$]+\]|[\w$-]+)(?=['",.(]|$| [A-Z])/g) ?? [];
  return [...around, keyAt(node), ...quoted].map((name) => name.replace(/^\[?'(.*)'\]?$/, '$1'));
}

/** A type that is written by name changes along with the API, so its members are no reason for `const a: Name = b` to fail. */
function isHeldToName(node: ts.Node): boolean {
  const { parent } = node;
  return (
    ts.isIdentifier(node) &&
    ts.isVariableDeclaration(parent) &&
    parent.initializer !== undefined &&
    (ts.isIdentifier(parent.initializer) || ts.isPropertyAccessExpression(parent.initializer)) &&
    parent.type?.getText().includes('{') === false
  );
}

/** Whether an error is in an argument that the witness gives only to fill a call. */
function isInFiller(node: ts.Node, steps: readonly TypeStep[]): boolean {
  const argument = ts.findAncestor(node, (inner) => {
    if (ts.isStatement(inner)) return 'quit';
    const { parent } = inner;
    return ts.isCallOrNewExpression(parent) && parent.arguments?.some((given) => given === inner) === true;
  });
  const isAboutArguments = ({ kind }: TypeStep): boolean =>
    kind === 'parameter' || kind === 'call' || kind === 'part' || kind === 'argument';
  return (
    argument !== undefined && steps.some(({ kind }) => kind === 'result') && !steps.some(isAboutArguments)
  );
}

/**
 * Whether an error comes from the mismatch that a draft was written for, and not from another one that it ran into.
 * `steps` lead there from the public name, and `suspects` are the members at fault in any break.
 */
export function isOwnError(
  error: ConsumerError,
  mismatch: Mismatch,
  steps: readonly TypeStep[],
  suspects: ReadonlySet<string>,
): boolean {
  const { kind } = mismatch;
  const { code, node, message } = error;
  if (losesName(mismatch)) return true;
  if (MISSING_EXPORT.has(code)) return false;
  // A type that was replaced still takes the value, unless it is written as a literal on the spot.
  if (EXCESS_MEMBER.has(code) && kind === 'type') return false;
  const isInSetUp = ts.findAncestor(node, ts.isVariableStatement)?.modifiers !== undefined;
  if (isInSetUp && steps.some((step) => step.kind === 'property' || 'call' in step)) return false;

  const last = steps.findLast((step) => step.kind !== 'variant');
  const name = lastNameIn(steps);
  const blamed = blamedBy(error);
  if (NAMING.has(kind) && last?.kind === 'property')
    return blamed.includes(last.name) || (kind !== 'removed' && UNNAMED.test(message));
  if (WRONG_ARGUMENT_COUNT.has(code) && (last?.kind === 'result' || isInFiller(node, steps))) return false;
  const culprit = isHeldToName(node) ? undefined : blamed.findLast((candidate) => suspects.has(candidate));
  return (culprit === undefined || culprit === name) && !isInFiller(node, steps);
}
