import { execFile, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { checkPair } from 'prewrite';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { adapterFor } from '../../src/hosts/hooks/adapters/index.js';
import { BIN, REPOSITORY, tempProject } from '../support/project.js';
import { DIALECTS } from './dialects.js';
import { hookedProject, HOSTS, SILENT } from './scripted-host.js';
import { SHOP, VM } from './shop.js';

const refusedFor = (cause: string) => ({ decision: 'deny', toModel: expect.stringContaining(cause) });

test('bad input is refused as a write, unless it plainly is none', async () => {
  const project = hookedProject(SHOP);
  for (const host of HOSTS) {
    const react = async (input: string) =>
      DIALECTS[host].react(await project.agent(host).run(input), 'before');
    const cut = (tool: readonly [string, unknown]) => {
      const facts = { moment: 'before', session: 's', cwd: project.root, tool, sentBack: 0 } as const;
      return JSON.stringify(DIALECTS[host].payload(facts, DIALECTS[host].events.before)).slice(0, -3);
    };
    const inputs = [
      '',
      'null',
      cut(DIALECTS[host].write('a.ts', 'a', undefined)),
      cut(DIALECTS[host].shell('ls')),
    ];
    expect(await Promise.all(inputs.map(react)), host).toMatchObject([
      refusedFor('not JSON'),
      refusedFor('names no hook event'),
      refusedFor('not JSON'),
      SILENT,
    ]);
  }
});

test("each host's sample write is denied as its adapter expects, and its settings send each event to the hook once", async () => {
  const project = hookedProject(SHOP);
  for (const host of HOSTS) {
    const adapter = await adapterFor(host);
    const denial = (content: string) => {
      const event = adapter.sampleWrite({
        cwd: project.root,
        session: host,
        path: join(project.root, 'a.ts'),
        content,
      });
      return adapter.denialIn(project.prewrite(['hook', host], `\uFEFF\uFEFF${JSON.stringify(event)}`));
    };
    expect([denial(VM), denial('export {};\n')]).toEqual([
      expect.stringContaining('forbidden-import'),
      undefined,
    ]);

    const { hooks = {} } = adapter.settings?.({ guard: 'HOOK', command: 'HOOK' }) ?? {};
    const { events, write, edit, shell } = DIALECTS[host];
    const commandsFor = (event: string, [tool]: readonly [string, unknown] = ['', '']) =>
      hooks[event]
        ?.filter(({ matcher = '.*' }: any) => new RegExp(`^(?:${matcher})$`).test(tool))
        .map((entry) => /HOOK/.exec(JSON.stringify(entry))?.[0]);
    const tools = [write('a', 'a', undefined), edit('a', 'a', 'b', 'a'), shell('ls')];
    expect(tools.map((tool) => commandsFor(events.before, tool))).toEqual([['HOOK'], ['HOOK'], ['HOOK']]);
    expect(tools.map((tool) => commandsFor(events.after, tool))).toEqual([['HOOK'], ['HOOK'], ['HOOK']]);
    for (const event of [events.start, events.prompt, events.finish])
      expect(commandsFor(event)).toEqual(['HOOK']);
  }
});

test('a broken policy refuses writes in the project and nothing else, and can be repaired', async () => {
  const project = hookedProject({ ...SHOP, 'prewrite.yaml': 'complexty: { max: 3 }\n' });
  const agent = project.agent('claude', { fields: { permission_mode: 'default' }, approves: true });
  expect(await agent.edit('src/tax.ts', '0.2', '0.3')).toMatchObject(refusedFor("unknown key 'complexty'"));
  expect(await agent.shell('ls')).toEqual(SILENT);
  expect(await agent.read('src/tax.ts')).toEqual(SILENT);
  expect(await agent.write(join(tempProject().root, 'note.ts'), VM)).toEqual(SILENT);
  expect(await agent.finish()).toEqual(SILENT);

  await agent.shell('echo "export {};" > src/new.ts');
  expect(await agent.finish()).toMatchObject({
    decision: 'block',
    toModel: expect.stringContaining('complexty'),
  });
  expect(await agent.finish()).toMatchObject({
    decision: 'pass',
    toPerson: expect.stringContaining('complexty'),
  });

  expect((await agent.write('prewrite.yaml', 'complexity: { max: 3 }\n')).decision).not.toBe('deny');
  expect(await agent.edit('src/tax.ts', '0.2', '0.3')).toEqual(SILENT);
});

test('in a fresh worktree, edits are refused with the install command until it has run', async () => {
  const manifest = JSON.stringify({
    private: true,
    packageManager: 'yarn@4.0.0',
    dependencies: { left: '1' },
  });
  const project = hookedProject({ ...SHOP, 'package.json': manifest, '.gitignore': 'node_modules\n' });
  const worktree = join(tempProject().root, 'fresh');
  project.git('worktree', 'add', worktree);
  const agent = project.agent();
  const file = join(worktree, 'src/tax.ts');
  expect(await agent.edit(file, '0.2', '0.3')).toMatchObject(
    refusedFor(`Run \`yarn install\` in ${worktree}`),
  );
  expect(
    await agent.call(['Bash', { command: 'yarn' }], () => mkdirSync(join(worktree, 'node_modules'))),
  ).toEqual(SILENT);
  expect(await agent.edit(file, '0.2', '0.3')).toEqual(SILENT);
});

test('the log stays within its bounds', async () => {
  const project = hookedProject(SHOP);
  const agent = project.agent();
  await agent.edit('src/tax.ts', '0.2', '0.3');
  const log = project.stateFile('log.jsonl');
  const oversized = readFileSync(log, 'utf8').repeat(3000);

  writeFileSync(log, `${oversized}{"version":1,"cut`);
  expect(await agent.write('src/new.ts', VM)).toMatchObject(refusedFor('forbidden-import'));
  expect(JSON.parse(project.prewrite(['log', '--format', 'json']).stdout)).toMatchObject([
    { outcome: 'denied' },
  ]);

  writeFileSync(log, oversized);
  expect(await agent.edit('src/tax.ts', '0.3', '0.4')).toEqual(SILENT);
  expect(['log.1.jsonl', 'log.jsonl'].map((name) => statSync(project.stateFile(name)).size)).toEqual([
    oversized.length,
    oversized.length / 3000,
  ]);
});

test('an unknown host is an error that names the known ones', () => {
  const { status, stderr } = spawnSync(process.execPath, [BIN, 'hook', 'other'], { encoding: 'utf8' });
  expect([status, stderr]).toEqual([2, expect.stringContaining(HOSTS.join(', '))]);
});

test('input that never ends is refused at the deadline', async () => {
  const options = { cwd: tempProject().root, env: { PREWRITE_DEADLINE_SECONDS: '0.2' } };
  const { stdout } = await promisify(execFile)(process.execPath, [BIN, 'hook', 'gemini'], options);
  expect(JSON.parse(stdout)).toEqual({ decision: 'deny', reason: expect.stringContaining('0.2 seconds') });
});

test("the manual's policy is valid", () => {
  const [, example = ''] =
    /```yaml policy\n([^`]+)/.exec(readFileSync(join(REPOSITORY, 'docs/hooks.md'), 'utf8')) ?? [];
  const policy = parse(example);
  expect(Object.keys(policy.hooks)).toEqual(['mode', 'ask', 'finishAttempts']);
  expect(checkPair({ path: 'a.ts', before: '', after: '', policy }).status).toBe('ACCEPTED');
});

test('an unknown event is passed over, unless it carries a write', async () => {
  const agent = hookedProject(SHOP).agent();
  const unknown = { hook_event_name: 'BeforeWrite' };
  expect(await agent.send('before', { tool: agent.writing('a.ts', '') }, unknown)).toMatchObject(
    refusedFor('no hook event'),
  );
  expect(await agent.send('before', { tool: ['Bash', { command: 'ls' }] }, unknown)).toEqual(SILENT);
  expect(await agent.send('start', {}, unknown)).toEqual(SILENT);
});

test.each([
  'hooks: { mode: observe }\nlayers: [\n',
  '# mode: observe\nlayers: 1\n',
  'protect: ["mode: observe"]\nlayers: 1\n',
])('a broken policy that mentions observe mode lets no write through: %j', async (policy) => {
  const agent = hookedProject({ ...SHOP, 'prewrite.yaml': policy }).agent();
  expect((await agent.write('src/new.ts', VM)).decision).toBe('deny');
});
