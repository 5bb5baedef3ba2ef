import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { PEERS } from '../support/peers.js';
import { REPOSITORY } from '../support/project.js';
import { mutationsBetween } from '../support/verdicts.js';
import { type Files, typePart, write } from '../types/support.js';
import { gateAt, projectWith, SVELTE, VUE } from './support.js';

const OPTIONS = { strict: true, skipLibCheck: true, noEmit: true, moduleResolution: 'bundler' };
const BUNDLED = { ...OPTIONS, target: 'es2022', module: 'esnext', jsx: 'preserve', types: [] };

function run(root: string, program: string, ...args: string[]) {
  const command = [join(PEERS, 'node_modules', program), ...args];
  return spawnSync(process.execPath, command, { cwd: root, encoding: 'utf8' }).stdout;
}

const placesIn = (output: string, pattern: RegExp) =>
  Array.from(output.matchAll(pattern), ([, path, line, column]) => `${path}:${line}:${column}`).sort();

const TSC_ERROR = /^(\S+)\((\d+),(\d+)\): error/gm;

/** The places of a change's type errors, with the change then written for the project's own tool. */
async function errorsOf(project: ReturnType<typeof projectWith>, edits: Files) {
  const gate = await gateAt(project.root);
  const { violations, skipped } = typePart(await gate.check(mutationsBetween({}, edits)));
  expect(skipped).toEqual([]);
  project.write(edits);
  return violations.map(({ path, line, column }) => `${path}:${line}:${column}`).sort();
}

test('a Vue application gets the errors of vue-tsc', { tags: 'long' }, async () => {
  const list = (item: string) => `<script setup lang="ts" generic="T extends { id: number }">
defineProps<{ items: T[] }>();
const emit = defineEmits<{ pick: [${item}] }>();
const query = defineModel<string>({ required: true });
</script>
<template>
  <input v-model="query" />
  <p v-for="item in items" :key="item.id" @click="emit('pick', item)"><slot :item="item" /></p>
</template>
`;
  const project = projectWith(VUE, {
    'tsconfig.json': JSON.stringify({ compilerOptions: BUNDLED, include: ['src'] }),
    'src/store.ts': `export const pets = [{ id: 1, name: 'Rex' }];\nexport const start = '';\n`,
    'src/List.vue': list('T'),
    'src/App.vue': `<script setup lang="ts">
import { ref } from 'vue';
import List from './List.vue';
import { pets, start } from './store';
const query = ref(start);
</script>
<template>
  <List v-slot="{ item }" v-model="query" :items="pets" @pick="(pet) => pet.id">{{ item.name }}</List>
</template>
`,
  });
  const ours = await errorsOf(project, {
    'src/store.ts': `export const pets = [{ id: 1, title: 'Rex' }];\nexport const start = 0;\n`,
    'src/List.vue': list('string'),
  });
  expect(ours.length).toBeGreaterThan(3);
  expect(ours).toEqual(placesIn(run(project.root, 'vue-tsc/bin/vue-tsc.js'), TSC_ERROR));
});

test('a SvelteKit application gets the errors of svelte-check', { tags: 'long' }, async () => {
  const endpoint = (read: string) => `import { json } from '@sveltejs/kit';
export function GET({ url }) {
  return json(${read});
}
`;
  const project = projectWith([...SVELTE, '@sveltejs/kit', '@sveltejs/vite-plugin-svelte', 'vite'], {
    '.gitignore': 'node_modules\n.svelte-kit\n',
    'package.json': '{ "private": true, "type": "module" }',
    'svelte.config.js': 'export default { kit: {} };\n',
    'tsconfig.json': JSON.stringify({ extends: './.svelte-kit/tsconfig.json', compilerOptions: OPTIONS }),
    'src/app.html': '<html><head>%sveltekit.head%</head><body>%sveltekit.body%</body></html>\n',
    'src/routes/time/+server.ts': endpoint('url.search'),
    'src/routes/+page.ts': `export const load = ({ url }) => ({ title: url.pathname });\n`,
    'src/routes/+page.svelte': `<script lang="ts">\n  let { data } = $props();\n</script>\n<h1>{data.title}</h1>\n`,
  });
  run(project.root, '@sveltejs/kit/svelte-kit.js', 'sync');
  const ours = await errorsOf(project, {
    'src/routes/time/+server.ts': endpoint('url.query'),
    'src/routes/+page.ts': `export const load = ({ url }) => ({ heading: url.pathname });\n`,
  });
  expect(ours).toHaveLength(2);
  const output = run(project.root, 'svelte-check/bin/svelte-check', '--output', 'machine');
  expect(ours).toEqual(placesIn(output, /ERROR "(.+?)" (\d+):(\d+)/g));
});

