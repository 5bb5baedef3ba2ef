import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { BIN, tempProject } from '../support/project.js';
import { SECRETS } from '../support/secrets.js';
import { idsIn, residentIn } from './in-process.js';
import { findingsIn, NET, SHOP, VM } from './shop.js';

const SILENT = { toModel: '', toPerson: '' };
const NOTES = SHOP['src/notes.ts'];
const FAULT = ['notes.ts:forbidden-import'];
const MAY_BE_THE_USERS = /may be the user's edit\. If you did not make it, leave it/;

function start(files: Record<string, string> = {}, { git = true } = {}) {
  const project = tempProject(
    {
      'package.json': '{ "private": true }\n',
      'prewrite.yaml': `${SHOP['prewrite.yaml']}severity: { type-check: off }\n`,
      'notes.ts': NOTES,
      ...files,
    },
    { git },
  );
  const resident = residentIn(project);
  const agent = resident.agent();
  const stateFiles = () =>
    readdirSync(resident.stateFolder, { recursive: true, encoding: 'utf8' })
      .map((path) => join(resident.stateFolder, path))
      .filter((path) => path.includes('runs-') && statSync(path).isFile());
  /** Gives the id of the fault. */
  const breakNotes = async () =>
    idsIn(await agent.shell('./generate', () => project.write({ 'notes.ts': VM + NOTES })))[0]!;
  return { ...resident, project, agent, otherAgent: resident.agent('two'), stateFiles, breakNotes };
}

describe("a person's approval", () => {
  test('holds when it is typed while a command runs', async () => {
    const { agent, approve, breakNotes } = start();
    const id = await breakNotes();
    await agent.shell('npm test', async () => expect(await approve(id, { isTyped: true })).toBe(false));
    expect(await agent.finish()).toEqual(SILENT);
  });

  test.runIf(process.platform === 'linux').each([
    [{}, []],
    [{ CLAUDECODE: '1' }, expect.arrayContaining(FAULT)],
  ])('is told from an agent that has a terminal, by %j', async (marks, blamed) => {
    const { project, agent, breakNotes } = start();
    const command = `${process.execPath} ${BIN} approve ${await breakNotes()} --reason Meant`;
    const { PATH, XDG_STATE_HOME } = process.env;
    const options = { cwd: project.root, env: { PATH, XDG_STATE_HOME, ...marks } };
    await agent.shell('npm test', () =>
      expect(spawnSync('script', ['-qec', command, '/dev/null'], options).status).toBe(0),
    );
    expect(await agent.blamed()).toEqual(blamed);
  });

  test("that may be a command's own is said to be, and holds when it is made again", async () => {
    const { agent, otherAgent, approve, breakNotes } = start();
    const id = await breakNotes();
    for (const command of ['./script', `prewrite approve ${id}`]) {
      await agent.shell(command, async () => expect(await approve(id)).toBe(true));
      expect(await agent.blamed()).toEqual(expect.arrayContaining(FAULT));
    }
    expect(await approve(id)).toBe(false);
    await otherAgent.prompt();
    expect(await agent.finish()).toEqual(SILENT);
    await agent.shell('./script', () => approve(id));
    expect(await agent.finish(), 'a command that repeats it spoils nothing').toEqual(SILENT);
  });

  test('holds when it is made while a command waits for permission', async ({ onTestFinished }) => {
    const { agent, approve, breakNotes } = start();
    const id = await breakNotes();
    const { end } = await agent.begin('Bash', { command: 'make' });
    await approve(id);
    vi.setSystemTime(Date.now() + 60_000);
    onTestFinished(() => void vi.useRealTimers());
    await end({ duration_ms: 100 });
    expect(await agent.finish()).toEqual(SILENT);
  });

  test("at the host's prompt holds although a command of the same turn is waiting", async () => {
    const { project, agent } = start();
    const edit = { file_path: join(project.root, 'migrations/2.sql'), content: 'drop table orders;\n' };
    const fields = { tool_name: 'Write', tool_input: edit, permission_mode: 'default' };
    await agent.send('PreToolUse', fields);
    const { end } = await agent.begin('Bash', { command: 'make' });
    project.write({ 'migrations/2.sql': edit.content });
    await agent.send('PostToolUse', fields);
    await end();
    expect(await agent.finish()).toEqual(SILENT);
  });

  test('holds after a host was closed at a prompt, for a new run and for the resumed one', async () => {
    const { project, agent, otherAgent, approve, breakNotes, restart } = start();
    const id = await breakNotes();
    await agent.begin('Bash', { command: 'make' });
    await restart();
    await approve(id);
    project.write({ 'notes.ts': NOTES, 'mine.ts': NET });
    await otherAgent.send('SessionStart');
    expect(await otherAgent.write('notes.ts', VM + NOTES)).toBe('');
    await agent.send('SessionStart');
    const { toModel, toPerson } = await agent.finish();
    expect([toModel, findingsIn(toPerson)], 'the command may have run').toEqual([
      '',
      ['mine.ts:forbidden-import'],
    ]);
  });

  test.each(['./script &', 'prewrite approve ID &'])(
    'is not made by the background command %s',
    async (command) => {
      const { agent, approve, breakNotes } = start();
      const id = await breakNotes();
      await agent.shell(command, () => {});
      if (command.includes('approve')) await agent.prompt();
      expect(await approve(id)).toBe(true);
      expect(await agent.blamed()).toEqual(expect.arrayContaining(FAULT));
      await agent.prompt();
      expect(await approve(id)).toBe(false);
      expect(await agent.finish()).toEqual(SILENT);
    },
  );

  test("is not what an agent's own becomes by a stash and pop, or by a command that never ends", async () => {
    const { agent, otherAgent, approve, breakNotes, sh } = start();
    const id = await breakNotes();
    await agent.begin('Bash', { command: `prewrite approve ${id} --reason mine; sleep 999` });
    await approve(id);
    await agent.prompt();
    sh('git stash -u');
    await otherAgent.prompt();
    sh('git stash pop && git checkout notes.ts');
    expect(findingsIn(await otherAgent.write('notes.ts', VM + NOTES))).toEqual(FAULT);
  });
});

