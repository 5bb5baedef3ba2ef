import { expect, test } from 'vitest';
import { casesIn, summarise } from '../support/cases.js';
import { gateOn, mutationsBetween, typePart } from './support.js';

test.each(casesIn('fixtures/types'))('$title', async ({ before, after, policy, blocks }) => {
  const { gate } = await gateOn(before, { policy });
  const verdict = typePart(await gate.check(mutationsBetween(before, after)));
  expect(summarise(verdict)).toBe(blocks.verdict);
  expect(verdict.skipped.map(({ path, reason }) => `${path}: ${reason}\n`).join('')).toBe(
    blocks.skipped ?? '',
  );
});
