import type { Change, FileChange } from '../files/change.js';
import type { Tree } from '../files/tree.js';
import { hasPolicy, policyIn } from '../policy/load.js';
import type { Policy } from '../policy/schema.js';
import type { PolicyEvent } from '../rules/context.js';
import type { Check } from '../rules/rule.js';
import { PolicyError } from '../support/errors.js';
import { POLICY_PATHS } from '../support/find-root.js';
import { toViolation } from '../verdict/finding.js';
import type { Violation } from '../verdict/violation.js';
import { MESSAGES } from './messages.js';
import { newPlugin, type Plugin } from './plugins.js';
import { assertKnownRules } from './rule-set.js';

/** What judges a change. */
export interface Governance {
  readonly policy: Policy;
  /** The built-in checks, the caller's and the plugins'. */
  readonly checks: readonly Check[];
  readonly policyEvent?: PolicyEvent;
  /** The change leaves a policy that cannot be used. Nothing softens this, since every later verdict would fail. */
  readonly breakage?: Violation;
}

interface Sources {
  /** The caller's policy, which takes the place of the project's. */
  readonly given: Policy | undefined;
  readonly checks: readonly Check[];
  /** Those that the base's policy names. */
  readonly plugins: readonly Plugin[];
  readonly isApproved: (file: FileChange) => boolean;
  readonly isCommit: boolean | undefined;
}

function orPolicyError<Result>(action: () => Result): Result | PolicyError {
  try {
    return action();
  } catch (error) {
    if (error instanceof PolicyError) return error;
    throw error;
  }
}

/** The policy that a tree holds, or the defaults if it is broken. A verdict raises that error. */
export function lenientPolicyIn(tree: Tree): Policy {
  const policy = orPolicyError(() => policyIn(tree));
  return policy instanceof PolicyError ? {} : policy;
}

export function pluginsNamedBy(given: Policy | undefined, base: Tree): string[] {
  return [...new Set((given ?? lenientPolicyIn(base)).plugins)];
}

/** Only a plugin that the base names runs, whichever policy governs. */
function pluginsOf({ plugins: names = [] }: Policy, { plugins }: Sources): Plugin[] {
  return [...new Set(names)].map((name) => plugins.find((plugin) => plugin.name === name) ?? newPlugin(name));
}

function checksUnder(policy: Policy, sources: Sources): Check[] {
  return [...sources.checks, ...pluginsOf(policy, sources).flatMap(({ checks }) => checks)];
}

function usable(policy: Policy, sources: Sources): Policy {
  // The rules of a plugin that did not run are not known.
  if (pluginsOf(policy, sources).every(({ isLoaded }) => isLoaded))
    assertKnownRules(policy, checksUnder(policy, sources));
  return policy;
}

/** The base's policy governs a change, unless the change repairs it or a person has approved the new one. */
export function governanceOf(change: Change, sources: Sources): Governance {
  const chosen = chosenPolicy(change, sources);
  // Only a tool that the base names runs, whichever policy governs.
  const { run } = sources.given ?? lenientPolicyIn(change.before);
  const policy = chosen.policy.run === run ? chosen.policy : { ...chosen.policy, run };
  return { ...chosen, policy, checks: checksUnder(policy, sources) };
}

function chosenPolicy(change: Change, sources: Sources): Omit<Governance, 'checks'> {
  const { given, isApproved, isCommit } = sources;
  const policyPaths = new Set(
    POLICY_PATHS.flatMap((path) => [path, change.before.realPath(path), change.after.realPath(path)]),
  );
  const edited = change.files.filter(({ path, before, after }) => policyPaths.has(path) && before !== after);
  const old = given ? usable(given, sources) : orPolicyError(() => usable(policyIn(change.before), sources));
  const [first] = edited;
  if (!first) {
    if (old instanceof PolicyError) throw old;
    return { policy: old };
  }

  const proposed = orPolicyError(() => usable(policyIn(change.after), sources));
  if (proposed instanceof PolicyError) {
    const finding = { path: first.path, message: MESSAGES.breaksPolicy({ cause: proposed.message }) };
    const breakage = toViolation({ name: 'invalid-policy', gate: 'SYNTAX_INVALID' }, finding);
    return { policy: old instanceof PolicyError ? {} : old, breakage };
  }
  if (old instanceof PolicyError) return { policy: proposed, policyEvent: 'repair' };
  return {
    policy: !given && edited.every(isApproved) ? proposed : old,
    policyEvent: isCommit && !hasPolicy(change.before) ? 'adoption' : undefined,
  };
}
