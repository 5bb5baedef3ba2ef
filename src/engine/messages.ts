import { excerpt } from '../support/text.js';
import { proseList } from '../support/words.js';
import { defineMessages } from '../verdict/message.js';

const NOT_CHECKED = 'The change is refused because it was not checked. Remove the cause, then try again.';

export const MESSAGES = defineMessages({
  checkFailed: ({ rule, plugin, cause }: { rule: string; plugin?: string; cause: string }) => ({
    error: `The '${rule}' check${plugin === undefined ? '' : ` of the plugin ${plugin}`} could not decide: ${cause}`,
    hint: NOT_CHECKED,
  }),
  gateFailed: ({ cause }: { cause: string }) => ({
    error: `The gate could not decide: ${cause}`,
    hint: NOT_CHECKED,
  }),
  pluginFailed: ({ plugin, cause }: { plugin: string; cause: string }) => ({
    error: `The plugin ${plugin} could not be loaded: ${cause}`,
    hint: 'The change is refused because it was not checked. Install or repair the plugin, or ask a person to remove it from the policy.',
  }),
  prepareFailed: ({ cause }: { cause: string }) => ({
    error: `The generated types could not be brought up to date: ${cause}`,
    hint: 'The change is refused because it was not checked. Make the command under run.prepare succeed, then try again.',
  }),
  writeFailed: ({ path, cause }: { path: string; cause: string }) => ({
    error: `${path} could not be written: ${cause}.`,
    hint: 'Nothing was written. Remove the cause, then send the same change again.',
  }),
  breaksPolicy: ({ cause }: { cause: string }) => ({
    error: cause,
    hint: 'Correct the policy. While it is broken, no change can be judged.',
  }),
  brokenPolicy: ({ cause }: { cause: string }) => ({
    error: cause,
    hint: 'Correct the policy first. While it is broken, only a change that repairs it can be judged.',
  }),
  approvedFor: ({ reasons }: { reasons: readonly string[] }) =>
    `A person approved this: ${reasons.map((reason) => excerpt(reason, 400)).join('; ')}`,
  spentApproval: ({ hint }: { hint: string }) =>
    `${hint} The approval on record was for an earlier change and is spent, so a person would have to approve anew.`,
  hooksRewired: ({ path }: { path: string }) => ({
    error: `A command changed which hooks run, in ${path}, which is an agent host's settings.`,
    hint: 'Put it back as it was. If it has to change, ask a person to edit it: git ignores it, so no approval covers it.',
  }),
  valuesLost: ({ path, keys }: { path: string; keys: readonly string[] }) => ({
    error: `During a command, ${path} lost the ${keys.length === 1 ? 'value' : 'values'} of ${proseList(keys)}. Git ignores the file and has no copy.`,
    hint: "Put back what you have seen, and invent nothing. Tell the person what is still missing: their editor's history may have it.",
  }),
});

/** What is added to findings whose writer is not known. */
export const HINTS = {
  mayBeTheUsers: (hint: string): string =>
    `This may be the user's edit. If you did not make it, leave it and say so. If you did: ${hint}`,
  unexplained: (hint: string): string =>
    `This came between the agent's calls, from you or from a process that it left running. If it is not yours: ${hint}`,
  damagedRecord:
    'The record of this run was damaged, so some of its changes may have been missed, or yours taken for its own. Run `prewrite check`.',
};
