import { firstIndexWhere } from '../support/collections.js';
import { introduced } from '../support/match.js';
import { perObject } from '../support/memo.js';
import { restOfLine } from '../support/text.js';
import { descendants, ownersOf } from '../syntax/expressions.js';
import { namesDeclaredBy } from '../syntax/outline.js';
import { sharedEnds, type Side, type SourceSpan, wholeFile } from '../syntax/search.js';
import { formOf, tokenShapeOf } from '../syntax/tokens.js';
import { ts } from '../syntax/ts.js';
import type { RuleContext, SourceChange } from './context.js';

/** A place that a rule objects to. */
export interface Site {
  readonly path: string;
  /** What identifies it on the other side of a change, from the strictest key to the loosest. */
  readonly keys: readonly string[];
}

/** The sites that no site on the before side accounts for, in whichever file that one was. */
export function newSites<Found extends Site>(
  context: RuleContext,
  sitesIn: (source: SourceChange, side: Side) => readonly Found[],
): Found[] {
  const after = context.sources.flatMap((source) => sitesIn(source, 'after'));
  const [first] = after;
  if (!first) return after;
  return introduced(
    context.sources.flatMap((source) => sitesIn(source, 'before')),
    after,
    (site) => `${site.path} ${site.keys[0]}`,
    ...first.keys.map((_key, index) => (site: Found) => site.keys[index] ?? ''),
  );
}

/**
 * The nodes that pass a test and that the change adds. One that moves within or between files, or whose variables are
 * renamed, is not new.
 */
export function newNodes<Found extends ts.Node>(
  context: RuleContext,
  test: ((node: ts.Node) => node is Found) | ((node: ts.Node) => boolean),
): { path: string; node: Found }[] {
  const sites = newSites(context, ({ path, ...sides }, side) => {
    const file = sides[side];
    return (file ? descendants(file, test as (node: ts.Node) => node is Found) : []).map((node) => {
      const [owner, form] = [ownerOf(node), formOf(node)];
      return {
        path,
        node,
        keys: [`${owner} ${form} ${neighboursFormOf(node)}`, `${owner} ${form}`, form, tokenShapeOf(node)],
      };
    });
  });
  return sites.map(({ path, node }) => ({ path, node }));
}

function nameOfStatement(statement: ts.Statement): string {
  const opening = restOfLine(statement.getSourceFile().text, statement.getStart()).split(/[=(:]/, 1);
  return namesDeclaredBy(statement).join() || opening.join();
}

/** The function, or else the top-level statement, that a node belongs to. */
export function ownerOf(node: ts.Node): string {
  const statement = ts.findAncestor(
    node,
    (outer) => outer.parent !== undefined && ts.isSourceFile(outer.parent),
  );
  return ownersOf(node).join('.') || (statement ? nameOfStatement(statement as ts.Statement) : '');
}

/** The openings of the statements around a node, which tell it from its twins. */
function neighboursFormOf(node: ts.Node): string {
  const statement = ts.findAncestor(node, ({ parent }) => parent !== undefined && 'statements' in parent);
  const { statements = [] } = (statement?.parent ?? {}) as { statements?: readonly ts.Node[] };
  const index = firstIndexWhere(statements.length, (at) => (statements[at]?.end ?? 0) >= node.end);
  return [statements[index - 1], statements[index + 1]]
    .map((other) => (other ? restOfLine(other.getSourceFile().text, other.getStart()).slice(0, 80) : ''))
    .join();
}

/** Each side of a file, less the top-level statements at its start and end that did not change. */
export const editedSpans: (source: SourceChange) => Partial<Record<Side, SourceSpan>> = perObject(
  ({ path, before, after }: SourceChange) => {
    if (!before || !after) {
      return { before: before && wholeFile(path, before), after: after && wholeFile(path, after) };
    }
    const { leading, trailing } = sharedEnds(before.statements, after.statements);
    const sameEnd = before.endOfFileToken.getFullText(before) === after.endOfFileToken.getFullText(after);
    const spanOf = (file: ts.SourceFile): SourceSpan => ({
      path,
      file,
      start: file.statements[leading - 1]?.end ?? 0,
      end: (sameEnd ? file.statements[file.statements.length - trailing]?.pos : undefined) ?? file.end,
    });
    return { before: spanOf(before), after: spanOf(after) };
  },
);
