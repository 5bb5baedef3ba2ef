import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import semver from 'semver';
import { expect, test } from 'vitest';
import { REPOSITORY, tempProject } from '../support/project.js';

const API = 'export function total(net: number): number {\n  return net;\n}\n';
const SOURCES = {
  major: API.replace('net: number', 'net: number, rate: number'),
  minor: `${API}export const rate = 1;\n`,
  patch: API.replace('return net', 'return net + 0'),
  none: API,
};
const WORKSPACE = { 'package.json': '{ "private": true, "workspaces": ["packages/*"] }' };

const member = (name: string, version: string, source = API, fields = {}) => ({
  [`packages/${name}/package.json`]: JSON.stringify({ name, version, exports: './src/index.ts', ...fields }),
  [`packages/${name}/src/index.ts`]: source,
});

function changed(before: Record<string, string>, after: Record<string, string | null>) {
  const project = tempProject({ ...WORKSPACE, ...before }, { git: true });
  project.git('tag', 'v1');
  project.write(after);
  const run = (...args: string[]) => project.prewrite(['release', '--since', 'v1', ...args]);
  const review = (...args: string[]) => {
    const { status, stdout, stderr } = run('--format', 'json', ...args);
    expect(stderr).toBe('');
    const result = JSON.parse(stdout);
    expect(status).toBe(result.status === 'ACCEPTED' ? 0 : 1);
    return result;
  };
  const lines = () =>
    review().packages.map(({ name, status, bump = '-', to = '-' }: any) => `${name} ${bump} ${to} ${status}`);
  return { ...project, run, review, lines };
}

test('each package is held to its own change, by the rule of npm', () => {
  const cases = `major 1.2.3 2.0.0 ok
    major 1.2.3 1.3.0 too-low
    major 1.2.3 1.2.3 too-low
    minor 1.2.3 1.3.0 ok
    minor 1.2.3 1.2.4 too-low
    minor 1.2.3 3.0.0 ok
    patch 1.2.3 1.2.4 ok
    patch 1.2.3 1.2.3 unreleased
    patch 1.2.3 1.2.2 too-low
    none 1.2.3 1.2.3 unchanged
    major 0.2.3 0.3.0 ok
    major 0.2.3 0.2.4 too-low
    minor 0.2.3 0.2.4 ok
    minor 0.2.3 0.2.3 too-low
    major 0.0.3 0.0.4 ok
    major 0.0.3 0.0.3 too-low
    major 1.2.3 2.0.0-rc.0 ok
    major 1.2.3 1.3.0-rc.0 too-low
    major 2.0.0-rc.0 2.0.0-rc.1 ok
    major 2.0.0-rc.0 2.0.0-rc.0 too-low
    major 2.0.0-rc.0 2.0.0 ok
    major 1.3.0-rc.0 1.3.0-rc.1 ok
    major 1.3.0-rc.0 1.3.0 too-low
    minor 1.3.0-rc.0 1.3.0 ok`
    .split('\n')
    .map(
      (line, index) =>
        [`p${index + 10}`, ...line.trim().split(' ')] as [
          string,
          keyof typeof SOURCES,
          string,
          string,
          string,
        ],
    );
  const { lines } = changed(
    Object.assign({}, ...cases.map(([name, , from]) => member(name, from))),
    Object.assign({}, ...cases.map(([name, bump, , to]) => member(name, to, SOURCES[bump]))),
  );
  expect(lines()).toEqual(cases.map(([name, bump, , to, status]) => `${name} ${bump} ${to} ${status}`));
  // A break passes exactly when a caret range keeps it from those who have the old version.
  for (const [, bump, from, to, status] of cases.filter((row) => !row.join().includes('-rc'))) {
    if (bump === 'major') expect(semver.satisfies(to, `^${from}`)).toBe(status === 'too-low');
  }
});

test('a break counts for each package that exports it, and for no other', () => {
  const { lines, review } = changed(
    {
      ...member('core', '1.0.0', API, { private: true }),
      ...member('facade', '1.0.0', "export { total } from 'core';\n"),
      ...member('namesake', '1.0.0'),
      ...member('user', '1.0.0', "import { total } from 'core';\nexport const one: number = total.length;\n"),
    },
    { 'packages/core/src/index.ts': SOURCES.major },
  );
  expect(lines()).toEqual([
    'facade major 1.0.0 too-low',
    'namesake none 1.0.0 unchanged',
    'user none 1.0.0 unchanged',
  ]);
  expect(review('--explain').packages[0]).toMatchObject({
    least: '2.0.0',
    breaks: [
      { path: 'packages/core/src/index.ts', exports: ['total'], witness: expect.stringContaining('total(') },
    ],
  });
});

test('only a break that rejects needs a major version, unless the policy is strict', () => {
  const hook = (fields: string) =>
    `export interface Info { ${fields} }\nexport declare function on(listener: (info: Info) => void): void;\n`;
  const project = changed(
    member('a', '1.0.0', hook('id: string')),
    member('a', '1.1.0', hook('id: string; at: Date')),
  );
  expect(project.review().packages).toMatchObject([
    { status: 'ok', bump: 'minor', breaks: [], warnings: [{ typePath: 'Info.at' }] },
  ]);
  project.write({ 'prewrite.yaml': 'severity: { signature: reject }' });
  expect(project.lines()).toEqual(['a major 1.1.0 too-low']);
});

