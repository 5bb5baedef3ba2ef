import { sharedFeatures, type Similarity } from '../../support/match.js';
import { perObject, remember } from '../../support/memo.js';
import { isMeasured, type Measured } from '../../syntax/complexity/functions.js';
import { walk } from '../../syntax/nodes.js';
import { ts } from '../../syntax/ts.js';

/** A function's own code, without its name, layout, comments or inner functions. */
const wordsOf = perObject(({ node: root, branches }: Measured) => {
  const words: { text: string; isName: boolean }[] = [];
  const labels = new Map(branches.map(({ node, label }) => [node, label]));
  walk(root, (node) => {
    if (node === root) return true;
    if (node === (root as ts.NamedDeclaration).name || isMeasured(node)) return false;
    const isName = ts.isMemberName(node);
    const text = isName || ts.isLiteralExpression(node) ? JSON.stringify(node.text) : labels.get(node);
    if (text !== undefined) words.push({ text, isName });
    return true;
  });
  return words;
});

/** The same for two functions that differ only in what things are called. */
export function functionShapeOf(measured: Measured): string {
  const names = new Map<string, number>();
  const words = wordsOf(measured).map(({ text, isName }) =>
    isName ? remember(names, text, () => names.size) : text,
  );
  return words.join(' ');
}

export const functionTextOf: (measured: Measured) => string = perObject(({ node }: Measured) =>
  node.getText(),
);

/** Each word with the one before it. */
const phrasesOf = perObject(
  (measured: Measured) =>
    new Set(wordsOf(measured).map(({ text }, index, words) => `${words[index - 1]?.text} ${text}`)),
);

/** Pairs the functions that share most of their code. */
export const ALIKE: Similarity<Measured> = sharedFeatures(phrasesOf);

export const samePhrases = (measured: Measured): string => [...phrasesOf(measured)].join('\n');
