import { excerpt } from '../../support/text.js';
import { defineMessages, type Wording } from '../../verdict/message.js';

const badDiff = (error: string): Wording => ({
  error,
  hint:
    "Send a diff as git prints it: '--- a/PATH', '+++ b/PATH', then hunks under '@@ -START,COUNT +START,COUNT @@' " +
    "with exact counts. A Codex patch ('*** Begin Patch') needs no counts.",
});

export const DIFF_MESSAGES = defineMessages({
  unknownFormat: () => badDiff('The patch is neither a unified diff nor a Codex patch.'),
  cutOff: () =>
    badDiff('The diff may be cut off: its last hunk is shorter than its counts and ends in no context.'),
  unreadable: ({ error }: { error: string }) => badDiff(`The diff cannot be read: ${excerpt(error)}.`),
  emptyHunk: () => badDiff("The diff has an '@@' line with no lines under it."),
  lineOutsideHunk: ({ index, line }: { index: number; line: string }) =>
    badDiff(`Line ${index + 1} of the diff is in no hunk: ${line}.`),
  notText: ({ what }: { what: string }) => ({
    error: `The diff ${what}, and a mutation changes only text.`,
    hint: 'Leave that part out of the diff, and make that change separately.',
  }),
  noFileNames: () => badDiff("The diff has a hunk that follows no '---' and '+++' file names."),
  deletesMore: () => ({
    error: 'The diff deletes the file, which holds lines that the diff does not.',
    hint: 'Read the file again. If all of it is to go, use delete_file.',
  }),
  noHunk: () => badDiff('The diff names the file and has no hunk for it.'),
  ambiguousHunk: ({ index }: { index: number }) => ({
    error: `Hunk ${index + 1} fits in several places, and the numbers of its '@@' line are wrong or missing.`,
    hint: 'Add lines of context until it fits in one place, or give exact numbers.',
  }),
  overlappingHunk: ({ index }: { index: number }) =>
    badDiff(`Hunk ${index + 1} overlaps an earlier one, or is out of order.`),
  hunkMismatch: ({ index, description }: { index: number; description: string }) => ({
    error: `Hunk ${index + 1} does not match the file.${description}`,
    hint: 'Copy the context and the removed lines from the file as it is now, white space included.',
  }),
});

export const BEGIN = '*** Begin Patch';
export const END = '*** End Patch';

const badCodexPatch = (error: string): Wording => ({
  error,
  hint:
    `Between '${BEGIN}' and '${END}', start each file with '*** Add File: PATH', '*** Delete File: PATH' or ` +
    `'*** Update File: PATH', each chunk with '@@', and each line with ' ', '-' or '+'.`,
});

export const CODEX_MESSAGES = defineMessages({
  noBegin: () => badCodexPatch(`The patch does not start with '${BEGIN}'.`),
  noEnd: () => badCodexPatch(`The patch does not end with '${END}'.`),
  misplacedLine: ({ index, line }: { index: number; line: string }) =>
    badCodexPatch(`Line ${index + 2} of the patch is out of place: ${line}.`),
  noFile: () => badCodexPatch('The patch names no file.'),
  noChunk: ({ path }: { path: string }) =>
    badCodexPatch(`The update of '${path}' lacks the lines of a chunk.`),
  chunkElsewhere: ({ index, elsewhere }: { index: number; elsewhere: number }) => ({
    error: `Chunk ${index + 1} matches at line ${elsewhere + 1}, which is not where the patch puts it.`,
    hint: "Keep chunks in the order of the file, each below its '@@' line. '*** End of File' ties one to the end.",
  }),
  chunkMismatch: ({ index, description }: { index: number; description: string }) => ({
    error: `Chunk ${index + 1} does not match the file.${description}`,
    hint: "Copy the '@@' line, the context and the removed lines from the file as it is now.",
  }),
});
