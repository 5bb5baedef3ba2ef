import { checkTrees } from 'prewrite';
import { describe, expect, test } from 'vitest';
import { casesIn, summarise } from '../support/cases.js';

const cases = casesIn('fixtures/imports');

const asSavedOnWindows = (files: Record<string, string>) =>
  Object.fromEntries(
    Object.entries(files).map(([path, text]) => [path, `\uFEFF${text.replaceAll('\n', '\r\n')}`]),
  );

describe.each(cases)('$title', ({ before, after, policy, blocks }) => {
  test('gets its verdict', () => {
    expect(summarise(checkTrees({ before, after, policy }))).toBe(blocks.verdict);
  });

  test('gets the same with CRLF and a byte-order mark', () => {
    expect(checkTrees({ before: asSavedOnWindows(before), after: asSavedOnWindows(after), policy })).toEqual(
      checkTrees({ before, after, policy }),
    );
  });

  test('is silent once it is in place, though every source file is touched', () => {
    const touched = Object.entries(after).map(([path, text]) => [
      path,
      /\.[cm]?[jt]sx?$/.test(path) ? `\n${text}` : text,
    ]);
    expect(summarise(checkTrees({ before: after, after: Object.fromEntries(touched), policy }))).toBe(
      'accepted\n',
    );
  });
});
