import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { tempProject } from '../support/project.js';
import { applied, type Files, plan, refusal, windows } from './plan.js';

const patching = (patch: string) => ({ operation: 'apply_patch', patch });

describe("git's diffs", () => {
  const long = Array.from({ length: 20 }, (_, n) => `line ${n}\n`).join('');

  /** A repository whose index holds `after`, over a commit of `before`. */
  function staged(before: Files, after: Files) {
    const project = tempProject(before, { git: true });
    project.write({ ...Object.fromEntries(Object.keys(before).map((path) => [path, null])), ...after });
    project.git('add', '-A');
    return project;
  }

  test.each([[[]], [['--no-prefix']], [['-U0']], [['-C']], [['--no-renames']]])(
    'of every kind, with %j',
    (options) => {
      const before = {
        'a/edited.ts': long,
        'gone.ts': 'bye\n',
        'old name.ts': `${long.toUpperCase()}x\n`,
        'sämé.ts': 'same\n',
        emptied: 'x',
      };
      const after = {
        'a/edited.ts': long.replace('line 3', '-- three').replace('line 18', '++ 18'),
        'b/copy.ts': long,
        'new name.ts': `${long.toUpperCase()}y`,
        'lib/sämé.ts': 'same\n',
        emptied: '',
        empty: '',
      };
      expect(applied(before, patching(staged(before, after).git('diff', '--cached', ...options)))).toEqual(
        after,
      );
    },
  );

  test('a rename is a move', () => {
    const patch = staged({ a: long }, { b: long }).git('diff', '--cached');
    expect(plan({ a: long }, patching(patch))).toMatchObject({ moves: new Map([['b', 'a']]) });
  });

  test('a series of commits', () => {
    const project = staged({ a: '1\n' }, { a: '2\n' });
    project.commit('First\n\n- a list\n+ of things');
    project.write({ a: '3\n' });
    project.commit('Second\n\n- another');
    expect(applied({ a: '1\n' }, patching(project.git('format-patch', '--stdout', '-2')))).toEqual({
      a: '3\n',
    });
  });

  test('give the bytes that git diffed, whatever the line endings', () => {
    const line = fc
      .tuple(fc.constantFrom('a', 'b', '', '-- c', '\\'), fc.constantFrom('\n', '\n', '\r\n'))
      .map((parts) => parts.join(''));
    const text = fc
      .tuple(
        fc.constantFrom('', '', '\uFEFF'),
        fc.array(line, { maxLength: 14, size: 'max' }),
        fc.constantFrom('', '', 'end'),
      )
      .map(([mark, lines, end]) => mark + lines.join('') + end);
    const pairs = fc.sample(fc.tuple(text, text), { seed: 1, numRuns: 1500 });
    const [before, after] = [0, 1].map((side) =>
      Object.fromEntries(pairs.map((pair, n) => [`f${n}`, pair[side]!])),
    );
    expect(applied(before!, patching(staged(before!, after!).git('diff', '--cached')))).toEqual(after);
  });

  test.each([[[]], [['--binary']]])('a binary file is refused, with %j', (options) => {
    expect(
      refusal({}, patching(staged({}, { a: '\0\x01' }).git('diff', '--cached', ...options))).error,
    ).toContain('binary file');
  });
});

describe('a written unified diff', () => {
  const header = '--- a/a.ts\n+++ b/a.ts\n';
  const patch = `${header}@@ -1,2 +1,3 @@\n one\n-two\n+2\n+2.5\n`;

  test.each([
    ['where the lines have shifted', 'zero\none\ntwo\n', patch, 'zero\none\n2\n2.5\n'],
    ['to a file saved on Windows', windows('one\ntwo\n'), patch, windows('one\n2\n2.5\n')],
    ['when it was saved on Windows', 'one\ntwo\n', windows(patch), 'one\n2\n2.5\n'],
    ['to mixed line endings', 'one\r\ntwo\nthree\n', patch, 'one\r\n2\r\n2.5\r\nthree\n'],
    ['with counts that are too low', 'one\ntwo\n', patch.replace('-1,2 +1,3', '-1 +1'), 'one\n2\n2.5\n'],
    ['with counts that are too high', 'a\nb\n', `${header}@@ -1,7 +1,9 @@\n-a\n+1\n b\n\n`, '1\nb\n'],
    ['with no numbers', 'a\nb\n\nc\nd\n', `${header}@@ ... @@\n-a\n+1\n@@\n\n-c\n+3\n`, '1\nb\n\n3\nd\n'],
    [
      'with wrong counts in each part',
      'a\nb\n',
      `${header}@@ -1,3 +1,3 @@\n-a\n+1\n b\n${header}@@\n-b\n+2\n`,
      '1\n2\n',
    ],
    ['inside a fence', 'one\ntwo\n', `\`\`\`diff\n${patch}\`\`\``, 'one\n2\n2.5\n'],
    [
      'from a backup',
      'one\ntwo\n',
      patch.replace(header, '--- a.ts.orig\t2020-01-01\n+++ a.ts\t2020-01-02\n'),
      'one\n2\n2.5\n',
    ],
  ])('applies %s', (_title, before, written, after) => {
    expect(applied({ 'a.ts': before }, patching(written))).toEqual({ 'a.ts': after });
  });

  test.each([
    [
      patch.replace('-two', '-too'),
      'Hunk 1 does not match the file. Near matches: line 2 has "two" in place of "too".',
    ],
    [patch.replace('+1,3', '+1,9'), 'may be cut off'],
    [`${patch}\n-three\n`, 'Line 9 of the diff is in no hunk'],
    [`${patch}@@\n`, 'no lines under it'],
    [`${header}@@\n+new\n`, 'fits in several places'],
    [`${header}@@\n one\nlost its space\n-two\n`, 'in no hunk'],
    [patch.replace(header, ''), 'file names'],
    [header, 'has no hunk'],
    [`${patch}@@ -1 +1 @@\n-one\n+1\n`, 'Hunk 2 overlaps'],
    ['Please fix it.', 'neither a unified diff nor a Codex patch'],
    ['--- /dev/null\n+++ b/a.ts\n@@ -0,0 +1 @@\n+new\n', 'already exists'],
    ['--- a/a.ts\n+++ /dev/null\n@@ -1 +0,0 @@\n-one\n', 'holds lines that the diff does not'],
    ['diff --git a/a.ts b/a.ts\nold mode 100644\nnew mode 100755\n', 'file mode 100755'],
    ['diff --git a/l b/l\nnew file mode 120000\n--- /dev/null\n+++ b/l\n@@ -0,0 +1 @@\n+a.ts\n', 'a link'],
  ])('refuses %j', (written, error) => {
    expect(refusal({ 'a.ts': 'one\ntwo\nthree\n' }, patching(written))).toMatchObject({
      gate: 'MUTATION_INVALID',
      error: expect.stringContaining(error),
    });
  });

  test('with wrong counts is not applied to the nearest of several places', () => {
    const written = `${header}@@ -1,5 +1,5 @@\n-x\n+1\n y\n`;
    expect(refusal({ 'a.ts': 'x\ny\nx\ny\n' }, patching(written)).error).toContain('several places');
  });

  test('cannot leave the root', () => {
    expect(refusal({}, patching('--- /dev/null\n+++ b/../a\n@@ -0,0 +1 @@\n+new\n')).gate).toBe(
      'PROTECTED_PATH',
    );
  });
});

