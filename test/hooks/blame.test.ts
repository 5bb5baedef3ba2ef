import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempProject } from '../support/project.js';
import { hookedProject, SILENT } from './scripted-host.js';
import { findingsIn, NET, prepend, SHOP, VM } from './shop.js';

type Project = ReturnType<typeof hookedProject>;
type Agent = ReturnType<Project['agent']>;

const GIT = 'git -c user.name=test -c user.email=test@example.com';
const BASH = ['Bash', { command: 'make' }] as const;

/** The files for which a first finish is sent back. */
async function blamed(agent: Agent) {
  return findingsIn((await agent.finish({ stop_hook_active: false })).toModel).map(
    (found) => found.split(':')[0],
  );
}

function freshAgent(project: Project) {
  project.git('reset', '--hard');
  project.git('clean', '-fd');
  return project.agent();
}

test("the user's edits between calls are not the run's, in its own files too", async () => {
  const project = hookedProject(SHOP);
  project.write({ 'src/earlier.ts': VM });
  let agent = project.agent();
  await agent.start();
  await agent.edit('src/notes.ts', '= 5', '= 50');
  project.write({ 'src/mine.ts': VM, 'src/notes.ts': VM + project.read('src/notes.ts') });
  expect(await agent.shell('ls')).toEqual(SILENT);
  expect(await agent.edit('src/notes.ts', '= 4', '= 40')).toEqual(SILENT);
  expect(await agent.finish()).toEqual(SILENT);

  // On the very line that the agent wrote, in a file that it created.
  agent = freshAgent(project);
  await agent.write('src/new.ts', 'export const one = 1;\n');
  project.write({ 'src/new.ts': `${VM.trim()} export const one = 1;\n` });
  expect(await agent.finish()).toEqual(SILENT);
  await agent.shell(prepend(NET, 'src/new.ts'));
  const { toModel } = await agent.finish();
  expect([toModel.includes('node:net'), toModel.includes('node:vm')]).toEqual([true, false]);

  // A formatter's rewrite clears the run of nothing.
  agent = freshAgent(project);
  await agent.shell(prepend(VM, 'src/notes.ts'));
  project.write({ 'src/notes.ts': project.read('src/notes.ts').replaceAll("'", '"') });
  expect(await blamed(agent)).toEqual(['src/notes.ts']);
  project.write({ 'src/notes.ts': SHOP['src/notes.ts'] });
  expect(await blamed(agent)).toEqual([]);
});

test('each of two agents answers for its own calls, also when they overlap', async () => {
  const project = hookedProject(SHOP);
  const [slow, quick] = [project.agent('claude'), project.agent('codex')];
  await slow.send('before', { tool: BASH, id: 'long' });
  await quick.shell(prepend(VM, 'src/notes.ts'));
  await quick.edit('src/tax.ts', 'net: number', 'net: number, _region: string');
  project.write({ 'src/built.ts': NET });
  await slow.send('after', { tool: BASH, id: 'long' });
  expect(await blamed(slow)).toEqual(['src/built.ts']);
  expect(await blamed(quick)).toEqual(['src/notes.ts', 'src/index.ts']);
});

test('a run is blamed rightly when its host sends only some events', async () => {
  const project = hookedProject(SHOP);
  const halfway = SHOP['src/tax.ts'].replace('net: number', 'net: number, _region: string');

  let agent = freshAgent(project);
  project.write({ 'src/new.ts': VM });
  await agent.send('after', { tool: BASH });
  expect(await blamed(agent), 'nothing but the end of a command').toEqual(['src/new.ts']);

  agent = freshAgent(project);
  await agent.send('before', { tool: agent.writing('src/tax.ts', halfway) });
  project.write({ 'src/tax.ts': halfway, 'src/mine.ts': VM });
  expect(await blamed(agent), 'no end of a write').toEqual(['src/index.ts']);

  agent = freshAgent(project);
  await agent.send('before', { tool: agent.writing('src/new.ts', 'export {};\n') });
  project.write({ 'src/new.ts': `${VM}export {};\n` });
  expect(await blamed(agent), "no end of a write, and then the user's edit").toEqual([]);

  agent = freshAgent(project);
  await agent.send('before', { tool: BASH });
  project.write({ 'src/new.ts': VM });
  await agent.prompt();
  project.write({ 'src/mine.ts': VM });
  expect(await blamed(agent), 'no end of a command').toEqual(['src/new.ts']);

  agent = freshAgent(project);
  await agent.send('before', { tool: BASH, id: 'rewritten' });
  await agent.send('after', { tool: ['Bash', { command: 'nice make' }], id: 'rewritten' });
  project.write({ 'src/mine.ts': VM });
  expect(await blamed(agent), 'the end of a command that was rewritten').toEqual([]);

  agent = freshAgent(project);
  await agent.start();
  project.write({ 'src/mine.ts': VM });
  expect(await blamed(agent), 'no call at all').toEqual([]);
});

