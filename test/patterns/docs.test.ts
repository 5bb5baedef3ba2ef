import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkTrees } from 'prewrite';
import { expect, test } from 'vitest';
import { patternsFamily } from '../../src/rules/patterns/index.js';
import { checksOfFamilies } from '../../src/rules/rule.js';
import { weakeningFamily } from '../../src/rules/weakening/index.js';
import { readCases, summarise } from '../support/cases.js';
import { REPOSITORY } from '../support/project.js';
import { ours } from './support.js';

const RULES = checksOfFamilies([patternsFamily, weakeningFamily]).flatMap(({ rules }) => rules);

test.each(RULES)('$name has a page whose examples hold', ({ name, severity = 'reject' }) => {
  const cases = readCases(`docs/rules/${name}.md`);
  expect(cases.map(({ title, blocks }) => [title, blocks.verdict?.split(/\s/, 2).join(' ').trim()])).toEqual([
    ['Wrong', `${severity === 'off' ? 'warn' : severity} ${name}`],
    ['Right', 'accepted'],
  ]);
  for (const { before, after, policy, blocks } of cases) {
    expect(summarise(ours(checkTrees({ before, after, policy })))).toBe(blocks.verdict);
    const off = { ...policy, severity: { [name]: 'off' as const } };
    expect(summarise(ours(checkTrees({ before, after, policy: off })))).toBe('accepted\n');
  }
  expect(readFileSync(join(REPOSITORY, 'docs/patterns.md'), 'utf8')).toContain(`(rules/${name}.md)`);
});
