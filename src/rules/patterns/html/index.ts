import { programOf } from '../../../checker/js/program.js';
import { isGenerated } from '../../../policy/generated.js';
import { isTestPath } from '../../../policy/test-paths.js';
import type { Codebase } from '../../../project/codebase.js';
import { syntaxWithinLimits } from '../../../project/import-scan.js';
import { groupBy } from '../../../support/collections.js';
import { match } from '../../../support/match.js';
import { perObject, remember } from '../../../support/memo.js';
import { digest } from '../../../support/text.js';
import { ownersOf } from '../../../syntax/expressions.js';
import { positionOf } from '../../../syntax/nodes.js';
import { declarationOf } from '../../../syntax/scope.js';
import { formOf, quote, tokenShapeOf } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import type { MessageFinding } from '../../../verdict/finding.js';
import type { RuleContext } from '../../context.js';
import type { Rule } from '../../rule.js';
import { newSites, type Site } from '../../sites.js';
import { mayHaveCandidates } from '../candidates.js';
import { chainOf, type FlowStep, type Inputs } from '../flow/step.js';
import { inputsOf, trace } from '../flow/trace.js';
import { inputsElsewhere, typeAt } from '../flow/typed.js';
import { MESSAGES } from '../messages.js';
import { dependantsOf } from './dependants.js';
import { isDecoder, isEscaped } from './escapers.js';
import { isFormatted, isHarmlessType, looksHarmless } from './harmless.js';
import { delimiterAt } from './markup.js';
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
  const delimiter = ts.isCallExpression(step.node) ? delimiterAt(step) : undefined;
  const isSafe = isEscaped(step.node, escapers, delimiter) && !(step.into && isDecoder(step.into.node));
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

function leaksIn(path: string, file: ts.SourceFile | undefined, { policy }: RuleContext): Leak[] {
  const escapers = policy.patterns?.escapers ?? [];
  if (!file || isTestPath(path, policy)) return [];
  return remember(leaksByEscapers(file), escapers.join(), () =>
    sinksIn(file).flatMap((sink) => leaksInto(sink, path, escapers)),
  );
}

/** The values of old sinks that a type or another file made safe, and no longer does. */
function reopenedLeaks(context: RuleContext, escapers: readonly string[]): Leak[] {
  const { before, after, change, policy } = context;
  const pairs = dependantsOf(context, escapers)
    .filter(
      (path) =>
        mayHaveCandidates(after.text(path) ?? '', 'html') && !isGenerated(path, policy, change.before),
    )
    .flatMap((path) => {
      const leaksOf = (side: Codebase): Leak[] => leaksIn(path, syntaxWithinLimits(side, path), context);
      return match(leaksOf(before), leaksOf(after), ({ keys }) => keys[0] ?? '').pairs;
    });
  const roots = [...new Set(pairs.map(([{ path }]) => path))];
  const checkerOf = perObject((side: Codebase) => programOf(side, roots).getTypeChecker());
  const isSafe = (side: Codebase, { ends }: Leak): boolean =>
    ends.every((end) => isCleared(checkerOf(side), end, escapers));
  return pairs.filter(([old, now]) => !isSafe(after, now) && isSafe(before, old)).map(([, now]) => now);
}

function findingFor(sink: Sink, leaks: readonly Leak[], isOld: boolean): MessageFinding {
  const values = leaks.map(({ value }) => value);
  const quoted = [...new Set(values.map((value) => quote(value, 50)))];
  const isInAttribute = leaks.some(({ ends }) => ends.some((end) => delimiterAt(end) !== '<'));
  return {
    path: leaks[0]?.path ?? '',
    ...positionOf(sink.node),
    message: MESSAGES.unescapedHtml({ values: quoted, sink: sink.name, isInAttribute, isOld }),
    form: `${sink.name} ${values.map(formOf).join(', ')}`,
  };
}

export const unescapedHtml: Rule = {
  name: 'unescaped-html',
  gate: 'UNSAFE_PATTERN',
  check(context) {
    const escapers = context.policy.patterns?.escapers ?? [];
    const added = newSites(context, (source, side) => leaksIn(source.path, source[side], context)).filter(
      ({ path, ends }) => !ends.every((end) => isCleared(context.typeChecker(path), end, escapers)),
    );
    const reopened = reopenedLeaks(context, escapers);
    return [...groupBy(new Set([...added, ...reopened]), ({ sink }) => sink)].map(([sink, leaks]) =>
      findingFor(
        sink,
        leaks,
        leaks.some((leak) => reopened.includes(leak)),
      ),
    );
  },
};