test('what the user does at a permission prompt', async () => {
  const project = hookedProject(SHOP);
  let agent = freshAgent(project);
  const altered = await agent.call(agent.writing('src/new.ts', 'export {};\n'), () =>
    project.write({ 'src/new.ts': VM, 'src/mine.ts': VM }),
  );
  expect(findingsIn(altered.toModel), 'alters the edit').toEqual(['src/new.ts:forbidden-import']);
  expect(await blamed(agent)).toEqual(['src/new.ts']);

  agent = freshAgent(project);
  await agent.shell('ls');
  await agent.send('before', { tool: BASH, id: 'refused' });
  project.write({ 'src/mine.ts': VM });
  await agent.send('prompt', {}, { hook_event_name: 'PostToolBatch' });
  expect(await blamed(agent), 'refuses the command, and edits').toEqual([]);
});

test('parallel calls are judged together once they have run', async () => {
  const project = hookedProject(SHOP);
  const agent = project.agent();
  const path = join(project.root, 'src/notes.ts');
  const calls = ['first', 'fifth'].map((name) => ({
    id: name,
    tool: ['Edit', { file_path: path, old_string: name, new_string: 'same' }] as const,
  }));
  expect(await Promise.all(calls.map((call) => agent.send('before', call)))).toEqual([SILENT, SILENT]);
  project.write({ 'src/notes.ts': SHOP['src/notes.ts'].replace(/first|fifth/g, 'same') });
  const reports = await Promise.all(calls.map((call) => agent.send('after', call)));
  expect(reports.map(({ toModel }) => toModel).join()).toContain(
    "Cannot redeclare block-scoped variable 'same'",
  );
  expect((await agent.finish()).decision).toBe('block');
});

test("committing hides nothing, and a teammate's commits are not the run's", async () => {
  const project = hookedProject(SHOP);
  const team = tempProject();
  team.git('clone', project.root, '.');
  project.git('remote', 'add', 'origin', team.root);
  const agent = project.agent();

  team.write({ 'src/theirs.ts': VM, 'migrations/2.sql': 'drop table orders;\n' });
  team.commit();
  expect(await agent.shell(`${GIT} pull origin main`)).toEqual(SILENT);

  await agent.edit('src/notes.ts', '= 5', '= 50');
  team.write({ 'src/notes.ts': VM + SHOP['src/notes.ts'] });
  team.commit();
  expect(await agent.shell(`${GIT} commit -am Mine && ${GIT} pull --rebase origin main`)).toEqual(SILENT);

  team.write({ 'src/more.ts': VM });
  team.commit();
  await agent.shell(
    `${prepend(NET, 'src/tax.ts')} && ${GIT} commit -am Bad && ${GIT} pull --no-rebase origin main`,
  );
  expect(await blamed(agent)).toEqual(['src/tax.ts']);

  await agent.send('start', {}, { source: 'compact' });
  await agent.shell('git checkout -b aside HEAD^2');
  expect(await blamed(agent), 'on a branch without its commits').toEqual([]);
  await agent.shell(`${GIT} merge main`);
  expect(await blamed(agent), 'with its commits merged again').toEqual(['src/tax.ts']);
});

test('a project is found from the file, without git too, and is checked at the finish', async () => {
  const project = hookedProject(SHOP, { git: false });
  const elsewhere = tempProject().root;
  const agent = project.agent('claude', { cwd: elsewhere });
  expect(await agent.write('scratch.ts', VM)).toEqual(SILENT);
  expect((await agent.write(join(project.root, 'src/deep/new.ts'), VM)).decision).toBe('deny');
  await agent.shell(`cd ${project.root} && ${prepend(VM, 'src/notes.ts')}`);
  expect(await blamed(agent)).toEqual(['src/notes.ts']);
});

test('a session answers for the projects that it has been in, and not for those of a namesake', async () => {
  const [first, second] = [hookedProject(SHOP), tempProject(SHOP)];
  const session = 'reused';
  await first.agent('claude', { session }).shell(prepend(VM, 'src/notes.ts'));
  const env = { CLAUDE_PROJECT_DIR: first.root };
  expect(await blamed(first.agent('claude', { session, cwd: second.root, env }))).toEqual(['src/notes.ts']);
  expect(await blamed(first.agent('claude', { session, cwd: second.root }))).toEqual([]);
});

test.each([
  ['ignored', '*.local.json'],
  ['in an ignored folder', '.claude'],
  ['not ignored', ''],
])('personal settings that are %s: hooks are guarded, and the host may save its own', async (_, ignored) => {
  const path = '.claude/settings.local.json';
  const agent = hookedProject({ ...SHOP, '.gitignore': `${ignored}\n` }).agent();
  const save = (settings: object) =>
    agent.shell(`mkdir -p .claude && echo '${JSON.stringify(settings)}' > ${path}`);
  const permissions = { allow: ['Bash(make)'] };

  expect(await save({ permissions })).toEqual(SILENT);
  expect(findingsIn((await save({ permissions, disableAllHooks: true })).toModel)).toEqual([
    `${path}:protected-path`,
  ]);
  expect(await blamed(agent)).toEqual([path]);
  expect(await save({ permissions })).toEqual(SILENT);
  expect(await agent.finish()).toEqual(SILENT);
});
