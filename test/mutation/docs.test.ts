import { expect, test } from 'vitest';
import { makeVerdict } from '../../src/verdict/verdict.js';
import { readCases, summarise } from '../support/cases.js';
import { applied, plan } from './plan.js';

test.each(readCases('docs/mutations.md'))('$title', ({ before, after, blocks }) => {
  const mutation = JSON.parse(blocks.mutation!);
  const result = plan(before, mutation);
  expect(summarise(makeVerdict(result.ok ? {} : result))).toBe(blocks.verdict);
  if (result.ok) expect(applied(before, mutation)).toEqual(after);
});
