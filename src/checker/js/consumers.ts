import { changeBetween } from '../../files/change.js';
import { withEdits } from '../../files/overlay.js';
import { type Codebase, codebasesOf } from '../../project/codebase.js';
import { walk } from '../../syntax/nodes.js';
import { withTreePaths } from '../../syntax/parse.js';
import { ts } from '../../syntax/ts.js';
import { checkerOf, workOf } from '../internals/checker.js';
import { programOf } from './program.js';

export interface ConsumerError {
  readonly code: number;
  readonly message: string;
  /** The innermost node that holds all of the error's span. */
  readonly node: ts.Node;
}

export interface Consumers {
  readonly errorsIn: (text: string) => ConsumerError[];
  readonly work: () => number;
}

/** Makes each text a module at the root of the tree. It is checked only when asked about. */
export function compileConsumers(
  codebase: Codebase,
  entryPaths: readonly string[],
  texts: readonly string[],
): Consumers {
  const paths = new Map(texts.map((text, index) => [text, `consumer-of-the-api-${index}.ts`]));
  const tree = withEdits(codebase.tree, new Map([...paths].map(([text, path]) => [path, text])));
  const { after } = codebasesOf(changeBetween(codebase.tree, tree, paths.values()));
  const program = programOf(after, [...entryPaths, ...paths.values()], {
    declarationsOnly: true,
    withoutPlaceholders: true,
  });
  const errorsIn = (text: string): ConsumerError[] => {
    const file = after.syntax(paths.get(text) ?? '');
    if (!file) throw new Error('The consumer is not part of the program.');
    const errors = [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
    return errors.map(({ code, messageText, start = 0, length = 0 }) => {
      let node: ts.Node = file;
      walk(file, (inner) => {
        const holds = inner.pos <= start && start + length <= inner.end;
        if (holds) node = inner;
        return holds;
      });
      const message = withTreePaths(ts.flattenDiagnosticMessageText(messageText, ' ')).replace(/\s+/g, ' ');
      return { code, message, node };
    });
  };
  return { errorsIn, work: () => workOf(checkerOf(program)) };
}
