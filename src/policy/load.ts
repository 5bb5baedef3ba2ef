import { yamlValue } from '../data/yaml.js';
import type { Tree } from '../files/tree.js';
import { messageOf, PolicyError } from '../support/errors.js';
import { POLICY_PATHS } from '../support/find-root.js';
import { perObject } from '../support/memo.js';
import { isRecord } from '../support/record.js';
import { validate } from '../support/validate.js';
import { type Policy, policySchema } from './schema.js';

export function parsePolicy(value: unknown, source: string = 'The policy'): Policy {
  return validate(policySchema, value, (mistakes) => new PolicyError(`${source} is invalid: ${mistakes}.`));
}

/** Reads YAML or JSON. */
export function parsePolicyText(text: string, path: string): Policy {
  let value: unknown;
  try {
    value = yamlValue(text);
  } catch (error) {
    throw new PolicyError(`${path} does not parse: ${messageOf(error)}`, { cause: error });
  }
  return parsePolicy(withoutEmptySections(value ?? {}), path);
}

/** YAML reads a section whose lines are all commented out as null. */
function withoutEmptySections(value: unknown): unknown {
  if (!isRecord(value)) return value;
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

export function hasPolicy(tree: Tree): boolean {
  return POLICY_PATHS.some((path) => tree.isFile(path));
}
