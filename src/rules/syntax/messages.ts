import { excerpt } from '../../support/text.js';
import { defineMessages, type Message } from '../../verdict/message.js';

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
  oldExcess: ({ excess }: { excess: Message }) => ({
    error: `The rules about code did not read this edit, for a cause that is older than it. ${excess.text().error}`,
    hint: `Have a person review the edit. To have the file checked again: ${excess.text().hint}`,
  }),
  submoduleMissing: ({ folder }: { folder: string }) => ({
    error: `The submodule ${folder} moves to another commit, and the code that uses it was not checked: this clone lacks one of the two commits.`,
    hint: 'Check the submodule out with its history: `git submodule update --init`, and in a shallow one `git fetch --unshallow`.',
  }),
  submoduleRemoved: ({ folder }: { folder: string }) => ({
    error: `The submodule ${folder} is removed, and the code that used it was not checked.`,
    hint: "Run the project's own type check.",
  }),
  newerSyntax: ({ versionMajorMinor }: { versionMajorMinor: string }) => ({
    error: `This syntax is newer than TypeScript ${versionMajorMinor}, which prewrite parses with.`,
    hint: 'Move it into a small file of its own, and list that under `generated` in the policy.',
  }),
});
