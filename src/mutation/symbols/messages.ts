import { excerpt } from '../../support/text.js';
import { defineMessages } from '../../verdict/message.js';
import type { Position } from '../../verdict/violation.js';

interface Ambiguity {
  readonly symbol: string;
  readonly matches: readonly string[];
  readonly canBeNamed: boolean;
}

interface PatchSyntaxError extends Position {
  readonly message: string;
  /** The line of the patch. */
  readonly text: string;
  readonly isMember: boolean;
  readonly symbol: string;
}

const USE_EDIT = 'Use edit or write_file instead.';

export const MESSAGES = defineMessages({
  takesNoMembers: ({ owner }: { owner: string }) => ({
    error: `'${owner}' is not a class, interface, enum, namespace or object, so it takes no members.`,
    hint: USE_EDIT,
  }),
  notSibling: ({ after, owner }: { after: string; owner: string | undefined }) => ({
    error: `'${after}' is not declared directly in ${owner === undefined ? 'the file' : `'${owner}'`}.`,
    hint: 'Name a sibling of the new symbol in `after`, or leave it out.',
  }),
  alreadyDeclared: ({ symbol }: { symbol: string }) => ({
    error: `The file already declares '${symbol}'.`,
    hint: 'Replace it with modify_symbol, or choose another name.',
  }),
  disturbsNeighbour: ({ symbol, disturbed }: { symbol: string; disturbed: string }) => ({
    error: `Changing '${symbol}' would change how the code beside it is read: \`${excerpt(disturbed, 60)}\`.`,
    hint: `End each declaration with a semicolon. ${USE_EDIT}`,
  }),
  importConflict: ({ local, from }: { local: string; from: string }) => ({
    error: `The patch imports '${local}', a name that is taken by \`${excerpt(from)}\`.`,
    hint: 'Leave the import out to use the old one, give it another name, or change the old one with an earlier edit.',
  }),
  notSource: () => ({
    error: 'Only TypeScript and JavaScript files have symbols.',
    hint: USE_EDIT,
  }),
  fileBeyondLimit: ({ cause }: { cause: string }) => ({
    error: `The file is beyond the limit on ${cause}.`,
    hint: USE_EDIT,
  }),
  unknownSymbol: ({ symbol, near, listed }: { symbol: string; near: readonly string[]; listed: string }) => {
    const choices =
      near.length > 0 ? `Near matches: ${near.join(', ')}.` : `It declares: ${listed || 'nothing'}.`;
    return {
      error: `The file does not declare '${symbol}'. ${choices}`,
      hint: 'Name a declaration of this file as `name` or `Class.member`. For a new one, use add_symbol.',
    };
  },
  ambiguousSymbol: ({ symbol, matches, canBeNamed }: Ambiguity) => ({
    error: `'${symbol}' is ambiguous. Matches: ${matches.join(', ')}.`,
    hint: canBeNamed ? 'Give one of the quoted names as `symbol`.' : `No name tells them apart. ${USE_EDIT}`,
  }),
  notReplaceable: ({ symbol, why }: { symbol: string; why: string }) => ({
    error: `'${symbol}' ${why}.`,
    hint: USE_EDIT,
  }),
  sharedStatement: ({ symbol, keywords }: { symbol: string; keywords: string | undefined }) => ({
    error: `'${symbol}' shares its statement with other variables, so the patch cannot change '${keywords}'.`,
    hint: `Start the patch with '${keywords} ${symbol}', or split the statement. ${USE_EDIT}`,
  }),
  patchBeyondLimit: ({ cause }: { cause: string }) => ({
    error: `The patch is beyond the limit on ${cause}.`,
    hint: 'Break the declaration into smaller named parts.',
  }),
  fenced: ({ symbol }: { symbol: string }) => ({
    error: `The patch for '${symbol}' is inside a Markdown fence.`,
    hint: 'Send the code alone, without the ``` lines.',
  }),
  missingDeclaration: ({ symbol, listed }: { symbol: string; listed: readonly string[] }) => ({
    error: `The patch does not declare '${symbol}'${listed.length > 0 ? `, but holds ${listed.join(', ')}` : ''}.`,
    hint: `Send the whole declaration of '${symbol}'. To rename a symbol, use remove_symbol and add_symbol.`,
  }),
  foreignCode: ({ symbol, what }: { symbol: string; what: string }) => ({
    error: `The patch for '${symbol}' ${what}.`,
    hint: `Send only imports and then the declaration of '${symbol}'. Add other code with add_symbol or edit, in the same list of mutations.`,
  }),
  syntaxError: ({ line, column, message, text, isMember, symbol }: PatchSyntaxError) => {
    const alone = isMember ? ` Write '${symbol}' as it stands between its owner's braces.` : '';
    return {
      error: `Syntax error at line ${line}, column ${column} of the patch: ${message}`,
      hint: `Fix the syntax at or just before \`${excerpt(text)}\`.${alone}`,
    };
  },
});