test('a Next.js application gets the errors of its own tsc', { tags: 'long' }, async () => {
  const page = (title: string) => `import type { Metadata } from 'next';
import { Card } from '@/ui/card';
export const metadata: Metadata = { title: ${title} };
export default function Page() {
  return <Card href="/pets" />;
}
`;
  const card = (type: string) => `import Link from 'next/link';
export const Card = ({ href }: { href: ${type} }) => <Link href={href}>More</Link>;
`;
  const project = projectWith(['next', 'react', '@types/react', 'typescript'], {
    'tsconfig.json': JSON.stringify({ compilerOptions: { ...BUNDLED, paths: { '@/*': ['./*'] } } }),
    'next-env.d.ts': '/// <reference types="next" />\n',
    'app/page.tsx': page("'Pets'"),
    'ui/card.tsx': card('string'),
  });
  const ours = await errorsOf(project, { 'app/page.tsx': page('1'), 'ui/card.tsx': card('number') });
  expect(ours).toHaveLength(3);
  expect(ours).toEqual(placesIn(run(project.root, 'typescript/bin/tsc'), TSC_ERROR));
});

test('a warm gate follows a component from step to step', async () => {
  const badge = (type: string) =>
    `<script lang="ts">\n  let { n }: { n: ${type} } = $props();\n</script>\n{n}\n`;
  const { root } = projectWith(SVELTE, {
    'tsconfig.json': JSON.stringify({ compilerOptions: BUNDLED }),
    'src/count.ts': 'export const count = 1;\n',
  });
  const gate = await gateAt(root);
  const page = `<script lang="ts">\n  import Badge from './Badge.svelte';\n</script>\n<Badge n={1} />\n`;
  const statuses = [];
  for (const [path, text] of [
    ['src/count.ts', 'export const count = 2;\n'],
    ['src/Badge.svelte', badge('number')],
    ['src/Page.svelte', page],
    ['src/Badge.svelte', badge('string')],
    ['src/Badge.svelte', badge('string | number')],
  ])
    statuses.push((await gate.apply(write(path, text))).path ?? 'written');
  expect(statuses).toEqual(['written', 'written', 'written', 'src/Page.svelte', 'written']);
});

test("neither a transform nor the project's compiler is loaded for a clean edit to a script", () => {
  const { root } = projectWith([...VUE, 'svelte'], { 'tsconfig.json': '{}', 'src/a.ts': 'export {};\n' });
  const input = `
    import { createRequire } from 'node:module';
    import { openGate } from 'prewrite';
    const gate = await openGate({ root: ${JSON.stringify(root)} });
    for (const [target, content] of [['a.ts', 'export const n = 1;'], ['a.ts', 'export const n: 1 = 2;'], ['A.svelte', '<p></p>']]) {
      const { error = 'accepted' } = await gate.check({ operation: 'write_file', target: 'src/' + target, content });
      const loaded = Object.keys(createRequire(import.meta.url).cache).join();
      console.log(error.slice(0, 30), /peers.node_modules.typescript/.test(loaded), /svelte|@vue/.test(loaded));
    }
    await gate.close();`;
  const { stdout } = spawnSync(process.execPath, ['--input-type=module'], {
    cwd: REPOSITORY,
    input,
    encoding: 'utf8',
  });
  expect(stdout).toBe(
    "accepted false false\nTS2322: Type '2' is not assign true false\naccepted true true\n",
  );
});