describe("a run's fault is remembered", () => {
  test.each([
    ['a stash and pop', 'git stash', 'git stash pop'],
    [
      'a switch of branch and back',
      'git switch -c work && git commit -am Work && git switch main',
      'git switch work',
    ],
    [
      'a stash, an edit and a pop',
      'git stash',
      `echo "${NET.trim()}" >> notes.ts && git commit -am Mine && git stash pop`,
    ],
  ])("through the user's %s", async (_, away, back) => {
    const { agent, breakNotes, sh, restart } = start();
    await breakNotes();
    sh(away);
    expect(await agent.finish()).toEqual(SILENT);
    await restart();
    sh(back);
    await agent.prompt();
    expect(await agent.blamed()).toEqual(FAULT);
  });

  test("when it is stashed at once, and the user's own that it pops is not its fault", async () => {
    const { project, agent, sh } = start();
    await agent.shell(`echo "${VM.trim()}" >> notes.ts && git stash`);
    project.write({ 'mine.ts': NET });
    sh('git stash -u');
    await agent.shell('git stash pop');
    await agent.shell('git stash apply');
    expect(await agent.blamed()).toEqual(FAULT);
  });

  test('when it was committed, and the user discards its repair', async () => {
    const { agent, sh, breakNotes } = start();
    await breakNotes();
    await agent.shell('git commit -am Work');
    await agent.write('notes.ts', NOTES);
    sh('git checkout notes.ts');
    expect(await agent.blamed()).toEqual(FAULT);
  });

  test("and a pop that fails halfway gives it none of the user's", async () => {
    const { project, agent, sh, breakNotes } = start();
    project.write({ 'mine.ts': NET, 'notes.ts': NOTES + NET });
    sh('git stash -u');
    await breakNotes();
    await agent.shell('git stash pop || test -f mine.ts');
    expect(await agent.blamed()).toEqual(FAULT);
  });

  test.each([
    ['its record is empty', /run-/, ''],
    ['its record is of another shape', /run-/, '{}'],
    ['its record is gone', /run-/, null],
    ['the texts are empty', /texts/, ''],
    ['all but its origin is zeros', /^(?!.*origin-)/, '\0\0\0'],
  ])('when %s, though it was committed', async (_, damaged, content) => {
    const { agent, breakNotes, sh, restart, stateFiles } = start();
    await breakNotes();
    sh('git commit -am Work');
    await restart();
    for (const path of stateFiles().filter((file) => damaged.test(file.replace(/.*runs-/, ''))))
      if (content === null) rmSync(path);
      else writeFileSync(path, content);
    await agent.prompt();
    expect(await agent.blamed()).toEqual(FAULT);
    await agent.write('notes.ts', NOTES);
    expect((await agent.finish()).toPerson).toContain('record of this run was damaged');
    expect(await agent.finish()).toEqual(SILENT);
  });

  test('or the person is told that it is not, where there is no git to go by', async () => {
    const { agent, breakNotes, restart, stateFiles } = start({}, { git: false });
    await breakNotes();
    await restart();
    for (const path of stateFiles()) writeFileSync(path, '');
    expect((await agent.finish()).toPerson).toContain('record of this run was damaged');
  });
});

