import { isSourcePath } from '../../../files/paths.js';
import type { Policy } from '../../../policy/schema.js';
import { matchesGlobs, matchesScope } from '../../../support/globs.js';
import { positionOf } from '../../../syntax/nodes.js';
import type { ts } from '../../../syntax/ts.js';
import type { SignatureDetails } from '../../../verdict/details.js';
import type { RuleContext } from '../../context.js';
import type { FindingOf, Rule } from '../../rule.js';
import { MESSAGES } from '../messages.js';
import { disorders } from './compare.js';
import type { WireField } from './fields.js';
import { type Layout, layoutsOf } from './layouts.js';

type Marks = NonNullable<Policy['wireFormats']>;

function markedIn(file: ts.SourceFile | undefined, marks: Marks): Layout[] {
  return (file && marks.length > 0 ? layoutsOf(file) : []).filter(({ name, exported }) =>
    marks.some(({ symbols }) => (symbols ? matchesGlobs(name, symbols) : exported)),
  );
}

/** The declaration of that name in the same file or, if it left, in a file that did not have it before. */
function successorOf(
  { sources }: RuleContext,
  path: string,
  name: string,
): { path: string; layout: Layout } | undefined {
  const find = (file: ts.SourceFile | undefined): Layout | undefined =>
    file && layoutsOf(file).find((layout) => layout.name === name);
  const own = sources.filter((source) => source.path === path || source.movedFrom === path);
  for (const source of [
    ...own,
    ...sources.filter((other) => other.after?.text.includes(name) && !find(other.before)),
  ]) {
    const layout = find(source.after);
    if (layout) return { path: source.path, layout };
  }
  return undefined;
}

function listOf(fields: readonly WireField[]): string {
  return fields.map(({ name, number }) => (number === undefined ? name : `${name} = ${number}`)).join(', ');
}

function compare(context: RuleContext, oldPath: string, old: Layout): FindingOf<SignatureDetails>[] {
  const successor = successorOf(context, oldPath, old.name);
  if (!successor) return [];
  const { path, layout } = successor;
  return Array.from(disorders(old.fields, layout.fields), ({ trail, what, node, before, after }) => {
    const place = [old.name, ...trail].join('.');
    return {
      path,
      ...positionOf(node ?? layout.node),
      message: MESSAGES.fieldOrder({ place, what, before: listOf(before) }),
      form: `${place} ${listOf(after)}`,
      before: listOf(before),
      after: listOf(after),
      symbol: old.name,
      exports: old.exported ? [old.name] : [],
    };
  });
}

export const fieldOrder: Rule<FindingOf<SignatureDetails>> = {
  name: 'field-order',
  gate: 'SIGNATURE_CHANGED',

  *check(context) {
    const marksOn = (path: string): Marks =>
      (context.policy.wireFormats ?? []).filter(({ files }) => matchesScope(path, files));
    for (const { path } of context.authored) {
      if (isSourcePath(path) || marksOn(path).length === 0) continue;
      context.skip({
        rule: 'field-order',
        path,
        reason: 'Only TypeScript and JavaScript declarations are compared.',
      });
    }
    for (const { path, before } of context.sources) {
      for (const old of markedIn(before, marksOn(path))) yield* compare(context, path, old);
    }
  },
};
