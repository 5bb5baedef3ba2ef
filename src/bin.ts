#!/usr/bin/env node
type HookClient = typeof import('./hosts/hooks/hook.js');

/** A hook runs around every tool call, so it is one bundled file, and goes past the command-line parser. */
function loadHookClient(): HookClient {
  const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);
  return require('./hook.cjs') as HookClient;
}

const [command, host, ...rest] = process.argv.slice(2);
const client = command === 'hook' && rest.length === 0 ? loadHookClient() : undefined;

if (client?.isHostName(host)) await client.runHook(host);
else await (await import('./hosts/cli/main.js')).main(process.argv);
