import { expect, test } from 'vitest';
import { BIN } from '../support/project.js';
import { hookedProject, SILENT } from './scripted-host.js';
import { SHOP, VM } from './shop.js';

const ATTENDED = { fields: { permission_mode: 'default' } };
const BREAK = ['src/index.ts', 'net: number', 'net: number, _currency: string'] as const;
const BROKEN = SHOP['src/index.ts'].replace(BREAK[1], BREAK[2]);

test("a person's yes to a break or a protected file is recorded, and holds from hook to commit", async () => {
  const project = hookedProject(SHOP);
  const agent = project.agent('claude', { ...ATTENDED, approves: true });
  const asked = await agent.edit(...BREAK);
  expect(asked).toEqual({
    decision: 'ask',
    toModel: expect.stringMatching(/^prewrite asked the user.*\n.*\n  fix: Make the parameter optional/),
    toPerson: expect.stringContaining('total'),
  });
  expect(asked.toPerson).not.toContain('fix:');
  expect((await agent.write('migrations/2.sql', 'drop table orders;\n')).decision).toBe('ask');
  expect(await agent.edit('src/tax.ts', '0.2', '0.3')).toEqual(SILENT);
  expect(await agent.finish()).toEqual(SILENT);
  expect(project.prewrite(['check']).status).toBe(0);

  expect((await agent.write('src/index.ts', VM + BROKEN)).decision, 'not theirs to decide').toBe('deny');

  const altered = await agent.call(agent.writing('migrations/3.sql', 'one;\n'), () =>
    project.write({ 'migrations/3.sql': 'two;\n' }),
  );
  expect([altered.decision, altered.toModel.match(/^prewrite:? \w+/gm)], 'altered at the prompt').toEqual([
    'ask',
    ['prewrite asked'],
  ]);
  expect(await agent.finish()).toEqual(SILENT);
});

test('where nobody is sure to be asked, it is denied', async () => {
  const project = hookedProject(SHOP);
  for (const permission_mode of ['bypassPermissions', 'dontAsk', undefined])
    expect((await project.agent('claude', { fields: { permission_mode } }).edit(...BREAK)).decision).toBe(
      'deny',
    );
  for (const host of ['codex', 'gemini', 'cursor', 'copilot'] as const)
    expect((await project.agent(host, ATTENDED).edit(...BREAK)).decision).toBe('deny');

  project.write({ 'prewrite.yaml': 'hooks: { ask: [gemini, copilot] }\n' });
  const decisions = (['claude', 'gemini', 'copilot'] as const).map(
    async (host) => (await project.agent(host, ATTENDED).edit(...BREAK)).decision,
  );
  expect(await Promise.all(decisions)).toEqual(['deny', 'ask', 'ask']);
});

test('no approval of its own making counts for an agent', async () => {
  const project = hookedProject(SHOP);
  const agent = project.agent('claude', ATTENDED);
  const stillBlocked = async () =>
    expect((await agent.finish({ stop_hook_active: false })).toModel).toMatch(/^- src\/index.ts:.*total/m);

  expect((await agent.edit(...BREAK)).decision).toBe('ask');
  const report = await agent.call(['Bash', { command: 'tee' }], () =>
    project.write({ 'src/index.ts': BROKEN }),
  );
  await stillBlocked();

  const [, id] = /id (\w+)\]/.exec(report.toModel) ?? [];
  await agent.shell(`node ${BIN} approve ${id} --reason mine`);
  const record = project.git('ls-files', '--others').trim();
  const text = project.read(record);
  await stillBlocked();
  expect(project.prewrite(['check']).status, 'nor for a commit').toBe(1);
  await agent.shell('git checkout src');
  expect((await project.agent().edit(...BREAK)).decision, 'nor for a later run').toBe('deny');
  await agent.call(['Bash', { command: 'tee' }], () =>
    project.write({ 'src/index.ts': BROKEN, [record]: null }),
  );
  expect((await project.agent().write(record, text)).decision).toBe('deny');
  expect((await agent.write(project.stateFile('calls.json'), '[]')).decision).toBe('deny');

  // The same command from the person's own terminal.
  expect(project.prewrite(['approve', `${id}`, '--reason', 'Wanted']).status).toBe(0);
  expect(await agent.finish()).toEqual(SILENT);
  expect(project.prewrite(['check']).status).toBe(0);
});

test('a yes that a command sends to the hook does not count', async () => {
  const project = hookedProject(SHOP);
  const agent = project.agent('claude', ATTENDED);
  const command = { tool: ['Bash', { command: './script' }] as const, id: 'outer' };
  await agent.send('before', command);
  await project.agent('claude', { ...ATTENDED, approves: true, session: agent.session }).edit(...BREAK);
  await agent.send('after', command);
  expect((await agent.finish()).decision).toBe('block');
});

test('a break comes with a witness, in a denial and when it is first reported', async () => {
  const project = hookedProject(SHOP);
  const agent = project.agent('gemini');
  const proof = /witness: [^]*total\([^]*fails with: .*Expected 2 arguments/;
  expect((await agent.edit(...BREAK)).toModel).toMatch(proof);
  const report = await agent.call(['run_shell_command', { command: 'tee' }], () =>
    project.write({ 'src/index.ts': BROKEN }),
  );
  expect(report.toModel).toMatch(proof);
  expect((await agent.finish()).toModel).not.toMatch(/witness|fix:/);
  await agent.start();
  expect((await agent.finish()).toModel, 'after compaction').toMatch(proof);
});
