import { AgentGuard } from 'prewrite/agents';
import { expect, test } from 'vitest';
import { tempProject } from '../support/project.js';
import { ACL, BUILDER, REGISTRY } from './registry.js';

test('text output names the file and the line', () => {
  const project = tempProject({
    ...REGISTRY,
    [BUILDER]: REGISTRY[BUILDER]!.replace('repo_read', 'shell').replaceAll('\n', '\r\n'),
  });
  expect(project.prewrite(['agents', 'check']).stdout).toContain(
    `${BUILDER}:8:1 POLICY_DENIED tool-not-granted`,
  );
});

test('no registry is no pass', () => {
  expect(tempProject().prewrite(['agents', 'check'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('agents init'),
  });
});

test('init writes files that pass, and never overwrites', () => {
  const project = tempProject();
  expect(project.prewrite(['agents', 'init'])).toMatchObject({ status: 0, stderr: '' });
  expect(project.prewrite(['agents', 'check', '--strict'])).toMatchObject({
    status: 0,
    stdout: 'ACCEPTED\n',
  });
  new AgentGuard(project.root).assertCallAllowed('orchestrator', 'builder');

  project.write({ [ACL]: `# ours\n${project.read(ACL)}` });
  expect(project.prewrite(['agents', 'init']).stdout).toContain('Nothing was written');
  expect(project.read(ACL)).toMatch(/^# ours/);
});

test('init registers the Claude Code agents that are there', () => {
  const project = tempProject({
    '.claude/agents/lead.md': '---\nname: lead\ntools: Read, Agent(tester)\n---\n',
    '.claude/agents/tester.md': '---\nname: tester\ntools: Bash(npm test:*), mcp__ci__*\n---\n',
  });
  expect(project.prewrite(['agents', 'init'])).toMatchObject({ status: 0, stderr: '' });
  expect(project.prewrite(['agents', 'check', '--strict'])).toMatchObject({
    status: 0,
    stdout: 'ACCEPTED\n',
  });
});
