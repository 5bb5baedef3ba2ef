import { defineMessages } from '../../verdict/message.js';

export const BEGIN = '*** Begin Patch';
export const END = '*** End Patch';

const GRAMMAR =
  `Between '${BEGIN}' and '${END}', start each file with '*** Add File: PATH', '*** Delete File: PATH' or ` +
  `'*** Update File: PATH', each chunk with '@@', and each line with ' ', '-' or '+'.`;

export const CODEX_MESSAGES = defineMessages({
  noBegin: () => ({
    error: `The patch does not start with '${BEGIN}'.`,
    hint: GRAMMAR,
  }),
  noEnd: () => ({
    error: `The patch does not end with '${END}'.`,
    hint: GRAMMAR,
  }),
  misplacedLine: ({ index, line }: { index: number; line: string }) => ({
    error: `Line ${index + 2} of the patch is out of place: ${line}.`,
    hint: GRAMMAR,
  }),
  noFile: () => ({
    error: 'The patch names no file.',
    hint: GRAMMAR,
  }),
  noChunk: ({ path }: { path: string }) => ({
    error: `The update of '${path}' lacks the lines of a chunk.`,
    hint: GRAMMAR,
  }),
  chunkElsewhere: ({ index, elsewhere }: { index: number; elsewhere: number }) => ({
    error: `Chunk ${index + 1} matches at line ${elsewhere + 1}, which is not where the patch puts it.`,
    hint: "Keep chunks in the order of the file, each below its '@@' line. '*** End of File' ties one to the end.",
  }),
  chunkMismatch: ({ index, description }: { index: number; description: string }) => ({
    error: `Chunk ${index + 1} does not match the file.${description}`,
    hint: "Copy the '@@' line, the context and the removed lines from the file as it is now.",
  }),
});
