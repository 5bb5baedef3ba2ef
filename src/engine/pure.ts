import { z } from 'zod';
import { forgetOldProposals } from '../syntax/parse.js';
import { governingPolicy, parsePolicy } from '../policy/load.js';
import type { Policy } from '../policy/schema.js';
import { PROCESS_RULES } from '../rules/index.js';
import { whitespace } from '../rules/protection/lines.js';
import type { Rule } from '../rules/rule.js';
import { ArgumentError } from '../support/errors.js';
import { validate } from '../support/validate.js';
import { type Change, changeBetween } from '../files/change.js';
import { checkedPath } from '../files/checked-path.js';
import { memoryTree } from '../files/overlay.js';
import type { Tree } from '../files/tree.js';
import { makeVerdict, type Verdict } from '../verdict/verdict.js';
import { Hearing } from './hearing.js';
import { assertKnownRules, ruleSet } from './rule-set.js';
import { weigh } from './weigh.js';

export interface Settings {
  /** Left out, it is read from the before side. */
  readonly policy?: Policy;
  /** The caller's own rules, run after the built-in ones. */
  readonly rules?: readonly Rule[];
}

export interface PairInput extends Settings {
  readonly path: string;
  /** Null for no such file. */
  readonly before: string | null;
  readonly after: string | null;
}

export interface TreesInput extends Settings {
  /** Texts by path. */
  readonly before: Readonly<Record<string, string>>;
  readonly after: Readonly<Record<string, string>>;
}

const settings = { policy: z.unknown().optional(), rules: z.unknown().optional() };
const texts = z.record(z.string(), z.string());
const pairInput = z.strictObject({
  path: z.string(),
  before: z.string().nullable(),
  after: z.string().nullable(),
  ...settings,
});
const treesInput = z.strictObject({ before: texts, after: texts, ...settings });

/** Judges two versions of one file, which is the entry point unless the policy names others. */
export function checkPair(input: PairInput): Verdict {
  validate(pairInput, input, (mistakes) => new ArgumentError(`checkPair: ${mistakes}.`));
  const path = checkedPath(input.path);
  const change = changeBetween(treeOf([[path, input.before]]), treeOf([[path, input.after]]), [path]);
  const policy = policyOf(change, input);
  return judge(change, { ...policy, api: { entryPoints: [path], ...policy.api } }, input);
}

/** Judges two versions of a project. */
export function checkTrees(input: TreesInput): Verdict {
  validate(treesInput, input, (mistakes) => new ArgumentError(`checkTrees: ${mistakes}.`));
  const change = changeBetween(treeOf(Object.entries(input.before)), treeOf(Object.entries(input.after)));
  return judge(change, policyOf(change, input), input);
}

function judge(change: Change, policy: Policy, { rules: own }: Settings): Verdict {
  const rules = ruleSet(own);
  assertKnownRules(policy, rules);
  forgetOldProposals();
  const hearing = new Hearing(change, policy);
  // Like `git diff --check`, it is about files that are going to be committed.
  hearing.run(rules.filter((rule) => rule !== whitespace));
  hearing.passOver(PROCESS_RULES);
  const diff = hearing.diff();
  return makeVerdict({ ...weigh(hearing.charges), skipped: hearing.skipped, diff });
}

function policyOf(change: Change, { policy }: Settings): Policy {
  return policy === undefined ? governingPolicy(change) : parsePolicy(policy);
}

function treeOf(files: readonly (readonly [string, string | null])[]): Tree {
  const byPath = new Map<string, string | null>();
  for (const [written, text] of files) {
    const path = checkedPath(written);
    if (byPath.has(path)) throw new ArgumentError(`The tree names '${path}' twice.`);
    byPath.set(path, text);
  }
  return memoryTree(byPath);
}
