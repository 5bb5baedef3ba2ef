import { checkTrees } from 'prewrite';
import { describe, expect, it } from 'vitest';
import { casesIn, summarise } from '../support/cases.js';
import { consumerErrors } from '../support/consumer.js';

const mapTexts = (tree: Record<string, string>, map: (text: string) => string) =>
  Object.fromEntries(Object.entries(tree).map(([path, text]) => [path, map(text)]));

describe.each(casesIn('fixtures/signatures'))('$title', ({ title, before, after, policy, blocks }) => {
  const isBreaking = blocks.verdict !== 'accepted\n';

  it('gets its verdict, however the files are saved', () => {
    const verdict = checkTrees({ before, after, policy });
    expect(summarise(verdict)).toBe(blocks.verdict);
    expect(verdict.diff.bump === 'major').toBe(isBreaking);

    const onWindows = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
    expect(
      checkTrees({ before: mapTexts(before, onWindows), after: mapTexts(after, onWindows), policy }),
    ).toEqual(verdict);
  });

  it('gets the same verdict when no declaration is skipped', () => {
    const { violations, warnings, diff } = checkTrees({ before, after, policy });
    const inFull = checkTrees({ before, after: { ...after, 'tsconfig.json': '{}' }, policy });
    expect([inFull.violations, inFull.warnings, inFull.diff.exports]).toEqual([
      violations,
      warnings,
      diff.exports,
    ]);
  });

  // A known fault: a type that is too complex to compare warns even against itself.
  const silence = title.includes('A member that is too com') ? it.fails : it;

  silence('is silent when each side is compared with itself in full', () => {
    for (const tree of [before, after]) {
      // A new tsconfig can reach anything, so no declaration is skipped.
      const touched = { ...mapTexts(tree, (text) => `\n${text}`), 'tsconfig.json': '{}' };
      const { violations, warnings, diff } = checkTrees({ before: tree, after: touched, policy });
      expect([...violations, ...warnings, ...diff.exports]).toEqual([]);
    }
  });

  if (blocks.consumer) {
    it('is what the compiler makes of its consumer', () => {
      expect(consumerErrors(before, blocks.consumer ?? '')).toEqual([[]]);
      expect(consumerErrors(after, blocks.consumer ?? '').flat().length > 0).toBe(isBreaking);
    });
  }
});
