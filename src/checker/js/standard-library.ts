import { once } from '../../support/memo.js';
import { libraryText, parseLibrary } from '../../syntax/parse.js';
import { ts } from '../../syntax/ts.js';

function textsOf(
  roots: readonly string[],
  without: ReadonlyMap<string, string> = new Map(),
): Map<string, string> {
  const texts = new Map<string, string>();
  const add = (name: string): void => {
    if (texts.has(name) || without.has(name)) return;
    const text = libraryText(`lib.${name}.d.ts`);
    texts.set(name, text);
    for (const { fileName } of ts.preProcessFile(text, false).libReferenceDirectives) add(fileName);
  };
  roots.forEach(add);
  return texts;
}

const languageTexts = once(() => textsOf(['esnext']));
const browserText = once(() =>
  [...textsOf(['dom', 'dom.iterable', 'dom.asynciterable'], languageTexts()).values()].join('\n'),
);

/** ECMAScript. Its hundred files are joined, so that they merge once in the binder and not in every checker. */
export const languageLibrary: () => readonly ts.SourceFile[] = once(() => {
  const isModule = (text: string): boolean => /\bexport\s*\{\}/.test(text);
  const texts = [...languageTexts()];
  const scripts = texts.map(([, text]) => text).filter((text) => !isModule(text));
  const modules = texts.filter(([, text]) => isModule(text));
  return [parseLibrary('es', scripts.join('\n')), ...modules.map(([name, text]) => parseLibrary(name, text))];
});

export const browserLibrary: () => ts.SourceFile = once(() => parseLibrary('dom', browserText()));

/** Read from the text, since parsing the browser library is the cost to avoid. */
export const browserNames: () => ReadonlySet<string> = once(() => {
  const declarations = browserText().matchAll(/\b(?:interface|type|declare \w+) (\w+)/g);
  return new Set(Array.from(declarations, ([, name = '']) => name));
});
