import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { checkTrees, PolicyError } from 'prewrite';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { REPOSITORY, tempProject } from '../support/project.js';

const read = (path: string) => readFileSync(join(REPOSITORY, path), 'utf8');
const pages = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync(join(REPOSITORY, 'docs'), { recursive: true, encoding: 'utf8' }).map(
    (name) => `docs/${name}`,
  ),
].filter((path) => path.endsWith('.md'));

const prose = (page: string) => read(page).replace(/^(`{3,})[^]*?^\1$/gm, '');
const anchorsOf = (page: string) =>
  [...prose(page).matchAll(/^#+ (.+)$/gm)].map(([, title = '']) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

describe('the examples', () => {
  const scripts = pages.flatMap((page) =>
    [...read(page).matchAll(/^```js run\n([^]*?)^```$/gm)].map(([, input]) => ({ page, input })),
  );

  it.each(scripts)('runs one of $page', ({ input }) => {
    const { root } = tempProject();
    mkdirSync(join(root, 'node_modules'));
    symlinkSync(REPOSITORY, join(root, 'node_modules/prewrite'));
    const { status, stderr } = spawnSync(process.execPath, ['--input-type=module'], {
      cwd: root,
      input,
      encoding: 'utf8',
    });
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  });

  const policies = pages.flatMap((page) =>
    [...read(page).matchAll(/^ *```yaml policy\n([^]*?)^ *```$/gm)].map(([, text = '']) => ({ page, text })),
  );

  it.each(policies)('takes a policy of $page', ({ text }) => {
    expect(checkTrees({ before: {}, after: {}, policy: parse(text) }).status).toBe('ACCEPTED');
  });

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
  it.each(pages)('%s links only to files and headings that exist', (page) => {
    const links = [
      ...prose(page)
        .replace(/`[^`\n]*`/g, '')
        .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g),
    ];
    const broken = links.filter(([, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return !existsSync(join(REPOSITORY, target)) || (anchor && !anchorsOf(target).includes(anchor));
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  });

  it('are all in the README', () => {
    const manual = pages.filter((page) => /^docs\/(guides\/)?[^/]+$/.test(page));
    expect(manual.filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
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
