import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { openGate } from 'prewrite';
import { PEERS } from '../test/support/peers.js';
import { run, timingOf } from './measure.js';
import { materialise } from './projects.js';
import type { Results, Settings } from './results.js';
import { timeChecks } from './edit-kinds.js';

const COUNT = 100;
const WARM_UP = 5;
const PEER_RUNS = 3;

interface Framework {
  readonly name: 'vue' | 'svelte';
  readonly checker: string;
  /** A component that uses `child`, if there is one. */
  text(child: string | undefined, step: number): string;
}

const FRAMEWORKS: readonly Framework[] = [
  {
    name: 'vue',
    checker: 'vue-tsc',
    text: (child, step) => `<script setup lang="ts">
${child ? `import Child from './${child}';` : ''}
defineProps<{ count: number; tags: string[] }>();
</script>
<template>
  <b v-for="tag in tags" :key="tag" :title="tag.trim()">{{ (count + ${step}).toFixed() }}</b>
  ${child ? '<Child :count="count" :tags="tags" />' : ''}
</template>
`,
  },
  {
    name: 'svelte',
    checker: 'svelte-check',
    text: (child, step) => `<script lang="ts">
  ${child ? `import Child from './${child}';` : ''}
  let { count, tags }: { count: number; tags: string[] } = $props();
</script>
{#each tags as tag}<b title={tag.trim()}>{(count + ${step}).toFixed()}</b>{/each}
${child ? '<Child {count} {tags} />' : ''}
`,
  },
];

async function measure(framework: Framework, { rounds }: Settings, results: Results): Promise<void> {
  const { name, checker } = framework;
  const entry = (index: number, step: number): [string, string] => [
    `src/Item${index}.${name}`,
    framework.text(index > 0 ? `Item${Math.floor(index / 4)}.${name}` : undefined, step),
  ];
  const compilerOptions = {
    strict: true,
    skipLibCheck: true,
    noEmit: true,
    target: 'es2022',
    module: 'preserve',
    types: [],
  };
  const input = `${COUNT} generated ${name} files`;
  const project = materialise(input, {
    ...Object.fromEntries(Array.from({ length: COUNT }, (_, index) => entry(index, 0))),
    'tsconfig.json': JSON.stringify({ compilerOptions, include: ['src'] }),
  });
  try {
    for (const installed of [name, checker, 'typescript'])
      symlinkSync(join(PEERS, 'node_modules', installed), join(project.root, 'node_modules', installed));
    const edits = Array.from({ length: WARM_UP + rounds }, (_, round) =>
      Object.fromEntries([entry((round * 7) % COUNT, round + 1)]),
    );
    const gate = await openGate({ root: project.root });
    const samples = await timeChecks(gate, edits, 'body').finally(() => gate.close());
    const peer = Array.from({ length: PEER_RUNS }, () =>
      run([join(PEERS, 'node_modules/.bin', checker)], project.root),
    );
    if (peer.some(({ status }) => status !== 0)) throw new Error(`${checker} failed: ${peer[0]?.output}`);
    results.compare({
      what: `Warm \`gate.check\`, component edit / \`${checker}\``,
      input,
      ours: results.time(input, 'gate.check, markup', timingOf(samples.slice(WARM_UP))),
      theirs: results.time(input, checker, timingOf(peer.map(({ milliseconds }) => milliseconds))),
      target: 0.2,
    });
  } finally {
    project.remove();
  }
}

/** An edit to a component's markup, beside the framework's own checker. */
export async function componentEdits(settings: Settings, results: Results): Promise<void> {
  for (const framework of FRAMEWORKS) await measure(framework, settings, results);
}
