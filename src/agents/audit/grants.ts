import type { Word } from '../../data/located-yaml.js';
import type { Definition } from '../definitions.js';
import { listed } from '../denials.js';
import { MANDATORY_CHANNELS, type NameList, type Table, type ToolTable } from '../registry.js';
import { declared, type Drift, drift, type Location } from './drift.js';
import { AUDIT_MESSAGES } from './messages.js';

export function unregistered({ path, name }: Definition, table: Table, field: string): Drift {
  return drift(
    'unregistered-agent',
    { path, line: name.line },
    AUDIT_MESSAGES.unregistered({ name: name.text, path: table.path, field }),
  );
}

export function blockedTool(agent: string, tool: Word & Location): Drift {
  return drift('blocked-tool', tool, AUDIT_MESSAGES.blockedTool({ agent, tool: tool.text }));
}

export function ungrantedTool(agent: string, tool: Word & Location, table: Table, grants: NameList): Drift {
  return drift(
    'tool-not-granted',
    tool,
    AUDIT_MESSAGES.ungrantedTool({ agent, tool: tool.text, path: table.path, grants: listed(grants) }),
  );
}

export function forbiddenCall(caller: string, callee: string, place: Location, table: Table): Drift {
  return drift('call-not-allowed', place, AUDIT_MESSAGES.forbiddenCall({ caller, callee, path: table.path }));
}

export function* auditTools(definition: Definition, table: ToolTable): Generator<Drift> {
  const agent = definition.name.text;
  const grants = table.rows.get(agent);
  if (!grants) yield unregistered(definition, table, 'tools');
  for (const tool of declared(definition, 'tools')) {
    if (table.blocked.has(tool.text)) yield blockedTool(agent, tool);
    else if (grants && !grants.names.has(tool.text)) yield ungrantedTool(agent, tool, table, grants);
  }
}

export function* auditCalls(
  definition: Definition,
  table: Table,
  agents: ReadonlySet<string>,
): Generator<Drift> {
  const agent = definition.name.text;
  const callees = table.rows.get(agent);
  if (!callees) yield unregistered(definition, table, 'can_call');
  for (const callee of declared(definition, 'allowed_callees')) {
    if (!agents.has(callee.text)) {
      yield drift('call-not-allowed', callee, AUDIT_MESSAGES.unknownCallee({ agent, callee: callee.text }));
    } else if (callees && !callees.names.has(callee.text))
      yield forbiddenCall(agent, callee.text, callee, table);
  }
  // A caller that is no agent is a person.
  for (const caller of declared(definition, 'allowed_callers')) {
    if (agents.has(caller.text) && !table.rows.get(caller.text)?.names.has(agent))
      yield forbiddenCall(caller.text, agent, caller, table);
  }
}

export function* auditBlockedGrants({ path, rows, blocked }: ToolTable): Generator<Drift> {
  for (const [agent, { names }] of rows) {
    for (const [tool, line] of names) {
      if (blocked.has(tool)) {
        yield drift('blocked-tool', { path, line }, AUDIT_MESSAGES.blockedGrant({ agent, tool }));
      }
    }
  }
}

/** What the registry allows an agent beyond what its definition declares under `key`. */
export function* auditSurplus(
  definition: Definition,
  table: Table,
  key: 'tools' | 'allowed_callees',
): Generator<Drift> {
  const agent = definition.name.text;
  const wanted = new Set(declared(definition, key).map(({ text }) => text));
  for (const [name, line] of table.rows.get(agent)?.names ?? []) {
    if (!wanted.has(name)) yield undeclaredGrant(definition, name, { path: table.path, line });
  }
}

export function undeclaredGrant({ path, name }: Definition, granted: string, place: Location): Drift {
  return drift('undeclared-grant', place, AUDIT_MESSAGES.undeclaredGrant({ name: name.text, granted, path }));
}

export function* auditChannels({ path, rows }: Table): Generator<Drift> {
  for (const [channel, fields] of Object.entries(MANDATORY_CHANNELS)) {
    const row = rows.get(channel);
    const missing = fields.filter((field) => !row?.names.has(field)).join(', ');
    if (!row)
      yield drift(
        'missing-evidence',
        { path, line: 1 },
        AUDIT_MESSAGES.ungovernedChannel({ channel, missing }),
      );
    else if (missing) {
      yield drift(
        'missing-evidence',
        { path, line: row.line },
        AUDIT_MESSAGES.missingEvidence({ channel, missing }),
      );
    }
  }
  for (const [channel, { line, names }] of rows) {
    if (names.size === 0 && !Object.hasOwn(MANDATORY_CHANNELS, channel)) {
      yield drift('missing-evidence', { path, line }, AUDIT_MESSAGES.noEvidence({ channel }));
    }
  }
}