test.each([
  { extension: 'svelte', packages: SVELTE, shim: '', rule: 'type-check' },
  { extension: 'vue', packages: VUE, shim: "declare module '*.vue';\n", rule: 'missing-file' },
])('what a $extension file imports in vain is reported once', async ({ extension, packages, shim, rule }) => {
  const { root } = projectWith(packages, {
    'package.json': '{ "private": true }',
    'tsconfig.json': JSON.stringify({ compilerOptions: BUNDLED }),
    'src/shim.d.ts': shim,
  });
  const page = `<script lang="ts">
import Icon from './Icon.${extension}';
import { price } from './price';
import { pad } from 'pad-it';
</script>
`;
  const { violations, warnings } = await (await gateAt(root)).check(write(`src/Page.${extension}`, page));
  expect([...violations, ...warnings].map((found) => `${found.line} ${found.rule}`).sort()).toEqual([
    `2 ${rule}`,
    '3 type-check',
    '4 type-check',
  ]);
});

test("the project's compiler is held to the time limit, and the next call works", async () => {
  const project = projectWith([], { 'tsconfig.json': '{}', 'src/a.ts': 'export {};\n' });
  const real = JSON.stringify(join(PEERS, 'node_modules/typescript'));
  cpSync(join(PEERS, 'node_modules/typescript'), join(project.root, 'node_modules/typescript'), {
    recursive: true,
    filter: (path) => !path.endsWith('.js'),
  });
  project.write({
    'node_modules/typescript/lib/typescript.js': `const ts = require(${real});
      module.exports = { ...ts, createProgram(...args) {
        const program = ts.createProgram(...args);
        return { ...program, getSemanticDiagnostics(file) {
          while (file.text.includes('endless'));
          return program.getSemanticDiagnostics(file);
        } };
      } };`,
  });
  const gate = await gateAt(project.root, { types: { timeoutSeconds: 5 } });
  expect(await gate.check(write('src/a.ts', 'export const endless: 1 = 2;\n'))).toMatchObject({
    gate: 'GATE_ERROR',
    error: expect.stringContaining('no answer on src/a.ts within 5 seconds'),
  });
  expect((await gate.check(write('src/a.ts', 'export const n: 1 = 2;\n'))).gate).toBe('TYPE_CHECK_FAILED');
});

test("a Next.js route is held to the framework's contract by what `next typegen` writes", async () => {
  const route = (parameter: string) => `export const GET = async (_: ${parameter}) => Response.json({});\n`;
  const project = projectWith(['next', 'react', 'react-dom', '@types/react', '@types/node', 'typescript'], {
    '.gitignore': 'node_modules\n.next\nnext-env.d.ts\n',
    'package.json': '{ "private": true }',
    'tsconfig.json': JSON.stringify({
      compilerOptions: BUNDLED,
      include: ['**/*.ts', '.next/types/**/*.ts'],
    }),
    'app/pets/route.ts': route('Request'),
    'app/toys/route.ts': route('Request'),
  });
  vi.stubEnv('NEXT_TELEMETRY_DISABLED', '1');
  onTestFinished(() => void vi.unstubAllEnvs());
  run(project.root, 'next/dist/bin/next', 'typegen');
  const gate = await gateAt(project.root);
  expect((await gate.check(write('app/pets/route.ts', route('number')))).violations).toMatchObject([
    {
      path: '.next/types/validator.ts',
      error: expect.stringContaining('app/pets/route'),
      hint: expect.stringContaining('do not edit it'),
    },
  ]);
  const removal = await gate.check({ operation: 'delete_file', target: 'app/toys/route.ts' });
  expect([...removal.violations, ...removal.warnings]).toEqual([]);
});
