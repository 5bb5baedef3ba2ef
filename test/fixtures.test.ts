import { checkTrees, type Verdict, type Violation } from 'prewrite';
import { describe, expect, test } from 'vitest';
import { isSourcePath } from '../src/files/paths.js';
import { BUILT_IN_CHECKS, INVARIANT_CHECKS, PROCESS_CHECKS } from '../src/rules/index.js';
import { groupBy } from '../src/support/collections.js';
import { lacks } from './setup/programs.js';
import { type Case, casesIn, summarise } from './support/cases.js';
import { consumerErrors } from './support/consumer.js';
import { asksForDisk, verdictOn } from './support/verdicts.js';

type Files = Case['before'];

const IN_MEMORY = new Set(
  BUILT_IN_CHECKS.flatMap(({ rules }) => rules).flatMap(({ name, onDiskOnly }) => (onDiskOnly ? [] : name)),
);
const DISK_RULES = [...BUILT_IN_CHECKS, ...INVARIANT_CHECKS, ...PROCESS_CHECKS]
  .flatMap(({ rules }) => rules.map(({ name }) => name))
  .filter((name) => !IN_MEMORY.has(name));
const DISK_FINDING = new RegExp(`^\\w+ (${DISK_RULES.join('|')}) `, 'm');

const mapTexts = (files: Files, map: (text: string, path: string) => string) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, map(text, path)]));
const onWindows = (files: Files) => mapTexts(files, (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`);
const usesCue = ({ before, after }: Case) =>
  Object.keys({ ...before, ...after }).some((path) => path.endsWith('.cue'));
const findingsOf = ({ violations, warnings }: Verdict) => [...violations, ...warnings];

/** What the other blocks of a case say about its verdict. */
function expectDetails(verdict: Verdict, { before, after, blocks }: Case) {
  if (blocks.complexity)
    expect(verdict.diff.functions[0]).toMatchObject({ name: 'f', after: Number(blocks.complexity) });
  if (blocks.witness)
    expect(findingsOf(verdict)).toMatchObject([
      { witness: blocks.witness, witnessError: blocks.error?.trim() },
    ]);
  if (blocks.consumer) {
    expect(consumerErrors(before, blocks.consumer), 'the consumer before').toEqual([[]]);
    const breaks = consumerErrors(after, blocks.consumer).flat().length > 0;
    expect(breaks, 'the consumer breaks').toBe(verdict.diff.bump === 'major');
  }
}

function expectSkipped({ skipped }: Verdict, { source, blocks }: Case) {
  if (source.startsWith('docs/')) return;
  const lines = skipped
    .filter(({ rule }) => rule === 'type-check')
    .map(({ path, reason }) => `${path}: ${reason}\n`);
  expect(lines.join(''), 'skipped').toBe(blocks.skipped ?? '');
}

/** These object to any edit of some files. */
const objectsToAnyEdit = ({ gate, rule }: Violation) =>
  gate === 'PROTECTED_PATH' || /^(unchecked|decision-(not-consulted|statement|unreadable))$/.test(rule);

/** Whatever a case introduces is old once it is there, though every line of code moves. */
function expectSilence(tree: Files, { source, policy }: Case, more: Files = { 'notes.txt': 'a\n' }) {
  // A governed data file is judged whole, so only the families that compare settings have those moved too.
  const movesAll = /^fixtures\/(patterns|weakening|signatures)\//.test(source);
  const moved = mapTexts(tree, (text, path) => (movesAll || isSourcePath(path) ? `\n${text}` : text));
  const verdict = checkTrees({ before: tree, after: { ...moved, ...more }, policy });
  const findings = findingsOf(verdict).filter((found) => !objectsToAnyEdit(found));
  const functions = verdict.diff.functions.filter(({ path }) => !(path in more));
  expect([...findings, ...verdict.diff.exports, ...functions], 'against itself').toEqual([]);
}

function expectCommentIsSilent({ after, policy }: Case) {
  const noted = onWindows(mapTexts(after, (text) => `// Note\n${text}`));
  const verdict = checkTrees({ before: after, after: noted, policy });
  expect([...findingsOf(verdict), ...verdict.diff.functions], 'with a comment').toEqual([]);
}

/** A new tsconfig can reach anything, so the comparison skips only what is spelled alike. */
const IN_FULL = { 'tsconfig.json': '{}' };

/** The same types in other words. */
const respelled = (tree: Files) =>
  mapTexts(tree, (text, path) =>
    path.endsWith('.ts')
      ? `\n${text.replace(/(?<=: |=> |<)(string|number|boolean|void)(?=[;,)>]| [{}])/g, '($1)')}`
      : text,
  );

function expectSameInFull(verdict: Verdict, example: Case) {
  const { before, after, policy } = example;
  const inFull = checkTrees({ before, after: { ...after, ...IN_FULL }, policy });
  expect([findingsOf(inFull), inFull.diff.exports], 'in full').toEqual([
    findingsOf(verdict),
    verdict.diff.exports,
  ]);
  const isBreaking = findingsOf(verdict).some(({ gate }) => gate === 'SIGNATURE_CHANGED');
  expect(verdict.diff.bump === 'major', 'a major bump').toBe(isBreaking);
  for (const tree of [before, after]) expectSilence(tree, example, { ...respelled(tree), ...IN_FULL });
}

async function run(example: Case, onDisk: boolean) {
  const verdict = await verdictOn(example, onDisk);
  expect(summarise(verdict)).toBe(example.blocks.verdict);
  expectDetails(verdict, example);
  if (onDisk) expectSkipped(verdict, example);
}

async function runVariants(example: Case) {
  const { source, before, after, policy } = example;
  const verdict = await verdictOn(example, false);
  const saved = checkTrees({ before: onWindows(before), after: onWindows(after), policy });
  expect(saved, 'with CRLF and byte-order marks').toEqual(verdict);
  if (source.startsWith('fixtures/signatures/')) expectSameInFull(verdict, example);
  else expectSilence(after, example);
  if (source.startsWith('fixtures/complexity/')) expectCommentIsSilent(example);
}

describe.each(['fixtures', 'docs'])('%s', (folder) => {
  const lacksCue = lacks('cue');
  for (const cases of groupBy(casesIn(folder), ({ source }) => source).values()) {
    // Judged in memory, the accepted cases of such a file could not fail.
    const needsDisk = cases.some(({ blocks }) => DISK_FINDING.test(blocks.verdict!));
    for (const example of cases) {
      const onDisk = needsDisk || usesCue(example) || asksForDisk(example);
      test.skipIf(lacksCue && usesCue(example))(example.title, () => run(example, onDisk));
      if (!onDisk) test(`${example.title}, in other forms`, { tags: 'long' }, () => runVariants(example));
    }
  }
});
