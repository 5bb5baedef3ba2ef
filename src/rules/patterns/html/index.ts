import { isTestPath } from '../../../policy/test-paths.js';
import { perObject, remember } from '../../../support/memo.js';
import { digest } from '../../../support/text.js';
import { ownersOf } from '../../../syntax/expressions.js';
import { positionOf } from '../../../syntax/nodes.js';
import { declarationOf } from '../../../syntax/scope.js';
import { formOf, quote, tokenShapeOf } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import type { MessageFinding } from '../../../verdict/finding.js';
import type { Rule } from '../../rule.js';
import { newSites, type Site } from '../../sites.js';
import { chainOf, type FlowStep, type Inputs } from '../flow/step.js';
import { inputsOf, trace } from '../flow/trace.js';
import { inputsElsewhere, typeAt } from '../flow/typed.js';
import { MESSAGES } from '../messages.js';
import { isDecoder, isEscaped } from './escapers.js';
import { isFormatted, isHarmlessType, looksHarmless } from './harmless.js';
import { type Sink, sinksIn } from './sinks.js';

/** A value that reaches a sink, and that syntax alone cannot clear. */
interface Leak extends Site {
  readonly sink: Sink;
  readonly value: ts.Node;
  /** Where the trace of the value ended. */
  readonly ends: FlowStep[];
}

function unescapedInputs(step: FlowStep, escapers: readonly string[]): Inputs {
  if (looksHarmless(step)) return [];
  const isSafe = isEscaped(step.node, escapers) && !(step.into && isDecoder(step.into.node));
  return isSafe ? [] : inputsOf(step);
}

function isParameter({ node, frame }: FlowStep): boolean {
  const declaration = ts.isIdentifier(node) && !frame ? declarationOf(node) : undefined;
  return (
    declaration !== undefined &&
    ts.isParameter(
      ts.isBindingElement(declaration) ? ts.walkUpBindingElementsAndPatterns(declaration) : declaration,
    )
  );
}

/**
 * What needs escaping: the whole `user.name` and not the `user` at which the trace ended, and a parameter of the
 * function with the sink and not what each of its callers passes.
 */
function culpritOf(end: FlowStep): FlowStep {
  const chain = chainOf(end);
  const own = chain.slice(Math.max(0, chain.findLastIndex(isParameter)));
  return own.find((step) => step.keys.length === 0 || !step.into) ?? end;
}

function leaksInto(sink: Sink, path: string, escapers: readonly string[]): Leak[] {
  const endsByValue = new Map<ts.Node, FlowStep[]>();
  for (const end of sink.values.flatMap((value) => trace(value, (step) => unescapedInputs(step, escapers)))) {
    const { node } = culpritOf(end);
    remember(endsByValue, node, () => []).push(end);
  }
  const owner = ownersOf(sink.node).join('.');
  const shapeOfStatement = (): string =>
    tokenShapeOf(
      ts.findAncestor(sink.node, (outer) => ts.isStatement(outer) || ts.isJsxAttribute(outer)) ?? sink.node,
    );
  const statement = endsByValue.size > 0 ? digest(shapeOfStatement()) : '';
  return [...endsByValue].map(([value, ends]) => {
    const form = formOf(value);
    return {
      path,
      sink,
      value,
      ends,
      keys: [`${owner} ${sink.name} ${form}`, form, `${statement} ${tokenShapeOf(value)}`],
    };
  });
}

const leaksByEscapers = perObject((_file: ts.SourceFile) => new Map<string, Leak[]>());

function isCleared(checker: ts.TypeChecker, end: FlowStep, escapers: readonly string[]): boolean {
  const isHarmless = (step: FlowStep): boolean => {
    const type = typeAt(checker, step);
    return (type !== undefined && isHarmlessType(checker, type)) || isFormatted(checker, step);
  };
  const inputs = (step: FlowStep): Inputs =>
    isHarmless(step) ? [] : (unescapedInputs(step, escapers) ?? inputsElsewhere(checker, step));
  return chainOf(end).some(isHarmless) || trace(end, inputs).length === 0;
}

function findingFor(path: string, sink: Sink, values: readonly ts.Node[]): MessageFinding {
  const quoted = [...new Set(values.map((value) => quote(value, 50)))];
  return {
    path,
    ...positionOf(sink.node),
    message: MESSAGES.unescapedHtml({ values: quoted, sink: sink.name }),
    form: `${sink.name} ${values.map(formOf).join(', ')}`,
  };
}

export const unescapedHtml: Rule = {
  name: 'unescaped-html',
  gate: 'UNSAFE_PATTERN',
  *check(context) {
    const escapers = context.policy.patterns?.escapers ?? [];
    const leaks = newSites(context, ({ path, ...sides }, side) => {
      const file = sides[side];
      if (!file || isTestPath(path, context.policy)) return [];
      return remember(leaksByEscapers(file), escapers.join(), () =>
        sinksIn(file).flatMap((sink) => leaksInto(sink, path, escapers)),
      );
    });
    const bySink = new Map<Sink, { path: string; values: ts.Node[] }>();
    for (const { path, sink, value, ends } of leaks) {
      if (ends.every((end) => isCleared(context.typeChecker(path), end, escapers))) continue;
      remember(bySink, sink, () => ({ path, values: [] })).values.push(value);
    }
    for (const [sink, { path, values }] of bySink) yield findingFor(path, sink, values);
  },
};