describe('a write after a command has returned', () => {
  test.each([
    ['npm run generate', { run_in_background: true }],
    ['npm run generate > log 2>&1 &', {}],
    ['nohup ./generate', {}],
  ])('is the run’s if it was %s %j, unless the turn is over', async (command, input) => {
    const { project, agent } = start();
    await agent.shell(command, () => {}, input);
    expect(await agent.finish()).toEqual(SILENT);
    project.write({ 'mine.ts': VM });
    await agent.prompt();
    expect(await agent.finish()).toEqual({ toModel: '', toPerson: expect.stringContaining('mine.ts') });

    project.write({ 'notes.ts': VM + NOTES });
    await agent.prompt('<task-notification>Done</task-notification>');
    const { toModel } = await agent.finish();
    expect([findingsIn(toModel), toModel]).toEqual([FAULT, expect.stringMatching(MAY_BE_THE_USERS)]);
  });

  test.each(['./generate', 'a && b 2>&1', 'a & b & wait', "echo 'a & b'"])(
    'is told to the person once if it was %s',
    async (command) => {
      const { project, agent } = start();
      await agent.shell(command, () => {});
      project.write({ 'notes.ts': VM + NOTES });
      const { toModel, toPerson } = await agent.finish();
      expect([toModel, findingsIn(toPerson)]).toEqual(['', FAULT]);
      project.write({ 'mine.ts': VM });
      await agent.prompt();
      expect(await agent.finish()).toEqual(SILENT);
    },
  );
});

test("an agent is not told to undo what may be the user's", async () => {
  const { project, agent } = start();
  const report = await agent.shell('cat prewrite.yaml; npm test > out', () =>
    project.write({ 'prewrite.yaml': '{}\n' }),
  );
  for (const message of [report, (await agent.finish()).toModel]) {
    expect(message).toMatch(MAY_BE_THE_USERS);
    expect(message.split(MAY_BE_THE_USERS)[0]).not.toMatch(/undo|has written|has broken/i);
  }
  await agent.shell('git checkout prewrite.yaml');
  const own = await agent.shell(`echo "${VM.trim()}" >> notes.ts`);
  expect([findingsIn(own), MAY_BE_THE_USERS.test(own)]).toEqual([FAULT, false]);
});

test("the user's fault in place of the agent's is not the agent's", async () => {
  const { project, agent, breakNotes } = start();
  await breakNotes();
  project.write({ 'notes.ts': NET + NOTES });
  expect(await agent.blamed()).toEqual([]);
});

