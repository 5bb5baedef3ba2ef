import { UNMAPPED_HINT } from '../../agents/audit/messages.js';
import { DEFINITIONS_FOLDER } from '../../agents/definitions.js';
import { defineMessages } from '../../verdict/message.js';

const ASK = 'Report this back: only a person may change the registry.';

export const MESSAGES = defineMessages({
  unregistered: ({ agent }: { agent: string }) => ({
    error: `Agent '${agent}' is not in the registry, so it may write nothing.`,
    hint: ASK,
  }),
  unreadableRegistry: ({ cause }: { cause: string }) => ({
    error: `The agent registry cannot be read, so a named agent may write nothing. ${cause}`,
    hint: ASK,
  }),
  noScope: ({ agent }: { agent: string }) => ({
    error: `Agent '${agent}' has no write scope, so none is enforced.`,
    hint: `Give it one in ${DEFINITIONS_FOLDER}/${agent}.md.`,
  }),
  unmappedScope: ({ agent, labels }: { agent: string; labels: readonly string[] }) => ({
    error: `The write_scope '${labels.join(', ')}' of agent '${agent}' names no files, so it is not enforced.`,
    hint: UNMAPPED_HINT,
  }),
  outsideScope: ({ agent, globs, definition }: { agent: string; globs: string[]; definition: string }) => ({
    error: `The file is outside the write scope of agent '${agent}' (${globs.join(', ') || 'no files'}).`,
    hint: `Leave it to an agent that may change it. The scope is set in ${definition}.`,
  }),
  registryChanged: () => ({
    error: 'The file says what agents may do, so only a person may change it.',
    hint: 'Undo the change and say what you need, or have a person approve it.',
  }),
});
