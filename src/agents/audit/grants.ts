import type { Message } from '../../verdict/message.js';
import {
  claudeCallees,
  claudeTools,
  declared,
  type Declared,
  type Definition,
  inheritsEveryTool,
  type Location,
} from '../definitions.js';
import { listed } from '../denials.js';
import {
  exactMatcher,
  matcherFor,
  parseToolEntry,
  type ToolAliases,
  type ToolMatcher,
} from '../host-tools.js';
import { MANDATORY_CHANNELS, type Table, type ToolTable } from '../registry.js';
import { type Drift, drift, MESSAGES } from './messages.js';

/** The agents of a project, and how closely to hold them to the registry. */
export interface AuditedAgents {
  readonly own: readonly Definition[];
  readonly claude: readonly Definition[];
  /** The first definition of each name, which is the one in `.agent-ops` if there is one. */
  readonly byName: ReadonlyMap<string, Definition>;
  readonly aliases?: ToolAliases;
  readonly strict?: boolean;
}

/** A tool or a callee that a definition asks for. */
interface Need {
  readonly name: Declared;
  readonly matcher: ToolMatcher;
}

function exactNeeds(definition: Definition, key: string): Need[] {
  return declared(definition, key).map((name) => ({ name, matcher: exactMatcher(name.text) }));
}

function claudeNeeds(definition: Definition, aliases: ToolAliases | undefined): Need[] {
  return claudeTools(definition).map((name) => {
    const { tool, argument } = parseToolEntry(name.text);
    return { name, matcher: matcherFor({ tool, command: argument?.replace(/:\*$/, ' *') }, aliases) };
  });
}

function* auditEntry({ path, name }: Definition, table: Table, field: string): Generator<Drift> {
  if (table.rows.has(name.text)) return;
  const message = MESSAGES.unregistered({ name: name.text, path: table.path, field });
  yield drift('unregistered-agent', { path, line: name.line }, message);
}

function* auditTools(agent: string, needs: readonly Need[], table: ToolTable): Generator<Drift> {
  const grants = table.rows.get(agent);
  for (const { name, matcher } of needs) {
    const tool = name.text;
    if (matcher.isBlockedBy(table.blocked)) {
      yield drift('blocked-tool', name, MESSAGES.blockedTool({ agent, tool }));
    } else if (grants && !matcher.isGrantedBy(grants.names)) {
      const message = MESSAGES.ungrantedTool({ agent, tool, path: table.path, grants: listed(grants) });
      yield drift('tool-not-granted', name, message);
    }
  }
}

/** What the registry allows an agent beyond its needs. */
function* auditSurplus({ path, name }: Definition, needs: readonly Need[], table: Table): Generator<Drift> {
  for (const [granted, line] of table.rows.get(name.text)?.names ?? []) {
    if (needs.some(({ matcher }) => matcher.isTouchedBy(granted))) continue;
    const message = MESSAGES.undeclaredGrant({ name: name.text, granted, path });
    yield drift('undeclared-grant', { path: table.path, line }, message);
  }
}

function* auditBlockedGrants({ path, rows, blocked }: ToolTable): Generator<Drift> {
  for (const [agent, { names }] of rows) {
    for (const [tool, line] of names) {
      if (blocked.has(tool))
        yield drift('blocked-tool', { path, line }, MESSAGES.blockedGrant({ agent, tool }));
    }
  }
}

export function* auditToolTable(table: ToolTable, agents: AuditedAgents): Generator<Drift> {
  const { own, claude, byName, aliases, strict } = agents;
  yield* auditBlockedGrants(table);
  for (const definition of [...own, ...claude]) {
    const { path, name, fields } = definition;
    const isOwn = own.includes(definition);
    yield* auditEntry(definition, table, 'tools');
    if (!isOwn && inheritsEveryTool(definition)) {
      const place = { path, line: fields.get('tools')?.line ?? name.line };
      yield drift('unbounded-scope', place, MESSAGES.noToolList({ name: name.text }));
      continue;
    }
    const needs = isOwn ? exactNeeds(definition, 'tools') : claudeNeeds(definition, aliases);
    yield* auditTools(name.text, needs, table);
    if (strict && (isOwn || byName.get(name.text) === definition))
      yield* auditSurplus(definition, needs, table);
  }
}

function* auditCall(caller: string, callee: string, place: Location, table: Table): Generator<Drift> {
  if (table.rows.get(caller)?.names.has(callee)) return;
  yield drift('call-not-allowed', place, MESSAGES.forbiddenCall({ caller, callee, path: table.path }));
}

export function* auditCallGraph(
  table: Table,
  { own, claude, byName, strict }: AuditedAgents,
): Generator<Drift> {
  for (const definition of own) {
    const agent = definition.name.text;
    const needs = exactNeeds(definition, 'allowed_callees');
    yield* auditEntry(definition, table, 'can_call');
    for (const { name } of needs) {
      const callee = name.text;
      if (!byName.has(callee))
        yield drift('call-not-allowed', name, MESSAGES.unknownCallee({ agent, callee }));
      else if (table.rows.has(agent)) yield* auditCall(agent, callee, name, table);
    }
    // A caller that is no agent is a person.
    for (const caller of declared(definition, 'allowed_callers').filter(({ text }) => byName.has(text)))
      yield* auditCall(caller.text, agent, caller, table);
    if (strict) yield* auditSurplus(definition, needs, table);
  }
  for (const definition of claude) {
    for (const callee of claudeCallees(definition))
      yield* auditCall(definition.name.text, callee.text, callee, table);
  }
}

export function* auditChannels({ path, rows }: Table): Generator<Drift> {
  const gap = (line: number, message: Message): Drift => drift('missing-evidence', { path, line }, message);
  for (const [channel, fields] of Object.entries(MANDATORY_CHANNELS)) {
    const row = rows.get(channel);
    const missing = fields.filter((field) => !row?.names.has(field)).join(', ');
    if (!row) yield gap(1, MESSAGES.ungovernedChannel({ channel, missing }));
    else if (missing) yield gap(row.line, MESSAGES.missingEvidence({ channel, missing }));
  }
  for (const [channel, { line, names }] of rows) {
    if (names.size === 0 && !Object.hasOwn(MANDATORY_CHANNELS, channel))
      yield gap(line, MESSAGES.noEvidence({ channel }));
  }
}
