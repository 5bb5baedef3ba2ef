import { z } from 'zod';
import { checkedPath } from '../files/checked-path.js';
import { realRoot } from '../files/locate.js';
import { memoryTree } from '../files/overlay.js';
import type { Tree } from '../files/tree.js';
import { parsePolicy } from '../policy/load.js';
import type { Policy } from '../policy/schema.js';
import type { Check, Rule } from '../rules/rule.js';
import { ArgumentError } from '../support/errors.js';
import { validate } from '../support/validate.js';
import type { Verdict } from '../verdict/verdict.js';
import { Evaluator } from './evaluator.js';
import { PluginLoader } from './plugins.js';
import type { CheckRequest } from './request.js';
import { checksWith } from './rule-set.js';

export interface Settings {
  /** Left out, it is read from the before side. */
  readonly policy?: Policy;
  /** The caller's own rules, run after the built-in ones. */
  readonly rules?: readonly (Rule | Check)[];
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

export interface PairOverrides {
  readonly entryPoints?: readonly string[];
  readonly explain?: boolean;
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
  return evaluatorFor(input).evaluateNow(pairRequest(input)).verdict;
}

/** Judges two versions of a project. */
export function checkTrees(input: TreesInput): Verdict {
  validate(treesInput, input, (mistakes) => new ArgumentError(`checkTrees: ${mistakes}.`));
  return evaluatorFor(input).evaluateNow(treesRequest(input)).verdict;
}

/** `checkTrees` for the texts of two folders. `root` is the old one, whose plugins are run. */
export async function checkFolders(
  input: TreesInput,
  root: string,
  { entryPoints, explain }: PairOverrides,
): Promise<Verdict> {
  const plugins = new PluginLoader(realRoot(root), checksWith(input.rules));
  const amendPolicy = (policy: Policy): Policy =>
    entryPoints ? parsePolicy({ ...policy, api: { ...policy.api, entryPoints } }) : policy;
  try {
    return (await evaluatorFor(input, plugins).evaluate({ ...treesRequest(input), amendPolicy, explain }))
      .verdict;
  } finally {
    plugins.close();
  }
}

function evaluatorFor({ policy, rules }: Settings, plugins?: PluginLoader): Evaluator {
  return new Evaluator({
    policy: policy === undefined ? undefined : parsePolicy(policy),
    checks: checksWith(rules),
    plugins,
  });
}

function pairRequest({ path: written, before, after }: PairInput): CheckRequest {
  const path = checkedPath(written);
  return {
    base: treeOf([[path, before]]),
    proposed: treeOf([[path, after]]),
    isCommit: true,
    amendPolicy: (policy) => ({ ...policy, api: { entryPoints: [path], ...policy.api } }),
  };
}

function treesRequest({ before, after }: TreesInput): CheckRequest {
  return { base: treeOf(Object.entries(before)), proposed: treeOf(Object.entries(after)), isCommit: true };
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
