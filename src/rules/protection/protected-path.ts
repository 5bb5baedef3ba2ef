import type { FileChange } from '../../files/change.js';
import { parseApproval } from '../../policy/approval-record.js';
import {
  PROTECTED_PATH_RULE,
  protectedFormOf,
  type Protection,
  protectionsIn,
} from '../../policy/protected-paths.js';
import { pluginFilesOf } from '../../project/module-files.js';
import { POLICY_PATHS } from '../../support/find-root.js';
import type { Message } from '../../verdict/message.js';
import type { PolicyEvent, RuleContext } from '../context.js';
import type { Rule } from '../rule.js';
import { MESSAGES } from './messages.js';

const EXCUSED: Record<PolicyEvent, readonly Protection[]> = {
  adoption: ['policy', 'host', 'workflow'],
  repair: ['policy'],
};

function messageFor(
  { path, before, after }: FileChange,
  protection: Protection,
  context: RuleContext,
  excuse?: PolicyEvent,
): Message {
  const record = protection === 'approval' && after !== null ? parseApproval(path, after) : undefined;
  if (record) return MESSAGES.newApproval(record);
  const action = after === null ? 'deletes' : 'edits';
  return MESSAGES.protectedFile({
    path,
    action: before === null ? 'creates' : action,
    protection,
    authority: context.authority,
    excuse,
  });
}

export const protectedPath: Rule = {
  ...PROTECTED_PATH_RULE,
  guardsFile: true,
  *check(context) {
    const { change, before, policy, policyEvent } = context;
    const pluginFiles = (policy.plugins ?? []).flatMap((plugin) => pluginFilesOf(before, plugin));
    const protectionOf = protectionsIn(change.before, policy, pluginFiles);
    const ownPolicy = POLICY_PATHS.flatMap((path) => [path, change.before.realPath(path)]);
    for (const file of change.files) {
      const protection = file.before === file.after ? undefined : protectionOf(file.path);
      if (!protection) continue;
      // A repair is of this project's policy, and not of one within it.
      const isExcused = policyEvent !== 'repair' || ownPolicy.includes(file.path);
      const excuse =
        isExcused && policyEvent && EXCUSED[policyEvent].includes(protection) ? policyEvent : undefined;
      yield {
        path: file.path,
        message: messageFor(file, protection, context, excuse),
        form: protectedFormOf(file),
        severity: excuse && 'warn',
      };
    }
  },
};
