import { checkTrees } from 'prewrite';
import { describe, expect, test } from 'vitest';
import { casesIn, summarise } from '../support/cases.js';
import { ours } from './support.js';

const windows = (files: Record<string, string>) =>
  Object.fromEntries(
    Object.entries(files).map(([path, text]) => [path, `\uFEFF${text.replaceAll('\n', '\r\n')}`]),
  );

describe.each(['fixtures/patterns', 'fixtures/weakening'])('%s', (folder) => {
  test.each(casesIn(folder).map((found) => [found.title, found] as const))(
    '%s',
    (_title, { before, after, policy, blocks }) => {
      const verdict = ours(checkTrees({ before, after, policy }));
      expect(summarise(verdict)).toBe(blocks.verdict);

      const saved = ours(checkTrees({ before: windows(before), after: windows(after), policy }));
      expect(saved).toEqual(verdict);

      // Whatever the case introduced is old once it is there.
      const shifted = Object.fromEntries(Object.entries(after).map(([path, text]) => [path, `\n${text}`]));
      expect(summarise(ours(checkTrees({ before: after, after: shifted, policy })))).toBe('accepted\n');
    },
  );
});
