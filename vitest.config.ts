import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = fileURLToPath(new URL('src', import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^prewrite$/, replacement: `${source}/index.ts` },
      { find: /^prewrite\/(\w+)$/, replacement: `${source}/$1.ts` },
    ],
  },
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/peers/**', 'test/hosts/**'],
    globalSetup: 'test/support/state.ts',
    // The files of a worker load the compiler once, and share its parsed libraries.
    isolate: false,
    unstubEnvs: true,
    tags: [{ name: 'long', description: 'Runs under `npm run test:long`, and not under `npm test`.' }],
    maxWorkers: '100%',
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
