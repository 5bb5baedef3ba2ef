import { isTestPath } from '../../policy/test-paths.js';
import { match } from '../../support/match.js';
import { perObject } from '../../support/memo.js';
import { functionsOf, type Measured } from '../../syntax/complexity/functions.js';
import { type FunctionWithBody, isFunction } from '../../syntax/expressions.js';
import type { Side } from '../../syntax/search.js';
import type { RuleContext } from '../context.js';
import { editedSpans } from '../sites.js';

export interface Version extends Measured {
  readonly path: string;
  readonly node: FunctionWithBody;
}

export interface EditedFunction {
  /** Undefined for a new function. */
  readonly before?: Version;
  readonly after: Version;
}

/** Where stand-ins are the point. */
const PRETENCE =
  /(^|[/._-])(mocks?|fakes?|stubs?|fixtures?|stories|examples?|demos?|playground|templates?)[/._-]/i;

/** The functions outside tests whose text the change writes. One that only moves is not among them. */
export const editedFunctions: (context: RuleContext) => readonly EditedFunction[] = perObject(
  ({ sources, policy }: RuleContext) => {
    const versionsOn = (side: Side): Version[] =>
      sources.flatMap((source) => {
        const { path } = source;
        const span = isTestPath(path, policy) || PRETENCE.test(path) ? undefined : editedSpans(source)[side];
        if (!span) return [];
        return functionsOf(span.file, path, policy).flatMap(({ node, ...measured }) =>
          node.end > span.start && node.pos < span.end && isFunction(node)
            ? [{ ...measured, node, path }]
            : [],
        );
      });
    const oldPaths = new Map(sources.map(({ path, movedFrom }) => [path, movedFrom]));
    const edited = match(
      versionsOn('before'),
      versionsOn('after'),
      ({ stem, node }) => `${stem} ${node.getText()}`,
    );
    const { pairs, gained } = match(
      edited.lost,
      edited.gained,
      ({ path, name }) => `${oldPaths.get(path) ?? path} ${name}`,
    );
    return [...pairs.map(([before, after]) => ({ before, after })), ...gained.map((after) => ({ after }))];
  },
);
