import { possibleImporters } from '../../../project/retargeting.js';
import { match } from '../../../support/match.js';
import { perObject, remember } from '../../../support/memo.js';
import { sorted } from '../../../support/order.js';
import { descendants, nameText } from '../../../syntax/expressions.js';
import type { SourceSpan } from '../../../syntax/search.js';
import { ts } from '../../../syntax/ts.js';
import type { RuleContext } from '../../context.js';
import { editedSpans, ownerOf } from '../../sites.js';
import { isEscaped } from './escapers.js';
import { isHarmlessAnnotation } from './harmless.js';
import { isMarkup } from './markup.js';

const TEXT_TYPE = /\b(string|any|unknown)\b/;

function statementsIn(span: SourceSpan | undefined): ts.Statement[] {
  return span?.file.statements.filter(({ pos, end }) => pos >= span.start && end <= span.end) ?? [];
}

const markupByEscapers = perObject((_statement: ts.Statement) => new Map<string, boolean>());

function makesMarkup(statement: ts.Statement, escapers: readonly string[]): boolean {
  const isTelling = (node: ts.Node): node is ts.Node => isMarkup(node) || isEscaped(node, escapers);
  return remember(
    markupByEscapers(statement),
    escapers.join(),
    () => descendants(statement, isTelling).length > 0,
  );
}

const annotationsIn = perObject((statement: ts.Statement) =>
  descendants(
    statement,
    (node): node is ts.TypeNode => (node.parent as ts.VariableDeclaration).type === node,
  ).map((type) => ({ type, key: `${ownerOf(type)} ${nameText((type.parent as ts.NamedDeclaration).name)}` })),
);

/** Whether the edit lets an old name hold text, as when a `number` or an enum becomes a `string`. */
function widensToText(before: readonly ts.Statement[], after: readonly ts.Statement[]): boolean {
  const { pairs } = match(before.flatMap(annotationsIn), after.flatMap(annotationsIn), ({ key }) => key);
  return pairs.some(([{ type: old }, { type: now }]) =>
    isHarmlessAnnotation(old)
      ? !isHarmlessAnnotation(now)
      : !TEXT_TYPE.test(old.getText()) && TEXT_TYPE.test(now.getText()),
  );
}

/** The files whose old sinks may take a value that the change makes unsafe, by its markup, escaping or type. */
export function dependantsOf({ change, sources }: RuleContext, escapers: readonly string[]): string[] {
  const found = new Set<string>();
  for (const source of sources.filter(({ before, after }) => before && after)) {
    const spans = editedSpans(source);
    const old = statementsIn(spans.before);
    const isWidened = widensToText(old, statementsIn(spans.after));
    if (isWidened) found.add(source.path);
    if (isWidened || old.some((statement) => makesMarkup(statement, escapers)))
      for (const importer of possibleImporters(change, source.path)) found.add(importer);
  }
  for (const path of found) for (const importer of possibleImporters(change, path)) found.add(importer);
  return sorted(found);
}
