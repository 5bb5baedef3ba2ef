import type { ts } from '../../syntax/ts.js';
import { perObject } from '../../support/memo.js';
import { RAW_HTML_CALLS } from '../../syntax/components/script.js';
import { anyOf, namesAt, wholeFile } from '../../syntax/search.js';

/** Where each rule starts to look. A file with none of these names costs one scan of its text. */
const NAMES = {
  html: [
    'innerHTML',
    'outerHTML',
    'srcdoc',
    'insertAdjacentHTML',
    'setHTMLUnsafe',
    'createContextualFragment',
    'dangerouslySetInnerHTML',
    'write',
    'writeln',
    ...RAW_HTML_CALLS.keys(),
  ],
  sort: ['sort', 'toSorted'],
  file: [
    ...[
      'readFile',
      'writeFile',
      'appendFile',
      'copyFile',
      'cp',
      'rename',
      'unlink',
      'rm',
      'rmdir',
      'mkdir',
      'readdir',
      'open',
      'outputFile',
      'readJson',
    ].flatMap((name) => [name, `${name}Sync`]),
    'createReadStream',
    'createWriteStream',
    'readTextFile',
    'writeTextFile',
    'sendFile',
    'download',
    'Bun',
  ],
};

const WORDS = anyOf(Object.values(NAMES).flat());

const candidatesIn = perObject((file: ts.SourceFile) => namesAt(wholeFile('', file), WORDS));

/** The identifiers and strings that name something of one kind. All kinds share one walk of the file. */
export function candidates(
  file: ts.SourceFile,
  kind: keyof typeof NAMES,
): (ts.Identifier | ts.StringLiteralLike)[] {
  return candidatesIn(file).filter(({ text }) => NAMES[kind].includes(text));
}

/** Whether a file that is not parsed yet is worth parsing for one kind. */
export function mayHaveCandidates(text: string, kind: keyof typeof NAMES): boolean {
  return anyOf(NAMES[kind]).test(text) || /v-html|\{@html/.test(text);
}
