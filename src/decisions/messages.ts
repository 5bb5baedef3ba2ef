import { excerpt } from '../support/text.js';
import { defineMessages } from '../verdict/message.js';

const REWRITE = 'Run `prewrite adr index`.';

export const MESSAGES = defineMessages({
  emptyScope: ({ text, record }: { text: string; record: string }) => ({
    error: `The scope '${text}' of ${record} matches no file.`,
    hint: 'Correct the glob, which starts at the root of the project.',
  }),
  emptyCheckGlob: ({ glob }: { glob: string }) => ({
    error: `The check of this statement names '${glob}', which matches no file.`,
    hint: 'Correct the glob, which starts at the root of the project.',
  }),
  unenforcedStatement: ({ record, text }: { record: string; text: string }) => ({
    error: `Nothing enforces this statement of ${record}: "${excerpt(text, 400)}"`,
    hint: 'If a rule can check it, put a `yaml prewrite` block below it.',
  }),
  noStatus: ({ record, number }: { record: string; number: number | undefined }) => ({
    error: `${record} has no status, so it binds nothing.`,
    hint: `If it is decided, run \`prewrite adr accept ${number ?? 'NAME'}\`.`,
  }),
  missingSuccessor: ({ record, successor }: { record: string; successor: number }) => ({
    error: `${record} is superseded by record ${successor}, which does not exist.`,
    hint: 'Correct the number.',
  }),
  proposedSuccessor: ({ record, successor, id }: { record: string; successor: string; id: string }) => ({
    error: `${record} is superseded by ${successor}, which is only proposed, so neither binds.`,
    hint: `If it is decided, run \`prewrite adr accept ${id}\`.`,
  }),
  duplicateNumber: ({ id, path }: { id: string; path: string }) => ({
    error: `The number ${id} is also that of ${path}.`,
    hint: 'Give the later record the next free number.',
  }),
  staleIndex: () => ({
    error: 'The index is stale: it no longer matches the records.',
    hint: REWRITE,
  }),
  noIndex: () => ({
    error: 'No index lists the records.',
    hint: REWRITE,
  }),
  incompleteIndex: ({ unlisted }: { unlisted: readonly string[] }) => ({
    error: `The index is stale: it does not list ${unlisted.join(', ')}.`,
    hint: REWRITE,
  }),
  malformedRecord: ({ text }: { text: string }) => ({
    error: text,
    hint: 'Correct it: a broken record that is accepted stops every change that it may govern.',
  }),
});
