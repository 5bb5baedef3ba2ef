import { excerpt } from '../../support/text.js';
import { defineMessages } from '../../verdict/message.js';

const FORMAT =
  "Send a diff as git prints it: '--- a/PATH', '+++ b/PATH', then hunks under '@@ -START,COUNT +START,COUNT @@' " +
  "with exact counts. A Codex patch ('*** Begin Patch') needs no counts.";

export const DIFF_MESSAGES = defineMessages({
  unknownFormat: () => ({
    error: 'The patch is neither a unified diff nor a Codex patch.',
    hint: FORMAT,
  }),
  cutOff: () => ({
    error: 'The diff may be cut off: its last hunk is shorter than its counts and ends in no context.',
    hint: FORMAT,
  }),
  unreadable: ({ error }: { error: string }) => ({
    error: `The diff cannot be read: ${excerpt(error)}.`,
    hint: FORMAT,
  }),
  emptyHunk: () => ({
    error: "The diff has an '@@' line with no lines under it.",
    hint: FORMAT,
  }),
  lineOutsideHunk: ({ index, line }: { index: number; line: string }) => ({
    error: `Line ${index + 1} of the diff is in no hunk: ${line}.`,
    hint: FORMAT,
  }),
  notText: ({ what }: { what: string }) => ({
    error: `The diff ${what}, and a mutation changes only text.`,
    hint: 'Leave that part out of the diff, and make that change separately.',
  }),
  noFileNames: () => ({
    error: "The diff has a hunk that follows no '---' and '+++' file names.",
    hint: FORMAT,
  }),
  deletesMore: () => ({
    error: 'The diff deletes the file, which holds lines that the diff does not.',
    hint: 'Read the file again. If all of it is to go, use delete_file.',
  }),
  noHunk: () => ({
    error: 'The diff names the file and has no hunk for it.',
    hint: FORMAT,
  }),
  ambiguousHunk: ({ index }: { index: number }) => ({
    error: `Hunk ${index + 1} fits in several places, and the numbers of its '@@' line are wrong or missing.`,
    hint: 'Add lines of context until it fits in one place, or give exact numbers.',
  }),
  overlappingHunk: ({ index }: { index: number }) => ({
    error: `Hunk ${index + 1} overlaps an earlier one, or is out of order.`,
    hint: FORMAT,
  }),
  hunkMismatch: ({ index, description }: { index: number; description: string }) => ({
    error: `Hunk ${index + 1} does not match the file.${description}`,
    hint: 'Copy the context and the removed lines from the file as it is now, white space included.',
  }),
});
