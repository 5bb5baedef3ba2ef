import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempProject } from '../support/project.js';
import { hookedProject, SILENT } from './scripted-host.js';
import { findingsIn, prepend, SHOP } from './shop.js';

const RECORD = 'docs/adr/0001-keep-tax-pure.md';
const RECORDS = {
  'docs/adr/README.md': '# Decisions\n\n- [Keep tax pure](0001-keep-tax-pure.md)\n',
  [RECORD]: `---
status: accepted
scope: ["src/tax.ts"]
---

# Keep tax pure

## Decision

Tax code MUST NOT read files.

\`\`\`yaml prewrite
imports: { forbidden: ['node:fs'] }
\`\`\`
`,
};

test('a governed file is refused until its record is read, and then held to its statements', async () => {
  const project = hookedProject({ ...SHOP, ...RECORDS });
  const agent = project.agent('claude', { fields: { permission_mode: 'default' } });
  const refused = await agent.edit('src/tax.ts', '0.2', '0.3');
  expect([refused.decision, findingsIn(refused.toModel)]).toEqual([
    'deny',
    ['src/tax.ts:decision-not-consulted'],
  ]);
  expect(refused.toModel).toContain(RECORD);
  expect(refused.toModel).toContain('Tax code MUST NOT read files.');

  await agent.read('docs/adr/README.md');
  await agent.shell('grep -r MUST docs');
  await agent.call(['Read', { file_path: join(project.root, RECORD), limit: 3 }]);
  expect(await agent.edit('src/tax.ts', '0.2', '0.3')).toEqual(refused);

  await agent.read(RECORD);
  expect(await agent.edit('src/tax.ts', '0.2', '0.3')).toEqual(SILENT);
  const breach = await agent.write('src/tax.ts', `import 'node:fs';\n${SHOP['src/tax.ts']}`);
  expect([breach.decision, findingsIn(breach.toModel)]).toEqual(['deny', ['src/tax.ts:decision-statement']]);
  expect(breach.toModel).toContain('Tax code MUST NOT read files.');
  expect(await agent.finish()).toEqual(SILENT);
});

test('a record also counts from a command, a mention and a transcript, for that run alone', async () => {
  const project = hookedProject({ ...SHOP, ...RECORDS });
  const attempt = async (agent: ReturnType<typeof project.agent>) =>
    (await agent.send('before', { tool: agent.writing('src/tax.ts', `${SHOP['src/tax.ts']}// x\n`) }))
      .decision;

  for (const host of ['codex', 'cursor', 'copilot'] as const) {
    const agent = project.agent(host);
    expect(await attempt(agent)).toBe('deny');
    await agent.shell(`cat -n ${RECORD}`);
    expect(await attempt(agent)).toBe('pass');
  }

  const prompted = project.agent();
  await prompted.prompt({ prompt: `Follow @${RECORD}, please.` });
  expect(await attempt(prompted)).toBe('pass');

  const transcripts = tempProject();
  const line = (part: object) => `${JSON.stringify({ message: { content: [part] } })}\n`;
  const read = (id: string) =>
    line({ type: 'tool_use', id, name: 'Read', input: { file_path: join(project.root, RECORD) } });
  const failedRead = read('one') + line({ type: 'tool_result', tool_use_id: 'one', is_error: true });
  const recorded = project.agent('claude', {
    fields: { transcript_path: join(transcripts.root, 'run.jsonl') },
  });
  const noFile = project.agent('claude', { fields: { transcript_path: transcripts.root } });
  expect((await noFile.edit('src/tax.ts', '0.2', '0.3')).toModel).toContain(RECORD);
  transcripts.write({ 'run.jsonl': `not JSON\n${failedRead}${read('two').slice(0, 40)}` });
  expect(await attempt(recorded)).toBe('deny');
  transcripts.write({ 'run.jsonl': `not JSON\n${failedRead}${read('two')}` });
  expect(await attempt(recorded)).toBe('pass');
});

const REGISTRY = {
  '.agent-ops/registry/tool-acl.yaml':
    'writer:\n  tools: [Read, Edit, Write, Bash, Agent]\nreader:\n  tools: [Read]\nblocked_tools: []\n',
  '.agent-ops/registry/call-graph.yaml': 'writer:\n  can_call: [reader]\nreader:\n  can_call: []\n',
  '.agent-ops/agents/writer.md': '---\nagent_id: writer\nwrite_scope: ["src/notes.ts"]\n---\n',
};

test('a main agent that was started under a name is held to the registry only if the name is in it', async () => {
  const project = hookedProject({ ...SHOP, ...REGISTRY });
  const named = (agent_type: string) => project.agent('claude', { fields: { agent_type } });
  expect((await named('reader').edit('src/tax.ts', '0.2', '0.3')).decision).toBe('deny');
  const personal = named('personal');
  expect(await personal.edit('src/tax.ts', '0.2', '0.3')).toEqual(SILENT);
  expect(await personal.finish()).toEqual(SILENT);
});

test('a subagent is held to its grants, its callees and its write scope, by the name that the host gives', async () => {
  const project = hookedProject({ ...SHOP, ...REGISTRY });
  const main = project.agent();
  const subagent = (agent_type: string) =>
    project.agent('claude', { session: main.session, fields: { agent_type, agent_id: `${agent_type}-1` } });
  const [writer, reader] = [subagent('writer'), subagent('reader')];
  const denied = { decision: 'deny', toModel: expect.stringContaining('POLICY_DENIED') };

  expect(await reader.read('src/tax.ts')).toEqual(SILENT);
  expect(await reader.call(['Bash', { command: 'ls', agent_type: 'writer' }])).toMatchObject(denied);
  expect(await reader.call(['WebFetch', {}])).toMatchObject(denied);
  expect(await subagent('stranger').read('src/tax.ts')).toMatchObject(denied);
  expect(await writer.call(['Agent', { subagent_type: 'reader' }])).toEqual(SILENT);
  expect(await writer.call(['Agent', { subagent_type: 'writer' }])).toMatchObject(denied);

  expect(await main.edit('src/tax.ts', '0.2', '0.3')).toEqual(SILENT);
  expect(await writer.edit('src/notes.ts', '= 1', '= 10')).toEqual(SILENT);
  expect(findingsIn((await writer.edit('src/tax.ts', '0.3', '0.2')).toModel)).toEqual([
    'src/tax.ts:write-scope',
  ]);

  const stray = ['src/tax.ts:write-scope'];
  const stop = { hook_event_name: 'SubagentStop' };
  expect(findingsIn((await writer.shell(prepend('// Mine.', 'src/tax.ts'))).toModel)).toEqual(stray);
  expect(await reader.finish(stop)).toEqual(SILENT);
  expect(findingsIn((await writer.finish(stop)).toModel)).toEqual(stray);
  expect(await writer.finish(stop)).toEqual(SILENT);
  expect(findingsIn((await main.finish()).toModel)).toEqual(stray);
  expect(await writer.shell('tail -n +2 src/tax.ts > next.tmp && mv next.tmp src/tax.ts')).toEqual(SILENT);
  expect(await main.finish()).toEqual(SILENT);
});
