import { changeBetween } from '../../files/change.js';
import { withEdits } from '../../files/overlay.js';
import { type Codebase, codebasesOf } from '../../project/codebase.js';
import { withTreePaths } from '../../syntax/parse.js';
import { ts } from '../../syntax/ts.js';
import { programOf } from './program.js';

export interface Consumers {
  readonly firstErrorIn: (text: string) => string | undefined;
  /** How much the checker has done so far. Unlike time, it is the same on every run. */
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
  const firstErrorIn = (text: string): string | undefined => {
    const file = after.syntax(paths.get(text) ?? '');
    if (!file) throw new Error('The consumer is not part of the program.');
    const [error] = [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
    if (!error) return undefined;
    const message = withTreePaths(ts.flattenDiagnosticMessageText(error.messageText, ' ')).replace(
      /\s+/g,
      ' ',
    );
    return `TS${error.code}: ${message}`;
  };
  return { firstErrorIn, work: () => program.getInstantiationCount() };
}
