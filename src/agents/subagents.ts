import type { Tree } from '../files/tree.js';
import { perObject } from '../support/memo.js';
import { DEFINITIONS_FOLDER } from './definitions.js';
import { callDenial, toolDenial } from './denials.js';
import { type Denial, RegistryError } from './errors.js';
import { matcherFor, type ToolAliases, type ToolUse } from './host-tools.js';
import { readRegistry, type Registry, REGISTRY_FOLDER } from './registry.js';

/** Undefined where the project has no agent contracts. */
export const registryIn: (tree: Tree) => Registry | undefined = perObject((tree: Tree) =>
  tree.isDirectory(REGISTRY_FOLDER) || tree.isDirectory(DEFINITIONS_FOLDER)
    ? readRegistry((path) => tree.read(path))
    : undefined,
);

/** Whether there is a registry that can be read, and does not name the agent. */
export function isUnregistered(tree: Tree, agent: string): boolean {
  try {
    return registryIn(tree)?.tools().rows.has(agent) === false;
  } catch (error) {
    if (error instanceof RegistryError) return false;
    throw error;
  }
}

/** What to tell an agent that may not use a host's tool. Undefined if it may, or if there is no registry. */
export function whyToolIsDenied(
  tree: Tree,
  agent: string,
  use: ToolUse,
  aliases?: ToolAliases,
): string | undefined {
  return explain(tree, (registry) => toolDenial(registry, agent, use.tool, matcherFor(use, aliases)));
}

/** What to tell an agent that may not start another. Undefined if it may, or if there is no registry. */
export function whyCallIsDenied(tree: Tree, caller: string, callee: string): string | undefined {
  return explain(tree, (registry) => callDenial(registry, caller, callee));
}

function explain(tree: Tree, decide: (registry: Registry) => Denial | undefined): string | undefined {
  const registry = registryIn(tree);
  try {
    const denial = registry && decide(registry);
    return (
      denial &&
      `POLICY_DENIED: ${denial.message} Do without it, or report back: only a person may change the registry.`
    );
  } catch (error) {
    if (!(error instanceof RegistryError)) throw error;
    return `POLICY_DENIED: The agent registry cannot be read, so nothing is allowed. ${error.message} Report this back.`;
  }
}
