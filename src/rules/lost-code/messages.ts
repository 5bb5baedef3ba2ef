import { excerpt } from '../../support/text.js';
import { counted, proseList } from '../../support/words.js';
import { defineMessages } from '../../verdict/message.js';

const STUBS = {
  nothing: 'does nothing',
  throw: 'only throws that it is not implemented',
  return: 'only returns',
};

export const MESSAGES = defineMessages({
  elided: ({ comment, count, first }: { comment: string; count: number; first: string }) => ({
    error: `'${excerpt(comment, 80)}' stands in place of ${counted(count, 'line')} that the change deletes, from '${excerpt(first, 60)}' on.`,
    hint: 'A file is saved exactly as you write it. Write those lines out in full, or edit only the part that changes. If they are meant to go, drop the comment.',
  }),
  stubbed: ({ name, does, value }: { name: string; does: keyof typeof STUBS; value?: string }) => ({
    error: `'${name}' did real work, and now ${STUBS[does]}${value === undefined ? '' : ` ${value}`}.`,
    hint: 'Put its body back, and mend what was wrong with it. If it is no longer needed, remove it and its calls.',
  }),
  fake: ({ name, comment }: { name: string; comment: string }) => ({
    error: `'${name}' only pretends to work: ${comment ? `it says "${excerpt(comment, 100).replace(/[.\s*/]+$/, '')}"` : 'it reports success whatever it is given'}.`,
    hint: 'Write the real thing. If you cannot, make it throw, and tell the person what is missing.',
  }),
  swallowed: ({ name, code, answer }: { name: string; code: string; answer?: string }) => ({
    error: `In '${name}', a failure at '${code}' used to reach the caller, and is now ${answer === undefined ? 'swallowed' : `answered with ${answer}`}.`,
    hint: 'Mend the cause, or let the error through. If one failure is expected, catch that one and throw the others again.',
  }),
  ignoredValuesLost: ({ path, keys }: { path: string; keys: readonly string[] }) => ({
    error: `The change loses the ${keys.length === 1 ? 'value' : 'values'} of ${proseList(keys)} in ${path}, which git ignores and cannot bring back.`,
    hint: 'Keep what the file holds: add or edit single lines. To switch a key off, comment its line out.',
  }),
});
