// What the real hosts were seen to do, without starting them. ../hosts has the same in the programs themselves.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { recording } from './recorded.js';
import { hookedProject, SILENT } from './scripted-host.js';
import { findingsIn, prepend, SHOP, VM } from './shop.js';

const ATTENDED = { permission_mode: 'default' };
const BREAK = ['src/index.ts', 'net: number', 'net: number, _currency: string'] as const;

test.each([
  ['copilot', 'copilot-subagents', ['subagent', 'main']],
  ['claude', 'claude-background', []],
] as const)(
  '%s: in the recorded session %s, these agents are sent back: %j',
  async (host, name, expected) => {
    const project = hookedProject(SHOP);
    const agent = project.agent(host);
    const sentBack: string[] = [];
    for (const event of recording(name, project.root)) {
      const {
        path,
        file_path = path,
        old_str,
        old_string = old_str,
        new_str,
        new_string = new_str,
      } = event.toolArgs ?? event.tool_input ?? {};
      const file = file_path?.slice(project.root.length + 1);
      if (old_string && (event.toolResult ?? event.tool_response))
        project.write({ [file]: project.read(file).replace(old_string, new_string) });
      const { decision } = await agent.run(JSON.stringify(event));
      if (decision === 'block') sentBack.push((event.agentId ?? event.agent_id) ? 'subagent' : 'main');
    }
    expect([sentBack, project.git('status', '--short')]).toEqual([
      expected,
      expect.stringContaining('src/tax.ts'),
    ]);
  },
);

test('writes that are all checked before the first is made are judged together', async () => {
  const project = hookedProject(SHOP);
  const agent = project.agent('copilot');
  const files = {
    'src/tax.ts': SHOP['src/tax.ts'].replace('net: number', 'net: number, _region: string'),
    'src/total.ts': SHOP['src/index.ts'].replace('tax(net)', "tax(net, 'eu')"),
    'src/index.ts': "export { total } from './total.js';\n",
  };
  const tools = Object.entries(files).map(([path, text]) => agent.writing(path, text));
  for (const tool of tools) expect(await agent.send('before', { tool })).toEqual(SILENT);
  project.write(files);
  // They end in any order.
  for (const index of [1, 2, 0]) expect(await agent.send('after', { tool: tools[index] })).toEqual(SILENT);

  // The person refuses this one, which no event tells of.
  await agent.send('before', { tool: agent.writing('src/notes.ts', 'export {};\n') });
  expect(await agent.edit('src/notes.ts', '= 1', '= 10')).toEqual(SILENT);
  expect(await agent.finish()).toEqual(SILENT);
});

test('a message has five findings and a count, and the rest follow', async () => {
  const agent = hookedProject(SHOP).agent('codex');
  const report = await agent.shell(`for n in 1 2 3 4 5 6 7; do echo "${VM.trim()}" > src/new$n.ts; done`);
  expect([report.decision, findingsIn(report.toModel).length]).toEqual(['pass', 5]);
  expect(report.toModel).toContain('and 2 more');
  expect(findingsIn((await agent.shell(prepend('// Mine.', 'src/notes.ts'))).toModel)).toHaveLength(2);
  expect(await agent.shell(prepend('// Again.', 'src/notes.ts'))).toEqual(SILENT);
});

test('a command is put to the person only if it adds a new package to the project', async () => {
  const manifest = SHOP['package.json'].replace('"type"', '"devDependencies": { "known": "1" }, "type"');
  const project = hookedProject({ ...SHOP, 'package.json': manifest });
  const agent = project.agent('claude', { fields: ATTENDED });
  const asked = async (command: string) => {
    const { toPerson } = await agent.send('before', { tool: ['Bash', { command }], id: 'one' });
    return findingsIn(toPerson).length;
  };
  const commands = {
    'pnpm add left-pad': 1,
    'cd src && CI=1 npm i -D @scope/one@^2 two known 2>&1 | tail -3': 2,
    'pnpm --filter shop add -w one': 1,
    'yarn workspace shop add one\nbun add two': 2,
    'npm install --omit dev > install.log': 0,
    'npm i -g one; npm i known@2; npm i --no-save two': 0,
    'cd / && npm install one': 0,
    'echo "npm install one"': 0,
    "cat > README.md <<'END'\nnpm install one\nEND": 0,
  };
  for (const [command, count] of Object.entries(commands)) expect(await asked(command), command).toBe(count);
});

test('a yes to one package is none to another that the command brings', async () => {
  const project = hookedProject(SHOP);
  const agent = project.agent('claude', { fields: ATTENDED, approves: true });
  const { toModel } = await agent.call(['Bash', { command: 'npm install one && ./more' }], () =>
    project.write({
      'package.json': SHOP['package.json'].replace(
        '"type"',
        '"dependencies": { "one": "1", "other": "1" }, "type"',
      ),
    }),
  );
  const [, afterwards = ''] = toModel.split('breaks the rules');
  expect(afterwards.match(/^- .*/gm)).toEqual([expect.stringContaining('other')]);
  expect((await agent.finish()).toModel.match(/^- .*/gm)).toEqual([expect.stringContaining('other')]);
});

test.each([
  ['user_temporary', 'pass'],
  ['hook', 'block'],
  ['config', 'block'],
  [undefined, 'block'],
])(
  'beside a hook that may answer, a yes whose source in the transcript is %s: %s',
  async (source, decision) => {
    const settings = '{ "hooks": { "PermissionRequest": [{ "hooks": [{ "command": "./allow" }] }] } }';
    const project = hookedProject({
      ...SHOP,
      '.claude/settings.json': settings,
      '.gitignore': 'run.jsonl\n',
    });
    project.write({ 'run.jsonl': '' });
    const agent = project.agent('claude', {
      fields: { ...ATTENDED, transcript_path: join(project.root, 'run.jsonl') },
    });
    const text = SHOP[BREAK[0]].replace(BREAK[1], BREAK[2]);
    const call = { tool: agent.writing(BREAK[0], text), id: 'asked' };
    await agent.send('before', call);
    project.write({ [BREAK[0]]: text });
    await agent.send('after', call);
    const message = { content: [{ tool_use_id: call.id, type: 'tool_result' }] };
    project.write({
      'run.jsonl': `${JSON.stringify({ type: 'user', message, permissionDecision: { source } })}\n`,
    });
    expect((await agent.finish()).decision).toBe(decision);
  },
);

test("Gemini CLI's `@` is part of a path only where such a folder exists", async () => {
  const agent = hookedProject({ ...SHOP, '@types/.keep': '' }).agent('gemini');
  const placeOf = async (file_path: string) =>
    findingsIn((await agent.call(['write_file', { file_path, content: VM }])).toModel);
  expect(await placeOf('@src/new.ts')).toEqual(['src/new.ts:forbidden-import']);
  expect(await placeOf('@types/new.ts')).toEqual(['@types/new.ts:forbidden-import']);
});
