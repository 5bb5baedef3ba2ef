import { POLICY_PATHS, policyIn } from '../policy/load.js';
import type { Policy } from '../policy/schema.js';
import { hasPolicy, type Occasion, protectedPathId } from '../rules/protection/protected-path.js';
import type { Rule } from '../rules/rule.js';
import { PolicyError } from '../support/errors.js';
import type { Change } from '../files/change.js';
import type { Tree } from '../files/tree.js';
import { toViolation } from '../verdict/finding.js';
import type { Details, Violation } from '../verdict/violation.js';
import { assertKnownRules } from './rule-set.js';

export interface Governance {
  readonly policy: Policy;
  readonly occasion?: Occasion;
  /** The change leaves a policy that cannot be used. Nothing softens this, since every later verdict would fail. */
  readonly breakage?: Violation;
}

interface Setting {
  /** The caller's policy, which takes the place of the project's. */
  readonly given: Policy | undefined;
  readonly rules: readonly Rule<Details>[];
  readonly isApproved: (id: string) => boolean;
}

function usablePolicy(tree: Tree, rules: Setting['rules']): Policy | PolicyError {
  try {
    const policy = policyIn(tree);
    assertKnownRules(policy, rules);
    return policy;
  } catch (error) {
    if (error instanceof PolicyError) return error;
    throw error;
  }
}

/** The base's policy governs a change, unless the change repairs it or a person has approved the new one. */
export function governanceOf(change: Change, { given, rules, isApproved }: Setting): Governance {
  const policyPaths = new Set(
    POLICY_PATHS.flatMap((path) => [path, change.before.realPath(path), change.after.realPath(path)]),
  );
  const edited = change.files.filter(({ path, before, after }) => policyPaths.has(path) && before !== after);
  const old = given ?? usablePolicy(change.before, rules);
  const [first] = edited;
  if (!first) {
    if (old instanceof PolicyError) throw old;
    return { policy: old };
  }
  const proposed = usablePolicy(change.after, rules);
  if (proposed instanceof PolicyError) {
    return { policy: old instanceof PolicyError ? {} : old, breakage: breakageOf(first.path, proposed) };
  }
  if (old instanceof PolicyError) return { policy: proposed, occasion: 'repair' };
  return {
    policy: !given && edited.map(protectedPathId).every(isApproved) ? proposed : old,
    occasion: hasPolicy(change.before) ? undefined : 'adoption',
  };
}

function breakageOf(path: string, { message }: PolicyError): Violation {
  return toViolation(
    { name: 'invalid-policy', gate: 'SYNTAX_INVALID' },
    { path, error: message, hint: 'Correct the policy. While it is broken, no change can be judged.' },
  );
}
