import { changeBetween } from '../tree/change.js';
import { overlayTree } from '../tree/overlay-tree.js';
import { type Codebase, codebasesOf } from './codebase.js';
import { programOf } from './program.js';
import { ts } from './ts.js';

/** Gives the first compile error of each text, as a module at the root of the tree. A text is checked when asked about. */
export function compileConsumers(
  codebase: Codebase,
  entryPaths: readonly string[],
  texts: readonly string[],
): (text: string) => string | undefined {
  const paths = new Map(texts.map((text, index) => [text, `consumer-of-the-api-${index}.ts`]));
  const tree = overlayTree(codebase.tree, new Map([...paths].map(([text, path]) => [path, text])));
  const { after } = codebasesOf(changeBetween(codebase.tree, tree, paths.values()));
  const program = programOf(after, [...entryPaths, ...paths.values()], {
    declarationsOnly: true,
    withoutStandIns: true,
  });
  return (text) => {
    const file = after.syntax(paths.get(text) ?? '');
    if (!file) throw new Error('The consumer is not part of the program.');
    const [error] = [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
    if (!error) return undefined;
    // The virtual project's file names start with a number that depends on what was parsed before.
    const message = ts
      .flattenDiagnosticMessageText(error.messageText, ' ')
      .replace(/"\/\d+\//g, '"./')
      .replace(/\s+/g, ' ');
    return `TS${error.code}: ${message}`;
  };
}