test('packages come, go and move, and entry points go', () => {
  const gone = (name: string) =>
    Object.fromEntries(Object.keys(member(name, '')).map((path) => [path, null]));
  const styled = { exports: { '.': './src/index.ts', './style.css': './style.css' } };
  const { lines } = changed(
    {
      ...member('gone', '1.0.0'),
      ...member('hidden', '1.0.0'),
      ...member('moved', '1.0.0'),
      ...member('styled', '1.0.0', API, styled),
    },
    {
      ...gone('gone'),
      ...gone('moved'),
      ...member('elsewhere', '1.0.1', API, { name: 'moved' }),
      ...member('hidden', '1.0.0', API, { private: true }),
      ...member('new', '0.0.0'),
      ...member('styled', '1.1.0'),
    },
  );
  expect(lines()).toEqual([
    'gone - - removed',
    'hidden - - removed',
    'moved patch 1.0.1 ok',
    'new - 0.0.0 new',
    'styled major 1.1.0 too-low',
  ]);
});

test('pending changesets stand for the version', () => {
  const versions = { a: '1.0.0', b: '1.0.0', c: '0.4.1', d: '1.0.0' };
  const all = (source: string) =>
    Object.assign({}, ...Object.entries(versions).map(([name, version]) => member(name, version, source)));
  const project = changed(all(API), {
    ...all(SOURCES.major),
    '.changeset/README.md': '# Changesets\n',
    '.changeset/config.json': '{\n\t"fixed": [["a", "d*"]]\n}',
    '.changeset/empty.md': '---\n---\n',
    '.changeset/one.md': '\uFEFF---\r\n"a": patch\r\n\'b\': minor\r\nc: minor\r\n---\r\n\r\nText\r\n---\r\n',
    '.changeset/two.md': '---\n"a": major\n---\n',
  });
  expect(project.lines()).toEqual([
    'a major 2.0.0 ok',
    'b major 1.1.0 too-low',
    'c major 0.5.0 ok',
    'd major 2.0.0 ok',
  ]);

  project.write({ '.changeset/pre.json': '{ "mode": "pre", "tag": "next", "changesets": ["one"] }' });
  expect(project.lines().slice(0, 2)).toEqual(['a major 2.0.0-next.0 ok', 'b major 1.0.0 too-low']);
});

test('a linked package that is released takes the highest bump and version of its group', () => {
  const all = (source: string) => ({
    ...member('a', '1.0.0', source),
    ...member('b', '1.2.0', source),
    ...member('c', '3.0.0', source),
  });
  const { lines } = changed(all(API), {
    ...all(SOURCES.major),
    '.changeset/config.json': '{ "linked": [["a", "b", "c"]] }',
    '.changeset/one.md': '---\na: major\nb: patch\n---\n',
  });
  expect(lines()).toEqual(['a major 4.0.0 ok', 'b major 4.0.0 ok', 'c major 3.0.0 too-low']);
});

test('neither a softened rule nor a narrowed policy hides a break, and no other rule runs', () => {
  const policy = (entry: string) =>
    `api: { entryPoints: [packages/${entry}/src/index.ts] }\nseverity: { signature: 'off' }`;
  const { lines } = changed(
    { ...member('a', '1.0.0'), ...member('b', '1.0.0'), 'prewrite.yaml': policy('a') },
    {
      ...member('a', '1.0.1', SOURCES.major),
      ...member('b', '1.0.1', `${API}const n: number = '' as any;\n`),
      'prewrite.yaml': policy('c'),
      'packages/b/fixture.ts': '(',
    },
  );
  expect(lines()).toEqual(['a major 1.0.1 too-low', 'b patch 1.0.1 ok']);
});

test('the text is that of the manual', () => {
  const { run } = changed(
    { ...member('cart', '1.4.2'), ...member('tax', '0.3.0') },
    {
      ...member('cart', '1.5.0', SOURCES.major),
      ...member('tax', '0.3.0', SOURCES.minor),
      '.changeset/rate.md': '---\ntax: patch\n---\n',
    },
  );
  const manual = readFileSync(join(REPOSITORY, 'docs/guides/release.md'), 'utf8');
  expect(run()).toMatchObject({ status: 1, stdout: /```text\n([^]*?)```/.exec(manual)?.[1] });
});

test.each([
  [member('a', 'latest'), 'packages/a/package.json has the version "latest"'],
  [{ '.changeset/x.md': '---\na: huge\n---\n' }, '.changeset/x.md cannot be read: a:'],
  [{ '.changeset/x.md': 'a: major\n' }, '.changeset/x.md does not start with'],
  [member('a', '1.0.1', 'export function total(net: number, rate: {'), 'index.ts does not parse'],
  [{ 'packages/a/package.json': '{ "name": "a", <<<<<<< HEAD' }, 'packages/a/package.json does not parse'],
])('it gives no verdict on input that it cannot read: %#', (after, message) => {
  expect(changed(member('a', '1.0.0'), after).run()).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});

test('it needs a revision and a published package', () => {
  const project = changed({}, {});
  expect(project.run()).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('No package here is published'),
  });
  expect(project.prewrite(['release', '--since', 'v9']).stderr).toContain("'v9' is not a commit here");
});
