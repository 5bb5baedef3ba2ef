import { chmodSync, writeFileSync } from 'node:fs';
import { buildSync } from 'esbuild';
import { z } from 'zod';
import { policySchema } from '../dist/policy/schema.js';

const schema = z.toJSONSchema(policySchema, { io: 'input', target: 'draft-7' });
writeFileSync('dist/policy.schema.json', `${JSON.stringify(schema, null, 2)}\n`);
chmodSync('dist/bin.js', 0o755);

// A hook pays for each module that it loads, and more for Node's ES module loader. So its client is one CommonJS file.
buildSync({
  entryPoints: ['dist/hosts/hooks/hook.js'],
  outfile: 'dist/hook.cjs',
  // Of the bundled modules, only those in this folder find files by their own address.
  define: { 'import.meta.url': 'ownUrl' },
  banner: {
    js: "'use strict';\nconst ownUrl = require('node:url').pathToFileURL(`${__dirname}/hosts/resident/`);",
  },
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'cjs',
});
