import { openGate } from 'prewrite';
import { expect, onTestFinished, test } from 'vitest';
import { tempProject } from '../support/project.js';

const PATH = 'docs/adr/0007-use-cents.md';
const FILES = {
  [PATH]:
    '---\nstatus: accepted\nscope: [money]\n---\n# Use cents\n## Decision Outcome\nCount in cents.\n### Consequences\nNone.\n',
  'docs/adr/README.md': '[0007](0007-use-cents.md)\n',
  'money/a.txt': 'a\n',
};

const write = (target: string, decisions?: string[]) => ({
  target,
  operation: 'write_file' as const,
  content: 'b\n',
  decisions,
});

async function governedGate() {
  const project = tempProject(FILES);
  const gate = await openGate({ root: project.root });
  onTestFinished(() => gate.close());
  return { project, gate };
}

test('the rejection carries the path and the decision', async () => {
  const { gate } = await governedGate();
  expect((await gate.check(write('money/a.txt'))).violations).toMatchObject([
    {
      gate: 'DECISION_VIOLATED',
      path: 'money/a.txt',
      error: `ADR-0007 (${PATH}) governs this file, and was not consulted. Its decision: Count in cents.`,
      record: { id: '0007', path: PATH, title: 'Use cents', decision: 'Count in cents.' },
    },
  ]);
});

test('a mutation lists the record by id or path', async () => {
  const { gate } = await governedGate();
  const statusWith = async (reference: string) => [
    reference,
    (await gate.check(write('money/a.txt', [reference]))).status,
  ];
  for (const reference of ['0007', '7', 'ADR-0007', 'adr 7', PATH, `./${PATH}`, '0007-use-cents']) {
    expect(await statusWith(reference)).toEqual([reference, 'ACCEPTED']);
  }
  for (const reference of ['0070', 'docs/adr/README.md', 'docs/adr', 'migrations/0007-use-cents.md']) {
    expect(await statusWith(reference)).toEqual([reference, 'REJECTED']);
  }
});

test('work that consulted the record can finish', async () => {
  const { gate } = await governedGate();
  expect((await gate.apply(write('money/a.txt', ['0007']))).status).toBe('ACCEPTED');
  expect((await gate.apply(write('other.txt'))).status).toBe('ACCEPTED');
  expect((await gate.finish()).status).toBe('ACCEPTED');
});

test('a write that went around the gate does not excuse the next', async () => {
  const { project, gate } = await governedGate();
  project.write({ 'money/a.txt': 'stray\n' });
  expect((await gate.check(write('money/a.txt'))).gate).toBe('DECISION_VIOLATED');
});

test.each([
  ['Round down\n\nFollows ADR-0007.', 0],
  ['Round down (adr 7)', 0],
  ['Round down\n\nDecisions: 3, 7', 0],
  [`Round down, see ${PATH}`, 0],
  ['Round down, as 0007 asks', 0],
  ['Round down', 1],
  ['Fix 7 bugs (#0007), ADR-0070, migration 0007_money, v1.0007', 1],
])('check --base with the message %j exits with %i', (message, status) => {
  const project = tempProject(FILES, { git: true });
  project.write({ 'money/a.txt': 'b\n', 'money/b.txt': 'c\n' });
  project.commit(message);
  const result = project.prewrite(['check', '--base', 'HEAD~1', '--format=json']);
  expect([result.status, JSON.parse(result.stdout).violations.length]).toEqual([status, status]);
});

test('check --staged has no message yet, and warns', () => {
  const project = tempProject(FILES, { git: true });
  project.write({ 'money/a.txt': 'b\n' });
  project.git('add', '-A');
  const verdict = JSON.parse(project.prewrite(['check', '--staged', '--format=json']).stdout);
  expect(verdict).toMatchObject({ status: 'ACCEPTED', warnings: [{ rule: 'decision-not-consulted' }] });
});
