import { checkTrees } from 'prewrite';
import { describe, expect, test } from 'vitest';
import { readCases, summarise } from '../support/cases.js';
import { mutationsBetween, typePart } from '../types/support.js';
import { gateAt, projectWith, SVELTE, VUE } from './support.js';

const casesOf = (name: string) => readCases(`fixtures/components/${name}.md`);

describe.each([
  { name: 'vue', packages: VUE },
  { name: 'svelte', packages: SVELTE },
  { name: 'compilers', packages: ['typescript@5.6.3'] },
])('$name', ({ name, packages }) => {
  test.each(casesOf(name))('$title', async ({ before, after, blocks }) => {
    const gate = await gateAt(projectWith(packages, before).root);
    const verdict = await gate.check(mutationsBetween(before, after));
    const { violations, skipped } = typePart(verdict);
    const syntax = verdict.violations.filter((found) => found.gate === 'SYNTAX_INVALID');
    expect(summarise({ ...verdict, violations: [...syntax, ...violations] })).toBe(blocks.verdict);
    expect(skipped.map(({ path, reason }) => `${path}: ${reason}\n`).join('')).toBe(blocks.skipped ?? '');
  });
});

test.each([...casesOf('rules'), ...casesOf('api')])('$title', ({ before, after, policy, blocks }) => {
  expect(summarise(checkTrees({ before, after, policy }))).toBe(blocks.verdict);
});
