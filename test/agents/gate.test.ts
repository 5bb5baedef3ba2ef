import { openGate } from 'prewrite';
import { expect, onTestFinished, test } from 'vitest';
import { summarise } from '../support/cases.js';
import { tempProject } from '../support/project.js';
import { ACL, BUILDER, REGISTRY, withWriteScope } from './registry.js';

const write = (target: string, content = 'text\n') => ({ target, operation: 'write_file' as const, content });

async function gateOver(files: Record<string, string>) {
  const project = tempProject(files);
  const gate = await openGate({ root: project.root });
  onTestFinished(() => gate.close());
  return { project, gate };
}

test.each([
  ['["src/**"]', 'src/deep/a.txt', true],
  ['["src/**"]', 'srcs/a.txt', false],
  ['src/, docs', 'docs/a.txt', true],
  ['**/*.txt', 'a/b.txt', true],
  ['[src, "!src/keys"]', 'src/keys/a.txt', false],
  ['[]', 'src/a.txt', false],
  ['read_only', 'src/a.txt', false],
  ['', 'src/a.txt', false],
])('with the scope %s, writing %s is allowed: %s', async (scope, path, isAllowed) => {
  const { gate } = await gateOver(withWriteScope(scope));
  const verdict = await gate.check(write(path), { agent: 'builder' });
  expect(verdict.violations.map(({ gate, rule }) => `${gate} ${rule}`)).toEqual(
    isAllowed ? [] : ['POLICY_DENIED write-scope'],
  );
  expect(verdict.warnings).toEqual([]);
});

test('both ends of a move must be in scope', async () => {
  const { gate } = await gateOver({ ...REGISTRY, 'notes.txt': 'text\n' });
  const verdict = await gate.check(
    { target: 'notes.txt', operation: 'move_file', to: 'src/notes.txt' },
    { agent: 'builder' },
  );
  expect(summarise(verdict)).toBe(
    "reject write-scope notes.txt:1 The file is outside the write scope of agent 'builder' (src/**).\n",
  );
});

test("another writer's files neither block an agent nor open to it", async () => {
  const { gate } = await gateOver(REGISTRY);
  expect((await gate.apply(write('docs/a.txt'))).status).toBe('ACCEPTED');
  expect((await gate.apply(write('src/a.txt'), { agent: 'builder' })).status).toBe('ACCEPTED');
  expect((await gate.apply(write('docs/a.txt', 'more\n'), { agent: 'builder' })).gate).toBe('POLICY_DENIED');
});

test('an unknown agent may write nothing, unless there is no registry', async () => {
  expect((await (await gateOver(REGISTRY)).gate.check(write('src/a.txt'), { agent: 'ghost' })).gate).toBe(
    'POLICY_DENIED',
  );
  expect((await (await gateOver({})).gate.check(write('src/a.txt'), { agent: 'ghost' })).status).toBe(
    'ACCEPTED',
  );
});

test('a mutation cannot name its writer', async () => {
  const { gate } = await gateOver(REGISTRY);
  const verdict = await gate.check({ ...write('src/a.txt'), agent: 'builder' } as never, { agent: 'lead' });
  expect(verdict.status).toBe('REJECTED');
});

test('a label is enforced once the policy ties it to files, and says so until then', async () => {
  const files = withWriteScope('backend_only');
  const open = await (await gateOver(files)).gate.check(write('web/a.txt'), { agent: 'builder' });
  expect(open).toMatchObject({
    status: 'ACCEPTED',
    warnings: [{ rule: 'write-scope-unmapped' }],
    skipped: [{ rule: 'write-scope' }],
  });

  const { gate } = await gateOver({
    ...files,
    'prewrite.yaml': 'agents: { scopes: { backend_only: [api] } }',
  });
  expect((await gate.check(write('web/a.txt'), { agent: 'builder' })).gate).toBe('POLICY_DENIED');
  expect(summarise(await gate.check(write('api/a.txt'), { agent: 'builder' }))).toBe('accepted\n');
});

test('the registry is protected, and tasks are not', async () => {
  const { gate } = await gateOver(REGISTRY);
  for (const path of [ACL, BUILDER, '.agent-ops/agents/new.md']) {
    expect((await gate.check(write(path, 'a: b\n'))).violations).toMatchObject([
      { gate: 'PROTECTED_PATH', path },
    ]);
  }
  expect((await gate.check(write('.agent-ops/tasks/README.md'))).status).toBe('ACCEPTED');
});

test('a broken registry stops named agents with its cause, and a person can repair it', async () => {
  const { gate } = await gateOver({ ...REGISTRY, [ACL]: 'builder: [' });
  expect((await gate.check(write('src/a.txt'), { agent: 'builder' })).error).toContain(
    `${ACL}:1: The file is not valid YAML`,
  );
  expect((await gate.check(write('src/a.txt'))).status).toBe('ACCEPTED');

  const repair = write(ACL, REGISTRY[ACL]);
  const approve = (await gate.check(repair)).violations.map(({ id }) => id);
  expect((await gate.apply(repair, { approve })).status).toBe('ACCEPTED');
  await gate.rebase();
  expect((await gate.check(write('src/a.txt'), { agent: 'builder' })).status).toBe('ACCEPTED');
});
