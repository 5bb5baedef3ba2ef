import { isTestPath } from '../../../policy/test-paths.js';
import { match } from '../../../support/match.js';
import { perObject } from '../../../support/memo.js';
import type { ts } from '../../../syntax/ts.js';
import type { RuleContext, SourceChange } from '../../context.js';
import { declarationsOf, type Declared, exportsOf, vocabularyOf } from './declarations.js';
import { tokensOfFile } from './words.js';

const remainingAfter = perObject(({ sources, policy }: RuleContext) => {
  const files = sources.flatMap(({ path, after }) => (isTestPath(path, policy) ? [] : (after ?? [])));
  const words = files.flatMap((file) => [
    ...vocabularyOf(file),
    ...[...tokensOfFile(file)].map((token) => token.replace(/^\./, '')),
  ]);
  return { words: new Set(words), exports: new Set(files.flatMap(exportsOf)) };
});

/** The names and texts that some files lose and no other takes on. A private copy does not keep an export alive. */
export function wordsGone(context: RuleContext, changed: readonly SourceChange[]): string[] {
  const { words, exports } = remainingAfter(context);
  return changed.flatMap(({ before, after }) => {
    if (!before) return [];
    const lostExports = exportsOf(before).filter(
      (name) => !exports.has(name) && !(after && vocabularyOf(after).has(name)),
    );
    return [...[...vocabularyOf(before)].filter((word) => !words.has(word)), ...lostExports];
  });
}

/** A test often quotes a part of a message. */
export function isPartOfGoneText(word: string, gone: ReadonlySet<string>): boolean {
  return (
    word.length > 8 &&
    [...gone].some(
      (text) =>
        text.startsWith('"') &&
        text.length > 8 &&
        (text.includes(word.slice(1)) || word.includes(text.slice(1))),
    )
  );
}

export function renamesBetween(
  oldFiles: readonly ts.SourceFile[],
  newFiles: readonly ts.SourceFile[],
): Map<string, string> {
  const nameless = ({ names: [name], tokens }: Declared): string | undefined =>
    name === undefined || tokens.length < 3 ? undefined : tokens.filter((token) => token !== name).join(' ');
  const { lost, gained } = match(
    oldFiles.flatMap(declarationsOf),
    newFiles.flatMap(declarationsOf),
    ({ names }) => names[0],
  );
  return new Map(
    match(lost, gained, nameless).pairs.map(([old, next]) => [old.names[0] ?? '', next.names[0] ?? '']),
  );
}
