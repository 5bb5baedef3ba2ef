import { execFileSync } from 'node:child_process';
import { AgentGuard, PolicyDenied, RegistryError } from 'prewrite/agents';
import { describe, expect, test } from 'vitest';
import { REPOSITORY, tempProject } from '../support/project.js';
import { ACL, CALLS, CHANNELS, REGISTRY } from './registry.js';

const guardOf = (files = {}) => new AgentGuard(tempProject({ ...REGISTRY, ...files }).root);

function outcome(action: () => void) {
  try {
    action();
    return 'allowed';
  } catch (error) {
    if (error instanceof PolicyDenied) return [error.reason, ...error.missing].join(' ');
    throw error;
  }
}

test.each([
  ['builder', 'repo_write_backend', 'allowed'],
  ['lead', 'repo_write_backend', 'tool-not-granted'],
  ['lead', 'Read', 'tool-not-granted'],
  ['lead', 'toString', 'tool-not-granted'],
  ['builder', 'drop_database', 'blocked-tool'],
  ['builder', 'direct_email_send', 'blocked-tool'],
  ['ghost', 'repo_read', 'unknown-agent'],
  ['blocked_tools', 'repo_read', 'unknown-agent'],
  ['__proto__', 'repo_read', 'unknown-agent'],
])('%s uses %s: %s', (agent, tool, expected) => {
  expect(outcome(() => guardOf().assertToolAllowed(agent, tool))).toBe(expected);
});

test('a grant does not lift a block', () => {
  const guard = guardOf({ [ACL]: 'lead:\n  tools: [production_delete]\n' });
  expect(outcome(() => guard.assertToolAllowed('lead', 'production_delete'))).toBe('blocked-tool');
});

test.each([
  ['lead', 'builder', 'allowed'],
  ['builder', 'lead', 'call-not-allowed'],
  ['lead', 'lead', 'call-not-allowed'],
  ['ghost', 'builder', 'unknown-agent'],
  ['lead', 'ghost', 'unknown-agent'],
])('%s calls %s: %s', (caller, callee, expected) => {
  const guard = guardOf({ [CALLS]: 'lead: { can_call: [builder, ghost] }\nbuilder: { can_call: [] }\n' });
  expect(outcome(() => guard.assertCallAllowed(caller, callee))).toBe(expected);
});

describe('evidence', () => {
  const channels = {
    [CHANNELS]: 'governed_channels:\n  refund: { requires: [id, constructor] }\n  open: { requires: [] }',
  };
  const check = (channel: string, evidence: unknown) =>
    outcome(() => guardOf(channels).assertEvidence(channel, evidence as object));

  test.each([['x'], [1], [true], [new Date(0)], [['log']], [{ by: 'x' }]])('%j counts', (id) => {
    expect(check('refund', { id, constructor: 'x' })).toBe('allowed');
  });

  test.each([[''], [' '], [0], [false], [null], [[]], [{}], [new Date('never')]])('%j does not', (id) => {
    expect(check('refund', { id, constructor: 'x' })).toBe('missing-evidence id');
  });

  test.each([[{}], [undefined], [null], ['id']])('%j lacks every field', (evidence) => {
    expect(check('refund', evidence)).toBe('missing-evidence id constructor');
  });

  test.each(['pigeon', 'open', 'email_send'])('%s is not a governed channel', (channel) => {
    expect(check(channel, { id: 'x' })).toBe('unknown-channel');
  });
});

test.each([
  [{ [ACL]: 'lead:\n\ttools: []' }, `${ACL}:2: The file is not valid YAML`],
  [
    { [ACL]: 'lead: { tools: [] }\nlead: { tools: [a] }' },
    `${ACL}:2: The file is not valid YAML: Map keys must be unique`,
  ],
  [{ [ACL]: 'blocked_tools: { a: b }' }, `${ACL}:1: 'blocked_tools' must be a list of names.`],
  [{ [ACL]: 'a: { tools: [] }\nblocked_tool: [x]' }, `${ACL}:2: 'blocked_tool' must be a mapping.`],
  [{ [CALLS]: '- lead' }, `${CALLS}:1: 'call-graph' must be a mapping.`],
  [{ [CHANNELS]: '' }, `${CHANNELS}:1: The file has no 'governed_channels' key.`],
])('a malformed registry is an error: %j', (files, message) => {
  expect(() => guardOf(files)).toThrow(RegistryError);
  expect(() => guardOf(files)).toThrow(message);
});

test('a missing registry is an error', () => {
  expect(() => new AgentGuard(tempProject().root)).toThrow(`${ACL}:1: The file is missing.`);
});

test('it reads example names, anchors, CRLF and UTF-16', () => {
  const { [ACL]: _acl, ...rest } = REGISTRY;
  const text =
    '\uFEFFversion: 1\r\nlead:\r\n  tools: &usual\r\n  - "repo_read" # all\r\nbuilder:\r\n  tools: *usual\r\n';
  const { root } = tempProject({
    ...rest,
    [ACL.replace('.yaml', '.example.yaml')]: Buffer.from(text, 'utf16le'),
  });
  expect(outcome(() => new AgentGuard(root).assertToolAllowed('builder', 'repo_read'))).toBe('allowed');
});

test('it loads no compiler', () => {
  const script = `
    import { createRequire } from 'node:module';
    import { AgentGuard } from 'prewrite/agents';
    new AgentGuard(process.argv[1]).assertToolAllowed('lead', 'repo_read');
    console.log(Object.keys(createRequire(import.meta.url).cache).join('\\n'));`;
  const args = ['--input-type=module', '-e', script, tempProject(REGISTRY).root];
  const loaded = execFileSync(process.execPath, args, { cwd: REPOSITORY, encoding: 'utf8' });
  expect(loaded).toMatch(/node_modules.yaml/);
  expect(loaded).not.toMatch(/ts-morph|typescript/);
});
