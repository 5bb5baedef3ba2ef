import { POLICY_PATHS, policyIn } from '../../policy/load.js';
import { digest, excerpt } from '../../support/text.js';
import type { Change, FileChange } from '../../files/change.js';
import type { Tree } from '../../files/tree.js';
import { type Finding, toViolation } from '../../verdict/finding.js';
import type { Rule } from '../rule.js';
import { parseApproval } from '../../policy/approval-record.js';
import { type Protection, protectionsIn } from '../../policy/protected-paths.js';

/** The two occasions on which nobody could have approved a change to the policy. */
export type Occasion = 'adoption' | 'repair';

const IDENTITY = { name: 'protected-path', gate: 'PROTECTED_PATH' } as const;

const WHAT: Record<Protection, string> = {
  policy: 'the policy',
  approval: 'an approval record',
  host: "an agent host's settings",
  git: "part of git's own folder",
  gate: 'part of prewrite itself',
  listed: 'listed under `protect` in the policy',
};

const EXCUSED: Record<Occasion, { protections: readonly Protection[]; hint: string }> = {
  adoption: {
    protections: ['policy', 'host'],
    hint: 'It passes because it adopts prewrite. Have a person review it.',
  },
  repair: {
    protections: ['policy'],
    hint: 'It passes because the old policy was broken. Have a person review it.',
  },
};

/** The new content alone, so that the id is the same against any base. A deletion has only the old. */
function formOf({ before, after }: FileChange): string {
  return after === null ? digest('deleted', before) : digest('written', after);
}

/** The id of the violation that this change of a protected file is. */
export function protectedPathId(file: FileChange): string {
  return toViolation(IDENTITY, { path: file.path, form: formOf(file), error: '', hint: '' }).id;
}

function describe(
  { path, before, after }: FileChange,
  protection: Protection,
): Pick<Finding, 'error' | 'hint'> {
  const record = protection === 'approval' && after !== null ? parseApproval(path, after) : undefined;
  if (record) {
    return {
      error: `The change adds an approval of ${excerpt(record.rule)} in ${excerpt(record.path)}: ${excerpt(record.reason, 400)}`,
      hint: 'Only a person approves, with `prewrite approve`. In CI it counts once it is reviewed: `check --base REF --approvals-reviewed`.',
    };
  }
  const verb = after === null ? 'deletes' : 'edits';
  return {
    error: `The change ${before === null ? 'creates' : verb} ${path}, which is ${WHAT[protection]}.`,
    hint: 'Leave this file as it was. If it has to change, ask a person to approve exactly this content.',
  };
}

export function hasPolicy(tree: Tree): boolean {
  return POLICY_PATHS.some((path) => tree.isFile(path));
}

function occasionOf({ before, after }: Change): Occasion | undefined {
  if (!hasPolicy(before)) return hasPolicy(after) ? 'adoption' : undefined;
  try {
    policyIn(before);
    return undefined;
  } catch {
    return 'repair';
  }
}

/** An open gate knows more about the occasion than the two trees tell. */
export function protectedPathRule(occasionFor: (change: Change) => Occasion | undefined = occasionOf): Rule {
  return {
    ...IDENTITY,
    *check({ change, policy }) {
      const protectionOf = protectionsIn(change.before, policy);
      for (const file of change.files) {
        const protection = file.before === file.after ? undefined : protectionOf(file.path);
        if (!protection) continue;
        const occasion = occasionFor(change);
        const excuse =
          occasion && EXCUSED[occasion].protections.includes(protection) ? EXCUSED[occasion] : undefined;
        const finding = { path: file.path, form: formOf(file), ...describe(file, protection) };
        yield excuse ? { ...finding, hint: excuse.hint, severity: 'warn' } : finding;
      }
    },
  };
}
