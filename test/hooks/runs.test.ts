/** @module-tag long */
import { describe, expect, test } from 'vitest';
import { hookedProject, HOSTS, SILENT } from './scripted-host.js';
import { findingsIn, SHOP, VM } from './shop.js';
import { wholeRun } from './whole-run.js';

describe('a bad edit denied and repaired, a two-file refactor, a shell write caught, a clean finish', () => {
  test.each([...HOSTS, 'opencode'] as const)('%s', async (host) => {
    const project = hookedProject(SHOP);
    await wholeRun(project, project.agent(host));
  });
});

test("Cursor and Copilot get answers in their own form from the hooks in Claude Code's settings", async () => {
  const project = hookedProject(SHOP);
  const cursor = project.agent('cursor', { installedFor: 'claude' });
  expect((await cursor.write('src/new.ts', VM)).decision).toBe('deny');
  expect(await cursor.write('src/new.ts', 'export {};\n')).toEqual(SILENT);

  const copilot = project.agent('copilot', { installedFor: 'claude' });
  const event = { session_id: 'code', timestamp: '2026-01-01T00:00:00Z', cwd: project.root };
  const patch = `*** Begin Patch\n*** Add File: src/other.ts\n+${VM}*** End Patch\n`;
  const send = (fields: object) => copilot.run(JSON.stringify({ ...event, ...fields }));
  for (const [tool_name, tool_input] of [
    ['Edit', patch],
    ['Write', { path: 'src/other.ts', file_text: VM }],
    ['create_file', { filePath: `${project.root}/src/other.ts`, content: VM }],
  ]) {
    expect(await send({ hook_event_name: 'PreToolUse', tool_name, tool_input })).toMatchObject({
      permissionDecision: 'deny',
      hookSpecificOutput: { permissionDecisionReason: expect.stringContaining('forbidden-import') },
    });
  }

  project.write({ 'src/other.ts': VM });
  await send({ hook_event_name: 'PostToolUse', tool_name: 'run_in_terminal', tool_input: { command: 'x' } });
  expect(await send({ hook_event_name: 'Stop', stop_hook_active: false })).toMatchObject({
    decision: 'block',
    hookSpecificOutput: { hookEventName: 'Stop', decision: 'block' },
  });
});

test('a finish is sent back three times, and then the person is told', async () => {
  const project = hookedProject(SHOP);
  for (const host of HOSTS) {
    const agent = project.agent(host);
    await agent.shell(`echo "${VM.trim()}" > src/${host}.ts`);
    const finishes = [await agent.finish(), await agent.finish(), await agent.finish(), await agent.finish()];
    expect(finishes.map(({ decision }) => decision)).toEqual(['block', 'block', 'block', 'pass']);
    expect(finishes[2]?.toModel).toContain('last reminder');
    expect(findingsIn(finishes[3]?.toPerson ?? '')).toEqual([`src/${host}.ts:forbidden-import`]);
    await agent.prompt();
    expect((await agent.finish()).decision).toBe('block');
  }
  expect(await project.agent('cursor').finish({ status: 'aborted' })).toEqual(SILENT);
});

test('a warning reaches the model when it arises and the person at the finish, once each', async () => {
  const project = hookedProject({
    ...SHOP,
    'prewrite.yaml': `${SHOP['prewrite.yaml']}severity: { forbidden-import: warn }\n`,
  });
  const agent = project.agent();
  const written = await agent.write('src/new.ts', VM);
  expect([written.decision, findingsIn(written.toModel)]).toEqual(['pass', ['src/new.ts:forbidden-import']]);
  expect(await agent.edit('src/tax.ts', '0.2', '0.3')).toEqual(SILENT);
  const finish = await agent.finish();
  expect([finish.decision, findingsIn(finish.toPerson)]).toEqual(['pass', ['src/new.ts:forbidden-import']]);
  expect(await agent.finish()).toEqual(SILENT);
});

test('observe mode blocks nothing, and the log says what it would have blocked', async () => {
  const project = hookedProject({
    ...SHOP,
    'prewrite.yaml': `${SHOP['prewrite.yaml']}hooks: { mode: observe }\n`,
  });
  const agent = project.agent();
  expect(await agent.write('src/new.ts', VM)).toEqual(SILENT);
  expect(await agent.edit('src/tax.ts', 'absent', 'text')).toEqual(SILENT);
  expect(await agent.run('{ broken')).toEqual({});
  const finish = await agent.finish();
  expect([finish.decision, findingsIn(finish.toPerson)]).toEqual(['pass', ['src/new.ts:forbidden-import']]);

  const log = JSON.parse(project.prewrite(['log', '--format', 'json']).stdout);
  expect(
    log.map((entry: any) => [entry.occasion, entry.outcome, entry.observed, entry.violations[0].rule]),
  ).toEqual([
    ['Write', 'denied', true, 'forbidden-import'],
    ['Edit', 'denied', true, 'edit-mismatch'],
    ['Stop', 'sent-back', true, 'forbidden-import'],
  ]);
  expect(project.prewrite(['log', '-n', '1']).stdout).toMatch(
    /^\S+ claude Stop: sent-back \(observed only\)\n {2}src\/new.ts:1 \[forbidden-import, id \w+\] .+\n$/,
  );
  expect(project.prewrite(['log', '--summary']).stdout.split('\n')).toEqual([
    'violations  warnings  rule',
    '         1         0  edit-mismatch',
    '         1         0  forbidden-import',
    '',
  ]);
});
