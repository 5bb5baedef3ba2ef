import type { HostName } from '../event.js';
import type { Adapter, Payload } from './adapter.js';

const LOADERS: Readonly<Record<HostName, () => Promise<{ adapter: Adapter }>>> = {
  claude: () => import('./claude.js'),
  codex: () => import('./codex.js'),
  gemini: () => import('./gemini.js'),
  cursor: () => import('./cursor.js'),
  copilot: () => import('./copilot.js'),
  opencode: () => import('./opencode.js'),
};

export const HOST_NAMES = Object.keys(LOADERS) as readonly HostName[];

export function isHostName(name: string | undefined): name is HostName {
  return HOST_NAMES.some((known) => known === name);
}

export async function adapterFor(host: HostName): Promise<Adapter> {
  return (await LOADERS[host]()).adapter;
}

/** The host that sent a payload. Cursor and Copilot also run the hooks in Claude Code's settings. */
export function senderOf(payload: Payload, installedFor: HostName): HostName {
  if (installedFor !== 'claude') return installedFor;
  if ('cursor_version' in payload || 'conversation_id' in payload) return 'cursor';
  return 'timestamp' in payload ? 'copilot' : 'claude';
}