describe('a Codex patch', () => {
  const codex = (body: string) => `*** Begin Patch\n${body}\n*** End Patch\n`;
  const update = (chunks: string) => patching(codex(`*** Update File: a\n${chunks}`));

  test('adds, deletes, updates and moves, over what is there', () => {
    const patch = codex(
      ' *** Add File: n \n+1\n+\n*** Delete File: d\n*** Update File: a\n*** Move to: b\n@@\n-x\n+y',
    );
    const files = { n: 'old', d: '', a: 'x\n', b: 'old' };
    expect(applied(files, patching(`<<'EOF'\n${patch}EOF\n`))).toEqual({ n: '1\n\n', b: 'y\n' });
    expect(plan(files, patching(patch))).toMatchObject({ moves: new Map([['b', 'a']]) });
  });

  test.each([
    ['the first match wins', 'x\nx\n', '-x\n+y', 'y\nx\n'],
    ['an anchor moves the cursor', 'x\nf\nx\n', '@@ f\n-x\n+y', 'x\nf\ny\n'],
    ['so does a chunk', 'x\nx\n', '@@\n-x\n+1\n@@\n-x\n+2', '1\n2\n'],
    ['an exact match beats an earlier loose one', ' x\nx \nx\n', '-x\n+y', ' x\nx \ny\n'],
    ['a right-trimmed match beats a trimmed one', ' x\nx \n', '-x\n+y', ' x\ny\n'],
    ['context keeps its bytes', '  “a”–b\r\nx\n', ' "a"-b\n-x\n+y', '  “a”–b\r\ny\r\n'],
    ['End of File tries the tail', 'x\nx\n', '-x\n+y\n*** End of File', 'x\ny\n'],
    ['added lines alone go last, even after an anchor', 'f\nx', '@@ f\n+y', 'f\nx\ny\n'],
    ['an empty line is empty context', 'x\nx\n\nz\n', '-x\n+y\n\n z', 'x\ny\n\nz\n'],
    ['a last empty line may be the final newline', 'x\n', '-x\n+y\n', 'y\n'],
    ['also when it is removed', 'x\n', '-x\n-\n+y', 'y\n'],
    ['the result ends with a newline', 'x\nz', '-x\n+y', 'y\nz\n'],
    [
      'an indented header is context',
      '*** Delete File: a\nx\n',
      ' *** Delete File: a\n-x\n+y',
      '*** Delete File: a\ny\n',
    ],
    ['a byte-order mark stays', windows('x\nz\n'), '-x\n+y', windows('y\nz\n')],
  ])('%s', (_title, before, chunks, after) => {
    expect(applied({ a: before }, update(chunks))).toEqual({ a: after });
  });

  test.each([
    [
      update(' first\n-secnd'),
      'Chunk 1 does not match the file. Near matches: line 2 has "second" in place of "secnd".',
    ],
    [update('@@\n-second\n@@\n-first'), 'Chunk 2 matches at line 1'],
    [update('-first\n*** End of File'), 'Chunk 1 matches at line 1'],
    [update('@@ nowhere\n-first'), 'Chunk 1 does not match'],
    [update('@@\nfirst'), 'Line 4 of the patch is out of place'],
    [update('@@'), 'lacks the lines of a chunk'],
    [patching('*** Begin Patch\n*** Delete File: a'), 'does not end with'],
    [patching('*** Delete File: a\n*** End Patch'), 'does not start with'],
    [patching(codex('*** Delete File: b')), "There is no file 'b'"],
  ])('refuses %j', (mutation, error) => {
    expect(refusal({ a: 'first\nsecond\n' }, mutation)).toMatchObject({
      gate: 'MUTATION_INVALID',
      error: expect.stringContaining(error),
    });
  });
});
