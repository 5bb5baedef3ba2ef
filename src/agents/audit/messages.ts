import type { MessageFinding } from '../../verdict/finding.js';
import { defineMessages, type Message } from '../../verdict/message.js';
import type { Location } from '../definitions.js';

type DriftName =
  | 'registry-malformed'
  | 'definition-malformed'
  | 'unregistered-agent'
  | 'blocked-tool'
  | 'tool-not-granted'
  | 'call-not-allowed'
  | 'unbounded-scope'
  | 'unmapped-scope'
  | 'missing-evidence'
  | 'undeclared-grant'
  | 'ungoverned-task';

/** A place where the agents' files and the registry disagree. */
export interface Drift extends MessageFinding {
  readonly name: DriftName;
}

export function drift(name: DriftName, { path, line }: Location, message: Message): Drift {
  return { name, path, line, message };
}

export const UNMAPPED_HINT =
  "Write globs in its place, or give the label's globs under agents.scopes in prewrite.yaml.";

export const MESSAGES = defineMessages({
  noToolList: ({ name }: { name: string }) => ({
    error: `Agent '${name}' has no list of tools, so it gets them all.`,
    hint: "List the tools that it needs under 'tools'.",
  }),
  missingFields: ({ absent }: { absent: readonly string[] }) => ({
    error: `The frontmatter lacks ${absent.join(', ')}.`,
    hint: 'Add each; a list may be [].',
  }),
  missingSections: ({ sections }: { sections: readonly string[] }) => ({
    error: `The definition has no section for ${sections.join(', ')}.`,
    hint: "Add each under a '##' heading.",
  }),
  duplicateAgent: ({ name, path }: { name: string; path: string }) => ({
    error: `Agent '${name}' is already defined in ${path}.`,
    hint: 'Give each agent its own agent_id.',
  }),
  misnamedFile: ({ name }: { name: string }) => ({
    error: `The file's name does not match agent_id '${name}'.`,
    hint: `Rename the file to ${name}.md, or change the id.`,
  }),
  unboundedMemory: ({ agent, scope }: { agent: string; scope: string }) => ({
    error: `Agent '${agent}' has the unbounded memory_scope '${scope}'.`,
    hint: 'Name the context that its job needs.',
  }),
  unboundedWriteScope: ({ agent, scope }: { agent: string; scope: string }) => ({
    error: `Agent '${agent}' has the unbounded write_scope '${scope}'.`,
    hint: 'List the files that it may change, such as ["services/billing/**"].',
  }),
  unmappedWriteScope: ({ scope, agent }: { scope: string; agent: string }) => ({
    error: `The write_scope '${scope}' of agent '${agent}' names no files, so it is not enforced.`,
    hint: UNMAPPED_HINT,
  }),
  malformedFrontmatter: ({ fault }: { fault: string }) => ({
    error: fault,
    hint: 'Repair the frontmatter.',
  }),
  unreadableField: ({ key, fault }: { key: string; fault: string | undefined }) => ({
    error: `'${key}' cannot be read: ${fault}`,
    hint: 'Write it as a list, such as [a, b].',
  }),
  unregistered: ({ name, path, field }: { name: string; path: string; field: string }) => ({
    error: `Agent '${name}' has no entry in ${path}.`,
    hint: `Add '${name}:' there, with its '${field}' list.`,
  }),
  blockedTool: ({ agent, tool }: { agent: string; tool: string }) => ({
    error: `Agent '${agent}' declares '${tool}', which is blocked for every agent.`,
    hint: 'Remove the tool.',
  }),
  ungrantedTool: ({ agent, tool, path, grants }: Record<'agent' | 'tool' | 'path' | 'grants', string>) => ({
    error: `Agent '${agent}' declares '${tool}', which it is not granted.`,
    hint: `Remove it, or grant it in ${path}. Granted now: ${grants}.`,
  }),
  forbiddenCall: ({ caller, callee, path }: { caller: string; callee: string; path: string }) => ({
    error: `The call graph does not let '${caller}' call '${callee}'.`,
    hint: `Remove it, or add '${callee}' to can_call of '${caller}' in ${path}.`,
  }),
  unknownCallee: ({ agent, callee }: { agent: string; callee: string }) => ({
    error: `Agent '${agent}' calls '${callee}', which no file defines.`,
    hint: 'Correct the name, or define that agent.',
  }),
  blockedGrant: ({ agent, tool }: { agent: string; tool: string }) => ({
    error: `Agent '${agent}' is granted '${tool}', which is blocked for every agent.`,
    hint: 'Remove the grant.',
  }),
  undeclaredGrant: ({ name, granted, path }: { name: string; granted: string; path: string }) => ({
    error: `Agent '${name}' is allowed '${granted}', which it does not declare.`,
    hint: `Remove it here, or declare it in ${path}.`,
  }),
  ungovernedChannel: ({ channel, missing }: { channel: string; missing: string }) => ({
    error: `Channel '${channel}' is not governed.`,
    hint: `Add it, with requires: ${missing}.`,
  }),
  missingEvidence: ({ channel, missing }: { channel: string; missing: string }) => ({
    error: `Channel '${channel}' does not require ${missing}.`,
    hint: "Add each to its 'requires' list.",
  }),
  noEvidence: ({ channel }: { channel: string }) => ({
    error: `Channel '${channel}' requires no evidence.`,
    hint: "List its evidence fields under 'requires'.",
  }),
  malformedRegistry: ({ fault }: { fault: string }) => ({
    error: fault,
    hint: 'Nothing is allowed until the file is repaired.',
  }),
  noAgents: () => ({
    error: 'No agent is defined.',
    hint: '`prewrite agents init` writes starters.',
  }),
  missingTaskSections: ({ missing }: { missing: readonly string[] }) => ({
    error: `The task has no section for ${missing.join(', ')}.`,
    hint: "Add each under a '##' heading.",
  }),
  ungovernedTask: ({ risk }: { risk: string }) => ({
    error: `The task mentions '${risk}' and is not in the governed lane.`,
    hint: "Write `governed` under '## Lane'.",
  }),
});
