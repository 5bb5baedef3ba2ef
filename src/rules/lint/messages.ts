import { excerpt } from '../../support/text.js';
import { defineMessages } from '../../verdict/message.js';

export const MESSAGES = defineMessages({
  lintError: ({
    linter,
    code,
    text,
    source,
  }: {
    linter: string;
    code: string;
    text: string;
    source: string;
  }) => ({
    error: `${code}: ${excerpt(text, 400)}`,
    hint: `Make ${source === '' ? 'the file' : `\`${excerpt(source)}\``} pass the project's ${linter}, without a comment or a setting that turns the rule off.`,
  }),
});
