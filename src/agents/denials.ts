import type { Denial } from './errors.js';
import { exactMatcher, type ToolMatcher } from './host-tools.js';
import type { NameList, Registry } from './registry.js';

export function listed({ names }: NameList): string {
  return [...names.keys()].join(', ') || 'none';
}

function unknownAgent(agent: string, path: string): Denial {
  return { reason: 'unknown-agent', message: `Agent '${agent}' is not in ${path}.` };
}

export function toolDenial(
  registry: Registry,
  agent: string,
  tool: string,
  matcher: ToolMatcher = exactMatcher(tool),
): Denial | undefined {
  const { path, rows, blocked } = registry.tools();
  if (matcher.isBlockedBy(blocked)) {
    return {
      reason: 'blocked-tool',
      message: `Agent '${agent}' may not use '${tool}', which is blocked for every agent.`,
    };
  }
  const grants = rows.get(agent);
  if (!grants) return unknownAgent(agent, path);
  if (matcher.isGrantedBy(grants.names)) return undefined;
  return {
    reason: 'tool-not-granted',
    message: `Agent '${agent}' may not use '${tool}'. Its grants in ${path}: ${listed(grants)}.`,
  };
}

export function callDenial(registry: Registry, caller: string, callee: string): Denial | undefined {
  const { path, rows } = registry.calls();
  const callees = rows.get(caller);
  if (!callees) return unknownAgent(caller, path);
  if (!callees.names.has(callee)) {
    return {
      reason: 'call-not-allowed',
      message: `Agent '${caller}' may not call '${callee}'. Its callees in ${path}: ${listed(callees)}.`,
    };
  }
  return rows.has(callee) || registry.tools().rows.has(callee) ? undefined : unknownAgent(callee, path);
}

export function evidenceDenial(registry: Registry, channel: string, evidence: unknown): Denial | undefined {
  const { path, rows } = registry.channels();
  const required = rows.get(channel)?.names;
  if (!required?.size) {
    return {
      reason: 'unknown-channel',
      message: `'${channel}' is not a channel with evidence fields in ${path}.`,
    };
  }
  const given = (typeof evidence === 'object' ? (evidence ?? {}) : {}) as Record<string, unknown>;
  const missing = [...required.keys()].filter((field) => !isEvidence(given[field]));
  if (missing.length === 0) return undefined;
  return {
    reason: 'missing-evidence',
    message: `Channel '${channel}' lacks evidence: ${missing.join(', ')}.`,
    missing,
  };
}

function isEvidence(value: unknown): boolean {
  if (typeof value === 'string') return value.trim() !== '';
  if (value instanceof Date) return !Number.isNaN(value.getTime());
  if (value instanceof URL) return true;
  if (value instanceof Map || value instanceof Set) return value.size > 0;
  if (typeof value === 'object') return value !== null && Object.keys(value).length > 0;
  return typeof value !== 'function' && Boolean(value);
}
