import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { summarise } from '../support/cases.js';
import { tempProject } from '../support/project.js';

type Project = ReturnType<typeof tempProject>;

function audit(project: Project, ...flags: string[]) {
  const { stdout, status } = project.prewrite(['adr', 'check', '--format=json', ...flags]);
  return `${summarise(JSON.parse(stdout))}exit ${status}`;
}

describe('adr new', () => {
  test('proposes, accepts and supersedes, and keeps the index', () => {
    const project = tempProject({ 'package.json': '{}', 'src/a.ts': '' });
    const first = project.prewrite(['adr', 'new', 'Use', 'SQLite', '--scope', 'src/**']);
    expect(first.stdout).toBe('docs/adr/0001-use-sqlite.md\ndocs/adr/README.md\n');
    expect(project.read('docs/adr/0001-use-sqlite.md').match(/^(#+ |status).*/gm)).toEqual([
      'status: proposed',
      '# Use SQLite',
      '## Context',
      '## Decision',
      '## Options',
      '## Consequences',
    ]);
    project.prewrite(['adr', 'accept', '1']);
    expect(audit(project, '--strict')).toBe('accepted\nexit 0');

    project.prewrite(['adr', 'new', 'Use Postgres', '--supersedes', '1', '--scope', 'src']);
    expect(audit(project)).toBe(
      'warn not-binding docs/adr/0001-use-sqlite.md:2 ADR-0001 is superseded by ADR-0002, which is only proposed, so neither binds.\nexit 0',
    );
    project.prewrite(['adr', 'accept', 'ADR-0002']);
    expect(project.read('docs/adr/README.md').match(/^(## |\| \[).*/gm)).toEqual([
      '## Live decisions',
      '| [0002](0002-use-postgres.md) | Use Postgres | accepted | `src` |',
      '## Superseded decisions',
      '| [0001](0001-use-sqlite.md) | Use SQLite | superseded by [0002](0002-use-postgres.md) |',
    ]);
  });

  test('follows an adr-tools folder, and keeps what people wrote', () => {
    const old =
      '\uFEFF# 9. Old\r\n\r\n## Status\r\n\r\nAccepted\r\n\r\n## Context\r\n\r\nAccepted wisdom.\r\n';
    const project = tempProject({
      '.adr-dir': 'notes\n',
      'notes/0009-old.md': old,
      'notes/README.md': 'Ours.\n',
    });
    project.prewrite(['adr', 'new', 'New', '--supersedes', '9']);
    expect(project.read('notes/0009-old.md')).toBe(
      old.replace('Accepted', 'Superseded by [ADR-0010](0010-new.md)'),
    );
    expect(project.read('notes/0010-new.md')).toContain('Supersedes [ADR-0009](0009-old.md).');
    expect(project.read('notes/README.md')).toMatch(/^Ours\.\n\n<!-- prewrite:index/);
  });

  test('a title stays text', () => {
    const project = tempProject();
    const title = '../Don’t | <b>use</b> [$&](x)\n---\nÜber anything that takes a very long time to say';
    const [path] = project.prewrite(['adr', 'new', title]).stdout.split('\n');
    expect(path).toBe('docs/adr/0001-dont-b-use-b-x-über-anything-that-takes-a-very.md');
    expect(project.read('docs/adr/README.md')).toContain(
      '../Don’t \\| \\<b\\>use\\</b\\> \\[$\\&\\](x) --- Über',
    );
    expect(audit(project)).toBe('accepted\nexit 0');
  });

  test.each([
    [['new', 'A', '--supersedes', '5'], "There is no record '5'."],
    [['new', ' '], 'A record needs a title.'],
    [['new', 'A', '--supersedes', '1'], 'is not UTF-8'],
    [['accept', '1', '--supersedes', '1'], 'cannot supersede itself'],
  ])('%j fails and writes nothing', (args, message) => {
    const project = tempProject({
      'docs/adr/0001-a.md': Buffer.from('# Caf\xe9\nStatus: accepted\n', 'latin1'),
    });
    expect(project.prewrite(['adr', ...args])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
    expect(readdirSync(join(project.root, 'docs/adr'))).toEqual(['0001-a.md']);
  });
});

test.each([
  ['# A\n', '---\nstatus: accepted\n---\n\n# A\n'],
  ['---\nscope: src\n---\n# A\n', '---\nscope: src\nstatus: accepted\n---\n# A\n'],
  ['---\nstatus:\n---\n# A\n', '---\nstatus: accepted\n---\n# A\n'],
  ['---\nstatus: >\n  on\n  hold\ndate: 1\n---\n', '---\nstatus: accepted\ndate: 1\n---\n'],
  ['# A\n\n* **Status:** proposed\n', '# A\n\n* **Status:** accepted\n'],
  ['# A\n## Status\nProposed on Monday', '# A\n## Status\nAccepted (was: Proposed on Monday)'],
])('adr accept turns %j into %j', (before, after) => {
  const project = tempProject({ 'docs/adr/0001-a.md': before });
  project.prewrite(['adr', 'accept', '1']);
  expect(project.read('docs/adr/0001-a.md')).toBe(after);
});

describe('adr check', () => {
  const RECORD = `---
status: accepted
scope:
  - src
  - gone/**
---
# A

The key words "MUST" and \`SHOULD\` are RFC 2119's. Prices must be right.

## Decision

Money is hard.
Amounts MUST be
cents. Code MUST NOT import moment.

\`\`\`yaml prewrite
imports: { forbidden: [moment] }
\`\`\`

| Area | Rule |
|---|---|
| Logs | They SHOULD be short |

## Considered Options

### Floats

Amounts MUST be floats.
`;

  test('lists each lapse with its line', () => {
    const project = tempProject({ 'src/a.ts': '', 'docs/adr/0001-a.md': RECORD });
    project.prewrite(['adr', 'index']);
    project.write({
      'docs/adr/001-b.md': '---\nscope: src\n---\n',
      'docs/adr/0002-c.md': '---\nstatus: [accepted\n---\n',
      'docs/adr/0003-d.md': '---\nstatus: superseded by ADR-0009\nscope: gone\n---\nIt MUST go.\n',
    });
    expect(audit(project).split('\n')).toEqual([
      "reject empty-scope docs/adr/0001-a.md:5 The scope 'gone/**' of ADR-0001 matches no file.",
      expect.stringContaining("reject malformed-record docs/adr/0002-c.md:2 'status' must be one word"),
      'reject duplicate-number docs/adr/001-b.md:1 The number 001 is also that of docs/adr/0001-a.md.',
      'reject stale-index docs/adr/README.md:3 The index is stale: it no longer matches the records.',
      'warn unenforced-statement docs/adr/0001-a.md:14 Nothing enforces this statement of ADR-0001: "Amounts MUST be cents."',
      'warn unenforced-statement docs/adr/0001-a.md:23 Nothing enforces this statement of ADR-0001: "They SHOULD be short"',
      'warn not-binding docs/adr/0003-d.md:2 ADR-0003 is superseded by record 9, which does not exist.',
      'warn not-binding docs/adr/001-b.md:1 ADR-001 has no status, so it binds nothing.',
      'exit 1',
    ]);
  });

  test('takes a formatted index for current, and reads one kept by hand', () => {
    const project = tempProject({ 'docs/adr/0001-a.md': '# A\n', 'docs/adr/0002-b.md': '# B\n' });
    expect(audit(project, '--strict')).toBe(
      'reject stale-index docs/adr/README.md:1 No index lists the records.\nexit 1',
    );
    project.prewrite(['adr', 'index']);
    const padded = project.read('docs/adr/README.md').replaceAll(' |', '    |').replaceAll('---', '-----');
    project.write({ 'docs/adr/README.md': padded.replaceAll('\n', '\r\n') });
    expect(audit(project)).toBe('accepted\nexit 0');
    project.write({ 'docs/adr/README.md': '* [A](0001-a.md)\n' });
    expect(audit(project)).toBe(
      'reject stale-index docs/adr/README.md:1 The index is stale: it does not list ADR-0002.\nexit 1',
    );
  });

  test('no records is no pass', () => {
    expect(tempProject().prewrite(['adr', 'check'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('no decision records'),
    });
  });
});
