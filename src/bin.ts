#!/usr/bin/env node
import { isHostName } from './hosts/hooks/adapters/index.js';

const [command, host, ...rest] = process.argv.slice(2);

// A hook runs around every tool call, so it goes past the command-line parser and all that it loads.
if (command === 'hook' && isHostName(host) && rest.length === 0) {
  await (await import('./hosts/hooks/hook.js')).runHook(host);
} else {
  await (await import('./hosts/cli/main.js')).main(process.argv);
}
