import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { checkTrees, PolicyError } from 'prewrite';
import { describe, expect, it } from 'vitest';
import { readCases, summarise } from '../support/cases.js';
import { REPOSITORY } from '../support/project.js';

const read = (path: string) => readFileSync(join(REPOSITORY, path), 'utf8');
const pages = [
  'README.md',
  ...readdirSync(join(REPOSITORY, 'docs'), { recursive: true, encoding: 'utf8' }).map(
    (name) => `docs/${name}`,
  ),
].filter((path) => path.endsWith('.md'));

describe('the examples', () => {
  const scripts = pages.flatMap((page) =>
    [...read(page).matchAll(/^```js run\n([^]*?)^```$/gm)].map(([, input]) => ({ page, input })),
  );

  it.each(scripts)('runs one of $page', ({ input }) => {
    const { status, stderr } = spawnSync(process.execPath, ['--input-type=module'], {
      cwd: REPOSITORY,
      input,
      encoding: 'utf8',
    });
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  });

  it.each(['docs/policy.md', 'docs/guides/architecture.md'].flatMap((page) => readCases(page)))(
    'gives the verdict of "$title"',
    ({ before, after, policy, blocks }) => {
      expect(summarise(checkTrees({ before, after, policy }))).toBe(blocks.verdict);
    },
  );

  it('prints the rejection that the README shows', () => {
    const [, command = '', shown] =
      /^npm ci && node (.+)\n```\n+```text\n([^]*?)^```$/m.exec(read('README.md')) ?? [];
    const { status, stdout } = spawnSync(process.execPath, command.split(' '), {
      cwd: REPOSITORY,
      encoding: 'utf8',
    });
    expect({ status, stdout }).toEqual({ status: 1, stdout: shown });
  });
});

describe('the pages', () => {
  it.each(pages)('%s links only to files that exist', (page) => {
    const links = [
      ...read(page)
        .replace(/^(`{3,})[^]*?^\1$|`[^`\n]*`/gm, '')
        .matchAll(/\]\((?!https?:|#)([^)#]+)/g),
    ].map(([, target = '']) => target);
    expect(links.filter((target) => !existsSync(join(REPOSITORY, dirname(page), target)))).toEqual([]);
  });

  it('are all in the README', () => {
    const missing = pages.filter(
      (page) =>
        /^docs\/[^/]+$/.test(page) && !page.endsWith('.api.md') && !read('README.md').includes(`(${page})`),
    );
    expect(missing).toEqual([]);
  });

  it.each([
    ['rule', { severity: { unknown: 'off' } }],
    ['key', { unknown: true }],
  ])('name every %s that a policy allows', (_kind, policy) => {
    let allowed: string[] = [];
    try {
      checkTrees({ before: {}, after: {}, policy: policy as never });
    } catch (error) {
      if (error instanceof PolicyError)
        allowed = /Allowed keys: (.+)\./.exec(error.message)?.[1]?.split(', ') ?? [];
    }
    expect(allowed.length).toBeGreaterThan(10);
    expect(
      allowed.filter((name) => name !== '$schema' && !read('docs/policy.md').includes(`\`${name}\``)),
    ).toEqual([]);
  });
});
