import { positionOf } from '../../../syntax/nodes.js';
import { ts } from '../../../syntax/ts.js';
import { perObject, remember } from '../../../support/memo.js';
import { digest } from '../../../support/text.js';
import type { Finding } from '../../../verdict/finding.js';
import type { Rule } from '../../rule.js';
import { formOf, quote, tokenShapeOf } from '../../../syntax/tokens.js';
import { declarationOf } from '../../../syntax/scope.js';
import { checkerFor, newSites, type Site } from '../../sites.js';
import { ownersOf } from '../../../syntax/expressions.js';
import { isTestPath } from '../../../policy/test-paths.js';
import { chainOf, type Inputs, type FlowStep } from '../flow/step.js';
import { inputsOf, trace } from '../flow/trace.js';
import { inputsElsewhere, typeAt } from '../flow/typed.js';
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

const MOST_NAMED = 3;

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

function findingFor(path: string, sink: Sink, values: readonly ts.Node[]): Finding {
  const names = [...new Set(values.map((value) => `'${quote(value, 50)}'`))];
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '';
  const named = names.slice(0, MOST_NAMED).join(', ') + more;
  const instead =
    sink.name === 'dangerouslySetInnerHTML' ? 'render it as a child' : 'set it with textContent';
  return {
    path,
    ...positionOf(sink.node),
    error: `${named} ${names.length > 1 ? 'reach' : 'reaches'} ${sink.name} without escaping, so data can inject markup and script.`,
    hint: `If it is text, ${instead} or pass it through an HTML escaper such as escapeHtml(). If it is markup, pass it through a sanitiser such as DOMPurify.sanitize(). A person can list the project's own escapers under patterns.escapers.`,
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
      if (ends.every((end) => isCleared(checkerFor(context, path), end, escapers))) continue;
      remember(bySink, sink, () => ({ path, values: [] })).values.push(value);
    }
    for (const [sink, { path, values }] of bySink) yield findingFor(path, sink, values);
  },
};
