import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { NotReproducibleError, renderTwice } from 'prewrite/testing';
import { describe, expect, test } from 'vitest';
import { REPOSITORY, tempProject } from '../support/project.js';

function failureOf(action: () => unknown): NotReproducibleError {
  try {
    action();
  } catch (error) {
    if (error instanceof NotReproducibleError) return error;
    throw error;
  }
  throw new Error('The renderings were taken for the same.');
}

describe('renderTwice', () => {
  test('returns an artifact that is the same twice', async () => {
    const runs: number[] = [];
    expect(renderTwice((run) => (runs.push(run), 'same'))).toBe('same');
    expect(runs).toEqual([0, 1]);
    await expect(renderTwice(async () => ({ 'a.txt': 'é' }))).resolves.toEqual({ 'a.txt': 'é' });
  });

  test('shows the first byte that differs', () => {
    const { message, difference } = failureOf(() => renderTwice((run) => `é\nrun ${run}\u001b`));
    expect(difference).toEqual({ offset: 7, line: 2, column: 5, first: 0x30, second: 0x31 });
    expect(message).toBe(
      [
        'The output differs between two renderings at byte 7 (line 2, column 5).',
        String.raw`  first:  0x30 in "é\nrun 0\u001b"`,
        String.raw`  second: 0x31 in "é\nrun 1\u001b"`,
      ].join('\n'),
    );
  });

  test('sees a rendering that ends early, a missing file and a reused buffer', async () => {
    expect(failureOf(() => renderTwice((run) => 'ab'.slice(0, run + 1))).difference).toMatchObject({
      offset: 1,
      first: null,
    });
    expect(failureOf(() => renderTwice((run) => ({ a: '', [`b${run}`]: '' }))).message).toBe(
      'b0 exists only in the first of two renderings.',
    );
    const buffer = new Uint8Array(2);
    expect(failureOf(() => renderTwice((run) => buffer.fill(run, 1))).difference.offset).toBe(1);
    await expect(renderTwice(async (run) => String(run))).rejects.toThrow(NotReproducibleError);
  });

  test.each([undefined, 3, new Map([['a', 'b']]), {}, { a: 1 }])(
    'refuses %o, in which there is nothing to compare',
    (value) => {
      expect(() => renderTwice(() => value as never)).toThrow(
        'must return a string, a Uint8Array, or a plain object of them',
      );
    },
  );

  test('the example of its page fails as shown, and loads no compiler', () => {
    const page = readFileSync(join(REPOSITORY, 'docs/guides/tests.md'), 'utf8');
    const [, code = '', shown = ''] = /```js\n([^]*?)```\s+```text\n([^]*?)```/.exec(page) ?? [];
    const loaded = `import { createRequire } from 'node:module'; process.on('exit', () => console.log(Object.keys(createRequire(process.cwd() + '/').cache)));`;
    const { stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', loaded + code], {
      cwd: REPOSITORY,
      env: { ...process.env, NODE_OPTIONS: '' },
      encoding: 'utf8',
    });
    expect(shown).toMatch(/differs/);
    expect(stderr).toContain(shown);
    expect(stdout).toBe('[]\n');
  });
});

describe('prewrite render-twice', () => {
  const run = (script: string, options: string[] = [], files = {}) =>
    tempProject({ 'render.cjs': `const fs = require('fs'); ${script}`, ...files }).prewrite([
      'render-twice',
      ...options,
      '--',
      process.execPath,
      'render.cjs',
      '$HOME; --vary',
    ]);

  test('accepts the same output, and passes arguments on as they are', () => {
    expect(run('process.stdout.write(process.argv[2])')).toMatchObject({
      status: 0,
      stdout: 'Both renderings are the same 13 bytes.\n',
    });
  });

  test('sees a time stamp in seconds in a folder, beside a file that is not its own', () => {
    const { status, stdout } = run(
      `fs.writeFileSync('out/page.html', 'at ' + Math.floor(Date.now() / 1000))`,
      ['--output', 'out'],
      { 'out/kept.txt': 'mine' },
    );
    expect(status).toBe(1);
    expect(stdout).toMatch(/^out\/page\.html differs between two renderings at byte \d+ \(line 1,/);
  });

  test('--vary shows what depends on the locale', () => {
    const { status, stdout } = run(`console.log(['z', 'ä'].sort((a, b) => a.localeCompare(b)).join())`, [
      '--vary',
    ]);
    expect(status).toBe(1);
    expect(stdout).toContain('at byte 0');
  });

  test.each([
    ['process.exit(3)', [], 'failed with exit status 3'],
    ['', [], 'printed nothing'],
    [`if (!fs.existsSync('a')) fs.writeFileSync('a', String(Math.random()))`, ['-o', 'a'], 'did not write a'],
  ])('does not pass what it could not compare: %s', (script, options, reason) => {
    const { status, stderr } = run(script, options);
    expect(status).toBe(2);
    expect(stderr).toContain(reason);
  });
});
