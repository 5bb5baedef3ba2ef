import { cpSync } from 'node:fs';
import { build } from 'esbuild';

const SHIMS = ['svelte-shims-v4.d.ts', 'svelte-native-jsx.d.ts'];

/** svelte2tsx's peers. The compiler is the one that is loaded anyway, and each call passes the project's own parser. */
const PEERS = {
  typescript: "module.exports = require('ts-morph').ts;",
  'svelte/compiler': "module.exports = { VERSION: '5' };",
};

const replacePeers = {
  name: 'replace-peers',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^(typescript|svelte\/compiler)$/ }, ({ path }) => ({ path, namespace: 'peer' }));
    onLoad({ filter: /./, namespace: 'peer' }, ({ path }) => ({ contents: PEERS[path] }));
  },
};

/** A file of its own, which only a project with Svelte components loads. */
export function bundleSvelteTools(options) {
  for (const name of SHIMS) cpSync(`node_modules/svelte2tsx/${name}`, `dist/svelte/${name}`);
  return build({
    ...options,
    stdin: {
      contents: "module.exports = { ...require('svelte2tsx'), ...require('@jridgewell/trace-mapping') };",
      resolveDir: '.',
    },
    outfile: 'dist/svelte/tools.cjs',
    format: 'cjs',
    plugins: [replacePeers],
  });
}
