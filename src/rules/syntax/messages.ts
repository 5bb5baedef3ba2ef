import { excerpt } from '../../support/text.js';
import { defineMessages } from '../../verdict/message.js';

export const MESSAGES = defineMessages({
  syntaxError: ({ message, line }: { message: string; line: string }) => ({
    error: `Syntax error: ${message}`,
    hint: `Fix the syntax at or just before this line: ${excerpt(line) || 'the end of the file'}`,
  }),
  tooLarge: ({ maxSourceCharacters }: { maxSourceCharacters: number }) => ({
    error: `The file is over the limit of ${maxSourceCharacters} characters.`,
    hint: 'Split it or, if a program writes it, list it under `generated` in the policy.',
  }),
  tooDeep: ({ maxNesting }: { maxNesting: number }) => ({
    error: `The code nests deeper than the limit of ${maxNesting} levels.`,
    hint: 'Break the nested or chained expression into named parts.',
  }),
  newerSyntax: ({ versionMajorMinor }: { versionMajorMinor: string }) => ({
    error: `This syntax is newer than TypeScript ${versionMajorMinor}, which prewrite parses with.`,
    hint: 'Move it into a small file of its own, and list that under `generated` in the policy.',
  }),
});
