import type { Tree } from '../../files/tree.js';
import { claudeAgentsIn, DEFINITIONS_FOLDER, definitionsIn } from '../definitions.js';
import { RegistryError } from '../errors.js';
import type { ToolAliases } from '../host-tools.js';
import { readRegistry } from '../registry.js';
import type { ScopeLabels } from '../write-scope.js';
import { auditCallGraph, auditChannels, type AuditedAgents, auditToolTable } from './grants.js';
import { type Drift, drift, MESSAGES } from './messages.js';
import { auditForm, auditScopes, auditTasks, malformations } from './pages.js';

interface AuditOptions {
  /** Also report what the registry allows and no agent declares. */
  readonly strict?: boolean;
  readonly scopes?: ScopeLabels;
  readonly tools?: ToolAliases;
}

/** Every disagreement between a tree's agents and its registry. */
export function auditAgents(tree: Tree, options: AuditOptions = {}): Drift[] {
  const registry = readRegistry((path) => tree.read(path));
  const [own, claude] = [definitionsIn(tree), claudeAgentsIn(tree)];
  const byName = new Map(
    [...own, ...claude].reverse().map((definition) => [definition.name.text, definition]),
  );
  const agents = { own, claude, byName, aliases: options.tools, strict: options.strict };
  return [
    ...auditDefinitions(agents, options, tree),
    ...whenReadable(registry.tools, (table) => auditToolTable(table, agents)),
    ...whenReadable(registry.calls, (table) => auditCallGraph(table, agents)),
    ...whenReadable(registry.channels, auditChannels),
    ...auditTasks(tree),
  ];
}

function whenReadable<Content>(
  read: () => Content,
  audit: (content: Content) => Iterable<Drift>,
): Iterable<Drift> {
  try {
    return audit(read());
  } catch (error) {
    if (!(error instanceof RegistryError)) throw error;
    return [drift('registry-malformed', error, MESSAGES.malformedRegistry({ fault: error.fault }))];
  }
}

function* auditDefinitions(
  { own, claude, byName }: AuditedAgents,
  { scopes = {} }: AuditOptions,
  tree: Tree,
): Generator<Drift> {
  if (byName.size === 0) {
    yield drift('definition-malformed', { path: DEFINITIONS_FOLDER, line: 1 }, MESSAGES.noAgents());
  }
  for (const definition of own) {
    yield* auditForm(definition, byName.get(definition.name.text) ?? definition);
    yield* auditScopes(definition, scopes, tree);
  }
  for (const definition of claude) yield* malformations(definition, ['tools', 'disallowedTools']);
}
