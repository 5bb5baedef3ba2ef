import { excerpt } from '../../support/text.js';
import { abridgedList } from '../../support/words.js';
import { defineMessages } from '../../verdict/message.js';
import type { Authority } from '../context.js';

const MOST_NAMED = 3;

interface UnescapedHtmlFacts {
  readonly values: readonly string[];
  readonly sink: string;
  readonly isInAttribute: boolean;
  /** Whether the sink is as it was, and another file has stopped making its value safe. */
  readonly isOld: boolean;
}

interface RestrictedUseFacts {
  readonly name: string;
  readonly code: string;
  readonly onlyInside: readonly string[];
  /** The team's own words. */
  readonly advice?: string;
  readonly authority: Authority;
}

export const MESSAGES = defineMessages({
  unescapedHtml: ({ values, sink, isInAttribute, isOld }: UnescapedHtmlFacts) => {
    const names = values.map((value) => `'${value}'`);
    const instead = /^(dangerouslySetInnerHTML|v-html|\{@html\})$/.test(sink)
      ? 'render it as a child'
      : 'set it with textContent';
    const notes = [
      isOld
        ? 'It was safe until this change edited its type or the code that it comes from, so it may be best fixed there. '
        : '',
      isInAttribute ? 'Inside an attribute, quotes must be escaped too. ' : '',
    ];
    return {
      error: `${abridgedList(names, MOST_NAMED)} ${names.length > 1 ? 'reach' : 'reaches'} ${sink} without escaping, so data can inject markup and script.`,
      hint: `${notes.join('')}If it is text, ${instead} or pass it through an HTML escaper such as escapeHtml(). If it is markup, pass it through a sanitiser such as DOMPurify.sanitize(). A person can list the project's own escapers under patterns.escapers.`,
    };
  },
  forbiddenPattern: ({
    pattern,
    code,
    advice,
    authority,
  }: {
    pattern: string;
    code: string;
    advice: string;
    authority: Authority;
  }) => ({
    error: `The ${authority} forbids the pattern '${excerpt(pattern, 80)}': ${excerpt(code, 80)}`,
    hint: advice,
  }),
  restrictedUse: ({ name, code, onlyInside, advice, authority }: RestrictedUseFacts) => {
    const places = onlyInside.join(' or ');
    return places
      ? {
          error: `'${name}' may be used only inside ${places}, and this is outside: ${code}`,
          hint: advice ?? `Call ${places} instead.`,
        }
      : {
          error: `'${name}' may not be used in this file: ${code}`,
          hint: advice ?? `Do without it here; the ${authority} forbids it.`,
        };
  },
  pathTraversal: ({
    isDecodedLate,
    source,
    call,
  }: {
    isDecodedLate: boolean;
    source: string;
    call: string | undefined;
  }) => ({
    error: isDecodedLate
      ? `The request's '${source}' is decoded after it was checked, so %2e%2e%2f still leads ${call} out of its folder.`
      : `The request's '${source}' reaches the path of ${call} with no containment check, so ../ leads out of the folder.`,
    hint: 'Decode first, then `const file = path.resolve(root, value)`, refuse unless `file.startsWith(root + path.sep)`, and use that very `file`.',
  }),
  randomSort: ({ list }: { list: string }) => ({
    error: `'${list}' is sorted with a random comparator, so the order differs on each run and is not a fair shuffle.`,
    hint: 'Compare the items themselves. To shuffle, use Fisher-Yates with a random source that the caller can seed.',
  }),
  booleanSort: ({ list, sign }: { list: string; sign: string }) => ({
    error: `The comparator for '${list}' answers only yes or no and is never ${sign === 'positive' ? 'negative' : 'positive'}, so the order depends on the engine.`,
    hint: 'Return a negative number, zero or a positive number: `a - b` for numbers, `a < b ? -1 : a > b ? 1 : 0` for text.',
  }),
  numbersAsText: ({ list }: { list: string }) => ({
    error: `The numbers in '${list}' are sorted as text, which puts 10 before 9.`,
    hint: 'Pass a numeric comparator: `(a, b) => a - b`, or `(a, b) => Number(a - b)` for bigint.',
  }),
  datesAsText: ({ list }: { list: string }) => ({
    error: `The dates in '${list}' are sorted as text, which goes by the name of the weekday.`,
    hint: 'Pass a comparator: `(a, b) => a.getTime() - b.getTime()`.',
  }),
  ties: ({ list, key }: { list: string; key: string }) => ({
    error: `'${list}' is sorted by '${key}' alone, so items that tie keep whatever order they came in.`,
    hint: 'Break ties with a key that is unique, such as an id: `first || second`.',
  }),
  localeSort: ({ list, call }: { list: string; call: string }) => ({
    error: `The order of '${list}' depends on the machine's locale: ${call}`,
    hint: "Name the locale, as in `a.localeCompare(b, 'en')`, or compare with < and >.",
  }),
});
