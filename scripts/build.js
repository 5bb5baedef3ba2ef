import { execSync } from 'node:child_process';
import { chmodSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { z } from 'zod';
import { writeNotices } from './notices.js';
import { bundleSvelteTools } from './svelte-tools.js';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const LIBRARIES = ['index', 'agents', 'testing', 'tool'];
const PROGRAMS = {
  bin: 'bin',
  resident: 'hosts/resident/resident',
  'node-reporter': 'rules/old-tests/node-reporter',
  alone: 'hosts/resident/alone',
  'load-cruiser-config': 'rules/imports/cruiser/load-process',
};

/** zod is a dependency for its types. Its code is bundled, because it has some eighty modules. */
const external = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }).filter(
  (name) => name !== 'zod',
);

/** Node reads all of a CommonJS module for its export names before an `import`, and not before a `require`. */
const requireTsMorph = {
  name: 'require-ts-morph',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^ts-morph$/ }, ({ path, kind }) =>
      kind === 'require-call' ? { path, external: true } : { path, namespace: 'required' },
    );
    onLoad({ filter: /./, namespace: 'required' }, () => ({
      contents: "export const { Project, ts } = require('ts-morph');",
    }));
  },
};

const common = { bundle: true, platform: 'node', target: 'node20', external, metafile: true };

function bundleModules() {
  return build({
    ...common,
    entryPoints: [...LIBRARIES.map((name) => [name, name]), ...Object.entries(PROGRAMS)].map(
      ([out, path]) => ({ in: `build/${path}.js`, out }),
    ),
    outdir: 'dist',
    format: 'esm',
    splitting: true,
    plugins: [requireTsMorph],
    banner: {
      js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);",
    },
  });
}

/** A hook pays for each module that it loads, and more for Node's ES module loader. So its client is one CommonJS file. */
function bundleHookClient() {
  return build({
    ...common,
    entryPoints: ['build/hosts/hooks/hook.js'],
    outfile: 'dist/hook.cjs',
    format: 'cjs',
    define: { 'import.meta.url': 'ownUrl' },
    banner: { js: "'use strict';\nconst ownUrl = require('node:url').pathToFileURL(__filename).href;" },
  });
}

/** Ships the declarations that the entry points reach. */
function copyDeclarations() {
  const reached = new Set(LIBRARIES.map((name) => `${name}.d.ts`));
  for (const path of reached) {
    cpSync(join('build', path), join('dist', path));
    for (const [, stem] of readFileSync(join('build', path), 'utf8').matchAll(
      /["'](\.[^"'\n]*)\.js["'][;)]/g,
    )) {
      reached.add(join(dirname(path), `${stem}.d.ts`));
    }
  }
}

async function writePolicySchema() {
  const { policySchema } = await import('../build/policy/schema.js');
  const schema = z.toJSONSchema(policySchema, { io: 'input', target: 'draft-7' });
  writeFileSync('dist/policy.schema.json', `${JSON.stringify(schema, null, 2)}\n`);
}

for (const folder of ['build', 'dist']) rmSync(folder, { recursive: true, force: true });
execSync('tsc', { stdio: 'inherit' });
const bundles = await Promise.all([bundleModules(), bundleHookClient(), bundleSvelteTools(common)]);
writeNotices(bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs)));
copyDeclarations();
cpSync('build/hosts/setup/launch.cjs', 'dist/launch.cjs');
cpSync('build/hosts/setup/opencode-plugin.js', 'dist/opencode-plugin.js');
chmodSync('dist/bin.js', 0o755);
await writePolicySchema();
