import { expect, test } from 'vitest';
import { whyCallIsDenied, whyToolIsDenied } from '../../src/agents/subagents.js';
import { memoryTree } from '../../src/files/overlay.js';
import { ACL, CALLS, REGISTRY } from './registry.js';

const treeOf = (files: Record<string, string>) => memoryTree(new Map(Object.entries(files)));

function isAllowed(tools: string[], tool: string, command?: string, blocked: string[] = []) {
  const tree = treeOf({ [ACL]: JSON.stringify({ a: { tools }, blocked_tools: blocked }) });
  return whyToolIsDenied(tree, 'a', { tool, command }) === undefined;
}

test.each([
  ['Read', 'read_file', true],
  ['Read', 'Grep', false],
  ['Edit', 'apply_patch', true],
  ['Edit', 'Write', false],
  ['repo_read', 'Glob', true],
  ['repo_read', 'replace', false],
  ['repo_read', 'TodoWrite', true],
  ['repo_read', 'mcp__prewrite__apply', false],
  ['repo_write_backend', 'write_file', true],
  ['repo_writer', 'Write', false],
  ['run_tests', 'Bash', false],
  ['Bash', 'run_shell_command', true],
  ['web_search', 'WebSearch', true],
  ['mcp__github', 'mcp__github__get_issue', true],
  ['mcp__github__get_*', 'mcp__github__close_issue', false],
  ['mcp__git', 'mcp__github__get_issue', false],
])('a grant of %s covers %s: %s', (grant, tool, expected) => {
  expect(isAllowed([grant], tool)).toBe(expected);
});

test.each([
  ['npm test', true],
  ['npm  test -- a.ts 2>&1 | tail -5', true],
  ['npm tester', false],
  ['npm test && npm publish', false],
  ['npm test\nnpm publish', false],
  ['npm test $(npm publish)', false],
  ['npm test > src/a.ts', false],
  ['', false],
])('Bash(npm test:*) and Bash(tail *) cover %j: %s', (command, expected) => {
  expect(isAllowed(['Bash(npm test:*)', 'Bash(tail *)'], 'Bash', command)).toBe(expected);
});

test.each([
  ['Bash(git push:*)', 'Bash', 'git status', true],
  ['Bash(git push:*)', 'Shell', 'git status; git push -f', false],
  ['Bash(git push:*)', 'Bash', 'echo $(git push)', false],
  ['Bash(git push:*)', 'Bash', '(git push)', false],
  ['repo_write', 'Edit', undefined, false],
  ['none', 'mcp__mail__direct_email_send', undefined, false],
])('with %s blocked, %s %s is allowed: %s', (blocked, tool, command, expected) => {
  expect(isAllowed(['*'], tool, command, [blocked])).toBe(expected);
});

test('no registry denies nothing, and a broken one everything', () => {
  expect(whyToolIsDenied(treeOf({}), 'a', { tool: 'Bash' })).toBeUndefined();
  expect(whyCallIsDenied(treeOf(REGISTRY), 'lead', 'builder')).toBeUndefined();
  expect(whyCallIsDenied(treeOf({ ...REGISTRY, [CALLS]: 'lead: [' }), 'lead', 'builder')).toContain(
    `${CALLS}:1:`,
  );
});
