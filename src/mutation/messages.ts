import { defineMessages, type Message } from '../verdict/message.js';

const REREAD_NOTEBOOK = 'Read the notebook again, and name one of its cells.';

export const MESSAGES = defineMessages({
  pathTooLong: ({ limit }: { limit: number }) => ({
    error: `A path is over the limit of ${limit} characters.`,
    hint: 'Choose a shorter path.',
  }),
  outsideRoot: ({ written }: { written: string }) => ({
    error: `'${written}' is not a file inside the project.`,
    hint: 'Name a file below the project root, by its relative path.',
  }),
  isFolder: ({ path }: { path: string }) => ({
    error: `'${path}' is a folder.`,
    hint: 'Name a file. Each file takes a mutation of its own.',
  }),
  notText: ({ path }: { path: string }) => ({
    error: `'${path}' cannot be read as text.`,
    hint: 'Only text files can be edited or moved.',
  }),
  parentIsFile: ({ blocker, path }: { blocker: string; path: string }) => ({
    error: `'${blocker}' is a file, so it cannot hold '${path}'.`,
    hint: 'Choose another path.',
  }),
  alreadyExists: ({ path }: { path: string }) => ({
    error: `'${path}' already exists.`,
    hint: 'Choose another path, or delete that file first.',
  }),
  goneEarlier: ({ path }: { path: string }) => ({
    error: `'${path}' was moved or deleted earlier in this change.`,
    hint: 'Use its new path, or reorder the mutations.',
  }),
  noSuchFile: ({ path, near }: { path: string; near: readonly string[] }) => ({
    error: `There is no file '${path}'.${near.length > 0 ? ` Near matches: ${near.join(', ')}.` : ''}`,
    hint: 'Correct the path, which is relative to the project root, or create the file with write_file.',
  }),
  sameStrings: () => ({
    error: 'old_string and new_string are the same.',
    hint: 'Put the changed text in new_string.',
  }),
  emptyOldString: () => ({
    error: 'old_string is empty, and the file is not.',
    hint: 'Quote the text to replace, or replace the whole file with write_file.',
  }),
  oldStringMissing: ({ description }: { description: string }) => ({
    error: `old_string is not in the file.${description}`,
    hint: 'Copy old_string from the file as it is now, white space included.',
  }),
  oldStringRepeats: ({ count, lines }: { count: number; lines: readonly number[] }) => ({
    error: `old_string occurs ${count} times, on lines ${lines.join(', ')}${count > lines.length ? ' and later' : ''}.`,
    hint: 'Add neighbouring text to old_string until it occurs once, or set replace_all.',
  }),
  notNotebook: () => ({
    error: 'The file is not a notebook.',
    hint: REREAD_NOTEBOOK,
  }),
  noSuchCell: ({ cellId }: { cellId: string | undefined }) => ({
    error: `The notebook has no cell '${cellId ?? ''}'.`,
    hint: REREAD_NOTEBOOK,
  }),
  unpredictableWrite: ({ unpredictable }: { unpredictable: string }) => ({
    error: `The result of this write cannot be known beforehand: ${unpredictable}.`,
    hint: 'Give an exact edit, or the whole new file.',
  }),
  movedInFromOutside: ({ path }: { path: string }) => ({
    error: `The patch moves '${path}' in from outside the project, so its text is not known.`,
    hint: 'Add the file with its whole text.',
  }),
  inList: ({ position, length, cause }: { position: number; length: number; cause: Message }) => ({
    error: `Mutation ${position} of ${length}: ${cause.text().error}`,
    hint: cause.text().hint,
  }),
  corruptsOpaqueFile: ({ path, opacity }: { path: string; opacity: string }) => ({
    error: `'${path}' cannot be edited as text: it is ${opacity}.`,
    hint: 'It can be moved, deleted, or replaced with write_file.',
  }),
  corruptsEncoding: ({ path }: { path: string }) => ({
    error: `'${path}' is not valid UTF-8, so an edit would destroy the bytes that cannot be read.`,
    hint: 'Convert the file to UTF-8 first, or replace all of it with write_file.',
  }),
  removesLinkTarget: ({ link, path }: { link: string; path: string }) => ({
    error: `'${link}' is a symbolic link to '${path}', so removing it here would remove that file.`,
    hint: 'Name the file itself to delete or move it. Links are changed outside the gate.',
  }),
  malformedMutation: ({ mistakes, fields }: { mistakes: string; fields: readonly string[] }) => ({
    error: `The mutation is malformed: ${mistakes}.`,
    hint: `Send an object with one of these as \`operation\`, and its fields: ${fields.join(', ')}.`,
  }),
});
