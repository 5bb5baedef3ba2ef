import { walk } from '../../syntax/nodes.js';
import { ts } from '../../syntax/ts.js';
import { perObject, remember } from '../../support/memo.js';
import { findMoves } from '../../files/moves.js';
import { isMeasured, type Measured } from '../../syntax/complexity/functions.js';

export type Pairs = Map<Measured, Measured>;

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

/** Each word with the one before it, a line each, so that functions can be compared as moved files are. */
function phrasesOf(measured: Measured): string {
  return wordsOf(measured)
    .map(({ text }, index, words) => `_ ${words[index - 1]?.text} ${text}`)
    .join('\n');
}

/** Adds to `pairs`, from new to old, the functions not in it yet that have the same key. */
export function pairByKey(
  pairs: Pairs,
  olds: readonly Measured[],
  news: readonly Measured[],
  keyOf: (measured: Measured) => unknown,
): void {
  const free = unpaired(pairs, olds, news);
  if (!free) return;
  const waiting = new Map<unknown, Measured[]>();
  for (const old of free.olds.reverse()) remember(waiting, keyOf(old), () => []).push(old);
  for (const next of free.news) {
    const old = waiting.get(keyOf(next))?.pop();
    if (old) pairs.set(next, old);
  }
}

/** Adds to `pairs` the functions not in it yet that share most of their code, the most alike first. */
export function pairByLikeness(pairs: Pairs, olds: readonly Measured[], news: readonly Measured[]): void {
  const free = unpaired(pairs, olds, news);
  if (!free) return;
  const all = [...free.olds, ...free.news];
  const versions = all.map((measured, index) => {
    const isOld = index < free.olds.length;
    const phrases = phrasesOf(measured);
    return { path: String(index), before: isOld ? phrases : null, after: isOld ? null : phrases };
  });
  for (const [to, from] of findMoves(versions))
    pairs.set(all[Number(to)] as Measured, all[Number(from)] as Measured);
}

function unpaired(
  pairs: Pairs,
  olds: readonly Measured[],
  news: readonly Measured[],
): { olds: Measured[]; news: Measured[] } | undefined {
  const taken = new Set(pairs.values());
  const free = { olds: olds.filter((old) => !taken.has(old)), news: news.filter((next) => !pairs.has(next)) };
  return free.olds.length > 0 && free.news.length > 0 ? free : undefined;
}
