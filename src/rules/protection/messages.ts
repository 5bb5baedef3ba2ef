import type { ApprovalRecord } from '../../policy/approval-record.js';
import type { Protection } from '../../policy/protected-paths.js';
import { excerpt } from '../../support/text.js';
import { abridgedList } from '../../support/words.js';
import { defineMessages } from '../../verdict/message.js';
import type { Authority, PolicyEvent } from '../context.js';

interface ProtectedFile {
  readonly path: string;
  readonly action: 'creates' | 'edits' | 'deletes';
  readonly protection: Protection;
  readonly authority: Authority;
  readonly excuse?: PolicyEvent;
}

type AlteredFile = Pick<ProtectedFile, 'path' | 'action'>;

const PROTECTIONS: Record<Exclude<Protection, 'listed'>, string> = {
  policy: 'the policy',
  plugin: 'part of a plugin of the policy',
  approval: 'an approval record',
  host: "an agent host's settings",
  workflow: 'the workflow that runs prewrite',
  git: "part of git's own folder",
  gate: 'part of prewrite itself',
};

const EXCUSES: Record<PolicyEvent, string> = {
  adoption: 'It passes because it adopts prewrite. Have a person review it.',
  repair: 'It passes because the old policy was broken. Have a person review it.',
};

export const WHITESPACE_FAULTS = {
  trailing: 'Trailing whitespace',
  'space-before-tab': 'A space before a tab in the indent',
  'blank-at-end': 'A blank line at the end of the file',
};

export type WhitespaceFault = keyof typeof WHITESPACE_FAULTS;

export const MESSAGES = defineMessages({
  protectedFile: ({ path, action, protection, authority, excuse }: ProtectedFile) => ({
    error: `The change ${action} ${path}, which is ${protection === 'listed' ? `listed under \`protect\` in the ${authority}` : PROTECTIONS[protection]}.`,
    hint: excuse
      ? EXCUSES[excuse]
      : 'Leave this file as it was. If it has to change, ask a person to approve exactly this content.',
  }),
  newApproval: ({ rule, path, reason }: ApprovalRecord) => ({
    error: `The change adds an approval of ${excerpt(rule)} in ${excerpt(path)}: ${excerpt(reason, 400)}`,
    hint: 'Only a person approves, with `prewrite approve`. In CI it counts once it is reviewed: `check --base REF --approvals-reviewed`.',
  }),
  appendOnly: ({ path, action }: AlteredFile) => ({
    error: `The change ${action} ${path}, which is listed under \`appendOnly\` in the policy.`,
    hint: 'Leave this file as it was, and put the change into a new file beside it.',
  }),
  migrationEdited: ({ path, action, others }: AlteredFile & { others: number }) => ({
    error: `The change ${action} the migration ${path}${others > 0 ? `, and alters ${others} more` : ''}. A database that has run it will not run it again.`,
    hint: 'Unless it has run nowhere, leave it as it was, and write a new migration.',
  }),
  markedGenerated: ({ paths }: { paths: readonly string[] }) => ({
    error: `The change marks ${abridgedList(paths, 3)} as linguist-generated, which switches off the rules about how code is written.`,
    hint: 'Mark only what a program writes, and ask a person to approve it.',
  }),
  conflictMarker: ({ text }: { text: string }) => ({
    error: `A conflict marker is left in the file: ${excerpt(text)}`,
    hint: 'Resolve the conflict: keep the lines that belong, and remove every marker line.',
  }),
  whitespace: ({ fault, otherLines }: { fault: WhitespaceFault; otherLines: readonly number[] }) => ({
    error: `${WHITESPACE_FAULTS[fault]}.${otherLines.length > 0 ? ` Further whitespace errors are on line ${excerpt(otherLines.join(', '), 60)}.` : ''}`,
    hint: 'Remove it. `git diff --check` reports it too.',
  }),
});
