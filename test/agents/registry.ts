import { readCases } from '../support/cases.js';

export const ACL = '.agent-ops/registry/tool-acl.yaml';
export const CALLS = '.agent-ops/registry/call-graph.yaml';
export const CHANNELS = '.agent-ops/registry/governed-channels.yaml';
export const BUILDER = '.agent-ops/agents/builder.md';

/** `lead` reads and calls `builder`, which writes under src. */
export const REGISTRY = readCases('fixtures/agents/drift.md')[0]!.before;

export function withWriteScope(scope: string) {
  return { ...REGISTRY, [BUILDER]: REGISTRY[BUILDER]!.replace('["src/**"]', scope) };
}
