import { splitAtCommas } from '../../data/frontmatter.js';
import type { Word } from '../../data/located-yaml.js';
import type { Definition } from '../definitions.js';
import { matcherFor, namesOf, parseToolEntry, type ToolAliases, type ToolUse } from '../host-tools.js';
import type { Table, ToolTable } from '../registry.js';
import { declared, type Drift, drift, type Location } from './drift.js';
import { blockedTool, forbiddenCall, undeclaredGrant, ungrantedTool, unregistered } from './grants.js';
import { AUDIT_MESSAGES } from './messages.js';

/** A Claude Code subagent's `tools`, less its `disallowedTools`. */
export function claudeTools(definition: Definition): (Word & Location)[] {
  const withheld = new Set(declared(definition, 'disallowedtools').map(({ text }) => text));
  return declared(definition, 'tools').filter(({ text }) => !withheld.has(text));
}

/** The agents that it names in `Agent(a, b)`. */
export function claudeCallees(definition: Definition): (Word & Location)[] {
  return claudeTools(definition).flatMap((entry) => {
    const { tool, argument = '' } = parseToolEntry(entry.text);
    const callees = namesOf(tool).includes('Agent') ? splitAtCommas({ ...entry, text: argument }) : [];
    return callees.map((callee) => ({ ...entry, ...callee }));
  });
}

/** Claude Code gives every tool to a subagent that lists none. `tools: []` gives none. */
export function inheritsEveryTool(definition: Definition): boolean {
  const field = definition.fields.get('tools');
  if (!field || (!field.fault && !field.isList && field.words.length === 0)) return !definition.fault;
  return claudeTools(definition).some(({ text }) => text === '*');
}

function useOf(entry: string): ToolUse {
  const { tool, argument } = parseToolEntry(entry);
  return { tool, command: argument?.replace(/:\*$/, ' *') };
}

export function* auditClaudeTools(
  definition: Definition,
  table: ToolTable,
  aliases: ToolAliases,
): Generator<Drift> {
  const { path, name, fields } = definition;
  const grants = table.rows.get(name.text);
  if (!grants) yield unregistered(definition, table, 'tools');
  if (inheritsEveryTool(definition)) {
    const place = { path, line: fields.get('tools')?.line ?? name.line };
    yield drift('unbounded-scope', place, AUDIT_MESSAGES.noToolList({ name: name.text }));
    return;
  }
  for (const tool of claudeTools(definition)) {
    const matcher = matcherFor(useOf(tool.text), aliases);
    if (matcher.isBlockedBy(table.blocked)) yield blockedTool(name.text, tool);
    else if (grants && !matcher.isGrantedBy(grants.names))
      yield ungrantedTool(name.text, tool, table, grants);
  }
}

export function* auditClaudeCalls(definition: Definition, table: Table): Generator<Drift> {
  const agent = definition.name.text;
  for (const callee of claudeCallees(definition)) {
    if (!table.rows.get(agent)?.names.has(callee.text))
      yield forbiddenCall(agent, callee.text, callee, table);
  }
}

/** The grants that none of its tools needs. */
export function* auditClaudeSurplus(
  definition: Definition,
  table: ToolTable,
  aliases: ToolAliases,
): Generator<Drift> {
  if (inheritsEveryTool(definition)) return;
  const matchers = claudeTools(definition).map(({ text }) => matcherFor(useOf(text), aliases));
  for (const [grant, line] of table.rows.get(definition.name.text)?.names ?? []) {
    if (!matchers.some((matcher) => matcher.isTouchedBy(grant)))
      yield undeclaredGrant(definition, grant, { path: table.path, line });
  }
}
