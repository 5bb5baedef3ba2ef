#!/usr/bin/env node
const { main } = await import('./hosts/cli/main.js');
await main(process.argv);
