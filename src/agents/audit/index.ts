import type { Tree } from '../../files/tree.js';
import { claudeAgentsIn, type Definition, DEFINITIONS_FOLDER, definitionsIn } from '../definitions.js';
import { RegistryError } from '../errors.js';
import type { ToolAliases } from '../host-tools.js';
import { readRegistry, type Table, type ToolTable } from '../registry.js';
import type { ScopeLabels } from '../write-scope.js';
import { auditClaudeCalls, auditClaudeSurplus, auditClaudeTools } from './claude.js';
import { auditForm, auditScopes } from './definition.js';
import { type Drift, drift, malformations } from './drift.js';
import { auditBlockedGrants, auditCalls, auditChannels, auditSurplus, auditTools } from './grants.js';
import { AUDIT_MESSAGES } from './messages.js';
import { auditTasks } from './tasks.js';

export interface AuditOptions {
  /** Also report what the registry allows and no agent declares. */
  readonly strict?: boolean;
  readonly scopes?: ScopeLabels;
  readonly tools?: ToolAliases;
}

interface Agents {
  readonly own: readonly Definition[];
  readonly claude: readonly Definition[];
  /** The first definition of each name, which is the one in `.agent-ops` if there is one. */
  readonly byName: ReadonlyMap<string, Definition>;
}

/** Every disagreement between a tree's agents and its registry. */
export function auditAgents(tree: Tree, options: AuditOptions = {}): Drift[] {
  const registry = readRegistry((path) => tree.read(path));
  const [own, claude] = [definitionsIn(tree), claudeAgentsIn(tree)];
  const byName = new Map(
    [...own, ...claude].reverse().map((definition) => [definition.name.text, definition]),
  );
  const agents = { own, claude, byName };
  return [
    ...auditDefinitions(agents, options, tree),
    ...whenReadable(registry.tools, (table) => auditToolTable(table, agents, options)),
    ...whenReadable(registry.calls, (table) => auditCallGraph(table, agents, options)),
    ...whenReadable(registry.channels, auditChannels),
    ...auditTasks(tree),
  ];
}

function whenReadable<Sheet>(read: () => Sheet, audit: (sheet: Sheet) => Iterable<Drift>): Iterable<Drift> {
  try {
    return audit(read());
  } catch (error) {
    if (!(error instanceof RegistryError)) throw error;
    return [drift('registry-malformed', error, AUDIT_MESSAGES.malformedRegistry({ fault: error.fault }))];
  }
}

function* auditDefinitions(
  { own, claude, byName }: Agents,
  { scopes = {} }: AuditOptions,
  tree: Tree,
): Generator<Drift> {
  if (byName.size === 0) {
    yield drift('definition-malformed', { path: DEFINITIONS_FOLDER, line: 1 }, AUDIT_MESSAGES.noAgents());
  }
  for (const definition of own) {
    yield* auditForm(definition, byName.get(definition.name.text) ?? definition);
    yield* auditScopes(definition, scopes, tree);
  }
  for (const definition of claude) yield* malformations(definition, ['tools', 'disallowedTools']);
}

function* auditToolTable(
  table: ToolTable,
  { own, claude, byName }: Agents,
  { strict, tools = {} }: AuditOptions,
): Generator<Drift> {
  yield* auditBlockedGrants(table);
  for (const definition of own) {
    yield* auditTools(definition, table);
    if (strict) yield* auditSurplus(definition, table, 'tools');
  }
  for (const definition of claude) {
    yield* auditClaudeTools(definition, table, tools);
    if (strict && byName.get(definition.name.text) === definition)
      yield* auditClaudeSurplus(definition, table, tools);
  }
}

function* auditCallGraph(
  table: Table,
  { own, claude, byName }: Agents,
  { strict }: AuditOptions,
): Generator<Drift> {
  const names = new Set(byName.keys());
  for (const definition of own) {
    yield* auditCalls(definition, table, names);
    if (strict) yield* auditSurplus(definition, table, 'allowed_callees');
  }
  for (const definition of claude) yield* auditClaudeCalls(definition, table);
}