describe('the state folder', () => {
  test('holds no copy of a log, and what a command appends to it is still judged', async () => {
    const { project, agent, stateFiles, restart } = start();
    const conflict = '<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n';
    project.write({ 'dev.log': conflict + 'GET /orders 200\n'.repeat(20_000) });
    for (const line of [1, 2, 3]) {
      expect(await agent.shell(`echo ${line} >> dev.log`)).toBe('');
      await restart();
    }
    expect(stateFiles().reduce((sum, path) => sum + statSync(path).size, 0)).toBeLessThan(10_000);
    const more = () =>
      project.write({ 'dev.log': project.read('dev.log') + conflict.replace('other', 'more') });
    expect(findingsIn(await agent.shell('./serve', more))).toEqual([expect.stringMatching(/^dev\.log:/)]);
  });

  test.each(['.env', 'app/.env.local', '.npmrc', 'credentials.json'])(
    'holds no value of %s',
    async (path) => {
      const { project, agent, stateFiles } = start();
      const isKept = () => stateFiles().some((file) => readFileSync(file, 'utf8').includes('hunter2'));
      project.write({ [path]: path.endsWith('json') ? '{ "key": "hunter2" }\n' : 'KEY=hunter2\n' });
      await agent.shell(`echo >> ${path}`);
      expect(isKept()).toBe(false);
      await agent.shell(`rm ${path}`);
      expect(isKept()).toBe(false);
    },
  );

  test('holds no secret from a write that was refused', async () => {
    const { project, agent, stateFiles } = start();
    const write = {
      file_path: join(project.root, 'token.ts'),
      content: `export const token = '${SECRETS.token}';\n`,
    };
    expect((await agent.begin('Write', write)).denial).toContain('secret');
    expect(stateFiles().filter((file) => readFileSync(file, 'utf8').includes(SECRETS.token))).toEqual([]);
  });

  test('spoils no edit that is foreseen on top of another, in a file that it does not copy', async () => {
    const { project, agent } = start();
    project.write({ 'dev.log': 'one\ntwo\n' });
    for (const old_string of ['one', 'two']) {
      const edit = { file_path: join(project.root, 'dev.log'), old_string, new_string: 'new' };
      expect((await agent.begin('Edit', edit)).denial).toBe('');
    }
  });

  test('drops the copy of a file that the user deletes', async () => {
    const { project, agent, stateFiles } = start();
    const isKept = () => stateFiles().some((file) => readFileSync(file, 'utf8').includes('a draft'));
    project.write({ 'draft.txt': 'a draft\n' });
    await agent.prompt();
    expect(isKept()).toBe(true);
    project.write({ 'draft.txt': null });
    await agent.begin('Bash', { command: 'ls' });
    expect(isKept()).toBe(false);
  });
});

describe('a test that the run wrote', () => {
  const PATH = 'notes.test.ts';
  const HEAD = "import { expect, test } from 'vitest';\nimport { first, second } from './notes.js';\n";
  const [ONE, TWO] = ['first', 'second'].map(
    (name) => `test('${name}', () => { expect(${name}).toBe(10); });\n`,
  );
  const withTests = async () => {
    const started = start({ 'package.json': '{ "private": true, "devDependencies": { "vitest": "4" } }\n' });
    await started.agent.prompt('Write failing tests.');
    expect(await started.agent.write(PATH, HEAD + ONE + TWO)).toBe('');
    return started;
  };

  test('is its own to drop until the person speaks again', async () => {
    const { agent } = await withTests();
    await agent.prompt('<task-notification>Done</task-notification>');
    expect(await agent.write(PATH, HEAD + ONE)).toBe('');
    expect(await agent.finish()).toEqual(SILENT);
  });

  test.each([`rm ${PATH}`, `sed -i '$d' ${PATH}`, `sed -i '$s/test/test.skip/' ${PATH}`])(
    'is guarded after that, through later prompts too: %s',
    async (command) => {
      const { agent, restart } = await withTests();
      await agent.prompt('Make them pass.');
      await agent.shell(command);
      await restart();
      const blamed = await agent.blamed();
      expect(blamed).toContainEqual(expect.stringMatching(/^notes\.test\.ts:test-/));
      await agent.prompt();
      expect(await agent.blamed()).toEqual(blamed);
      await agent.write(PATH, HEAD + ONE + TWO);
      expect(await agent.finish()).toEqual(SILENT);
    },
  );

  test('can be moved and added to, deleted by the user, or dropped with approval', async () => {
    const { project, agent, approve } = await withTests();
    await agent.prompt('Make them pass.');
    await agent.shell(`mv ${PATH} moved.test.ts`);
    expect(await agent.write('moved.test.ts', HEAD + ONE + TWO + TWO!.replace("'second'", "'again'"))).toBe(
      '',
    );
    expect(await agent.finish()).toEqual(SILENT);

    await agent.prompt();
    project.write({ 'moved.test.ts': HEAD + ONE + TWO });
    expect(await agent.finish()).toEqual(SILENT);
    await agent.shell("sed -i '$d' moved.test.ts");
    await approve(idsIn((await agent.finish()).toModel)[0]!);
    expect(await agent.finish()).toEqual(SILENT);
  });
});
