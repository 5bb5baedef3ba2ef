import { stringify } from 'yaml';
import type { Tree } from '../files/tree.js';
import {
  claudeAgentsIn,
  claudeCallees,
  claudeTools,
  declared,
  DEFINITIONS_FOLDER,
  definitionsIn,
  inheritsEveryTool,
} from './definitions.js';
import { ALWAYS_BLOCKED, MANDATORY_CHANNELS, REGISTRY_FOLDER } from './registry.js';

interface Member {
  readonly name: string;
  readonly tools: readonly string[];
  readonly callees: readonly string[];
}

interface Starter extends Member {
  readonly job: string;
  readonly caller: string;
  readonly output: string;
  readonly writes: readonly string[];
}

const STARTERS: readonly Starter[] = [
  {
    name: 'orchestrator',
    job: 'Splits a request into tasks and hands them out.',
    caller: 'maintainer',
    output: 'A plan, and a summary of what was done.',
    tools: ['repo_read'],
    callees: ['builder', 'reviewer'],
    writes: [],
  },
  {
    name: 'builder',
    job: 'Changes the code and its tests.',
    caller: 'orchestrator',
    output: 'A change that passes its tests.',
    tools: ['repo_read', 'repo_write'],
    callees: [],
    writes: ['src/**', 'test/**'],
  },
  {
    name: 'reviewer',
    job: 'Reads a change and reports its faults.',
    caller: 'orchestrator',
    output: 'Findings, each with a file and a line.',
    tools: ['repo_read'],
    callees: [],
    writes: [],
  },
];

function definitionText({ name, job, caller, output, tools, callees, writes }: Starter): string {
  return `---
agent_id: ${name}
version: v1
description: ${job}
reports_to: ${caller}
allowed_callers: [${caller}]
allowed_callees: [${callees.join(', ')}]
tools: [${tools.join(', ')}]
memory_scope: current_task
write_scope: [${writes.map((glob) => `"${glob}"`).join(', ')}]
---

# ${name}

## Role

${job}

## Inputs

One task from the ${caller}.

## Outputs

${output}

## Boundaries

It keeps to the tools, callees and files above, and reports back when it needs more.

## Evals

It declines a task that lies outside its role.
`;
}

/** The agents that the project has already, with what they declare. */
function membersOf(tree: Tree): Member[] {
  const texts = (words: readonly { text: string }[]): string[] => words.map(({ text }) => text);
  return [
    ...claudeAgentsIn(tree).map((agent) => ({
      name: agent.name.text,
      tools: inheritsEveryTool(agent) ? [] : texts(claudeTools(agent)),
      callees: texts(claudeCallees(agent)),
    })),
    ...definitionsIn(tree).map((agent) => ({
      name: agent.name.text,
      tools: texts(declared(agent, 'tools')),
      callees: texts(declared(agent, 'allowed_callees')),
    })),
  ];
}

/** The format's own reader takes only block lists, so an empty list is written as nothing. */
function registryText(comment: string, value: object): string {
  const blank = (_key: unknown, item: unknown): unknown =>
    Array.isArray(item) && item.length === 0 ? null : item;
  return `# ${comment}\n${stringify(value, blank, { nullStr: '', aliasDuplicateObjects: false })}`;
}

/** The files that a project lacks: a registry for the agents that it has or, with none, for three starters. */
export function starterFiles(tree: Tree): Map<string, string> {
  const present = membersOf(tree);
  const isRegistered = tree.isDirectory(REGISTRY_FOLDER);
  const starters = present.length === 0 && !isRegistered ? STARTERS : [];
  const members = [...present, ...starters];
  const byName = (entry: (member: Member) => object): object =>
    Object.fromEntries(members.map((member) => [member.name, entry(member)]));
  const registry = {
    'tool-acl': registryText('The tools that each agent may use. Nothing else is allowed.', {
      ...byName(({ tools }) => ({ tools: tools.filter((tool) => !ALWAYS_BLOCKED.includes(tool)) })),
      blocked_tools: ALWAYS_BLOCKED,
    }),
    'call-graph': registryText(
      'The agents that each agent may call.',
      byName(({ callees }) => ({ can_call: callees })),
    ),
    'governed-channels': registryText('The evidence that each sensitive action must bring.', {
      governed_channels: Object.fromEntries(
        Object.entries(MANDATORY_CHANNELS).map(([channel, requires]) => [channel, { requires }]),
      ),
    }),
  };
  return new Map([
    ...Object.entries(registry)
      .filter(
        ([name]) =>
          !['yaml', 'example.yaml'].some((ending) => tree.isFile(`${REGISTRY_FOLDER}/${name}.${ending}`)),
      )
      .map(([name, text]) => [`${REGISTRY_FOLDER}/${name}.yaml`, text] as const),
    ...starters.map(
      (starter) => [`${DEFINITIONS_FOLDER}/${starter.name}.md`, definitionText(starter)] as const,
    ),
  ]);
}
