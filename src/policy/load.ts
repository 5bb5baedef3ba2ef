import type * as Yaml from 'yaml';
import { messageOf, PolicyError } from '../support/errors.js';
import { lazyLibrary } from '../support/lazy.js';
import { perObject } from '../support/memo.js';
import { validate } from '../support/validate.js';
import type { Change } from '../files/change.js';
import type { Tree } from '../files/tree.js';
import { type Policy, policySchema } from './schema.js';

export const POLICY_PATHS: readonly string[] = ['prewrite.yaml', 'prewrite.yml', 'prewrite.json'];

const yaml = lazyLibrary<typeof Yaml>('yaml');

export function parsePolicy(value: unknown, source: string = 'The policy'): Policy {
  return validate(policySchema, value, (mistakes) => new PolicyError(`${source} is invalid: ${mistakes}.`));
}

/** Reads YAML or JSON. */
export function parsePolicyText(text: string, path: string): Policy {
  let value: unknown;
  try {
    // YAML counts a lone CR as a line break, and the parser does not: one comment would swallow the policy.
    value = yaml().parse(text.replace(/\r\n?/g, '\n'), { logLevel: 'error', merge: true });
  } catch (error) {
    throw new PolicyError(`${path} does not parse: ${messageOf(error)}`, { cause: error });
  }
  return parsePolicy(withoutEmptySections(value ?? {}), path);
}

/** YAML reads a section whose lines are all commented out as null. */
function withoutEmptySections(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(
    Object.entries(value).filter(([key, section]) => section !== null || !(key in policySchema.shape)),
  );
}

/** The policy that a tree holds, or the defaults. Throws a `PolicyError` if it is broken. */
export const policyIn: (tree: Tree) => Policy = perObject((tree: Tree) => {
  const [path, ...others] = POLICY_PATHS.filter((candidate) => tree.isFile(candidate));
  if (path === undefined) return {};
  if (others.length > 0) throw new PolicyError(`Both ${path} and ${others.join(' and ')} exist. Keep one.`);
  return parsePolicyText(tree.read(path) ?? '', path);
});

/** The before side's policy, since a change cannot judge itself. One that repairs a broken policy has no other. */
export function governingPolicy(change: Change): Policy {
  try {
    return policyIn(change.before);
  } catch (error) {
    if (!POLICY_PATHS.some((path) => change.files.some((file) => file.path === path))) throw error;
    return policyIn(change.after);
  }
}
