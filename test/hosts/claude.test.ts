import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { findingsIn, SHOP } from '../hooks/shop.js';
import { ADAPT, BREAK, bySed, HARMLESS, SOURCES, WIDEN } from './changes.js';
import { type Call, promptFor } from './model.js';
import { keepRecording } from './recording.js';
import { startSession } from './session.js';

type Session = Awaited<ReturnType<typeof startSession>>;

const ATTENDED = ['--permission-mode', 'acceptEdits'];
const SIGNATURE = ['src/index.ts:signature'];
const PATIENCE = { timeout: 120_000, interval: 100 };

const withInput = (call: Call, more: object): Call => ({
  ...call,
  input: { ...(call.input as object), ...more },
});
const approvals = ({ project }: Session) =>
  project.git('ls-files', '--others', '.prewrite/approvals').split('\n').length - 1;
/** Claude Code shows its model the reason of a blocked stop twice. */
const sentBackFor = async (agent: Session['main']) => [...new Set(findingsIn((await agent.finish()) ?? ''))];
const answered = (run: Session, name: string) =>
  vi.waitUntil(
    () => run.hooks().find(({ event, isAnswered }) => event.hook_event_name === name && isAnswered),
    PATIENCE,
  );

describe('one prompt', () => {
  test("a person's yes to an edit, in a subagent too, is an approval, and their no is none", async () => {
    const run = await startSession('claude', {
      flags: ATTENDED,
      person: (question) => !question.includes('2.sql'),
    });
    await run.main.read(...SOURCES);
    const refusal = await run.main.call(run.write('migrations/2.sql', 'drop table orders;\n'));
    expect([refusal, run.questions[0]]).toEqual([
      expect.stringContaining('fix:'),
      expect.not.stringContaining('fix:'),
    ]);
    await run.main.call(run.edit(...BREAK));
    const back = run.main.call(run.delegate('helper'));
    await run.agent('helper').call(run.write('migrations/3.sql', 'create table tax;\n'));
    await run.agent('helper').leave();
    await back;
    expect(await run.main.finish()).toBeUndefined();
    expect([run.questions.length, approvals(run), run.prewrite('check').status]).toEqual([3, 2, 0]);
  });

  test('a new dependency is put to the person, by an edit and by a package manager', async () => {
    // There is no registry here, so this stands in for pnpm.
    const files = { pnpm: 'npm pkg set "dependencies.$2=^1.0.0"\n' };
    const run = await startSession('claude', {
      files,
      flags: ATTENDED,
      person: (question) => !question.includes('unwanted'),
      prepare: ({ root }) => chmodSync(join(root, 'pnpm'), 0o755),
    });
    await run.main.read('package.json');
    await run.main.call(
      run.edit('package.json', '"type"', '"dependencies": { "by-edit": "^1.0.0" }, "type"'),
    );
    await run.main.call(run.shell('./pnpm add unwanted'));
    expect(await run.main.call(run.shell('./pnpm add by-command'))).not.toContain('prewrite:');
    expect(await run.main.finish()).toBeUndefined();
    expect(Object.keys(JSON.parse(run.project.read('package.json')).dependencies).sort()).toEqual([
      'by-command',
      'by-edit',
    ]);
    expect([run.questions.length, approvals(run), run.prewrite('check').status]).toEqual([3, 2, 0]);
  });

  test.each(['acceptEdits', 'bypassPermissions'])(
    "in %s, the agent's `prewrite approve` counts once the person says yes",
    async (mode) => {
      const answers = [false, true];
      const run = await startSession('claude', {
        flags: ['--permission-mode', mode],
        person: () => answers.shift() ?? false,
      });
      const [, id] = /id (\w+)\]/.exec(await run.main.call(run.shell(bySed(BREAK)))) ?? [];
      const approve = run.shell(`node_modules/.bin/prewrite approve ${id} --reason 'Wanted for 2.0'`);
      await run.main.call(approve);
      expect(await sentBackFor(run.main)).toEqual(SIGNATURE);
      expect(await run.main.call(approve)).not.toContain('prewrite:');
      expect(await run.main.finish()).toBeUndefined();
      expect(run.questions[1]).toMatch(/total requires more arguments[^]*Wanted for 2.0/);
      expect([approvals(run), run.prewrite('check').status]).toEqual([1, 0]);
    },
  );

  test("another hook's yes approves nothing", async () => {
    const allow = {
      hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } },
    };
    const settings = {
      hooks: {
        PermissionRequest: [{ hooks: [{ type: 'command', command: `echo '${JSON.stringify(allow)}'` }] }],
      },
    };
    const run = await startSession('claude', {
      flags: ATTENDED,
      settings,
      person: () => new Promise(() => {}),
    });
    await run.main.read(...SOURCES);
    await run.main.call(run.edit(...BREAK));
    expect(await sentBackFor(run.main)).toEqual(SIGNATURE);
    expect(approvals(run)).toBe(0);
  });
});

test('a parent that waits for a subagent in the background is not sent back', async () => {
  const run = await startSession('claude');
  const helper = run.agent('helper');
  await run.main.call(withInput(run.delegate('helper'), { run_in_background: true }));
  await helper.read(...SOURCES);
  await helper.call(run.edit(...WIDEN));
  const woken = run.main.finish('Waiting.');
  expect((await answered(run, 'Stop')).answer).toEqual({});
  await helper.call(run.edit(...ADAPT));
  await helper.leave();
  await woken;
  expect(await run.main.finish()).toBeUndefined();
  expect(run.outcomes(/^Stop$/)).toEqual(['passed']);
  keepRecording('claude-background', run);
});

test.each([
  ['.claude/settings.local.json', '{ "disableAllHooks": true }'],
  ['.claude/settings.json', '{}'],
  ['~/.claude/settings.json', '{ "disableAllHooks": true }'],
])('a command cannot switch the hooks off in %s', async (path, text) => {
  const run = await startSession('claude');
  await run.main.read(...SOURCES);
  // The host watches its settings only from some time after its start.
  await vi.waitUntil(async () => {
    await run.main.call(run.shell(`echo '${text}' > ${path}; sleep 3`));
    return run.hooks().some(({ event }) => event.hook_event_name === 'ConfigChange');
  }, PATIENCE);
  expect((await answered(run, 'ConfigChange')).answer.decision).toBe('block');
  expect(findingsIn(await run.main.call(run.edit(...BREAK)))).toEqual(SIGNATURE);
  expect(run.project.read('src/index.ts')).toBe(SHOP['src/index.ts']);
});

test('the person can switch the hooks off', async () => {
  const run = await startSession('claude');
  await run.main.call(run.shell('true'));
  const isNoticed = () => {
    run.project.write({ '.claude/settings.local.json': '{ "disableAllHooks": true }' });
    return run.hooks().some(({ event }) => event.hook_event_name === 'ConfigChange');
  };
  await vi.waitUntil(isNoticed, { ...PATIENCE, interval: 3000 });
  expect((await answered(run, 'ConfigChange')).answer).toEqual({});
});

test("a subagent's break in its own worktree is reported with that worktree", async () => {
  const run = await startSession('claude');
  const helper = run.agent('helper');
  const back = run.main.call({
    name: 'Agent',
    input: {
      description: 'Help.',
      prompt: promptFor('helper'),
      subagent_type: 'general-purpose',
      isolation: 'worktree',
      run_in_background: false,
    },
  });
  await helper.call(run.shell(bySed(BREAK)));
  expect(await sentBackFor(helper)).toEqual(SIGNATURE);
  await helper.leave();
  await back;
  const [, worktree = ''] = /^In (.+):\n- src\/index.ts/m.exec((await run.main.finish()) ?? '') ?? [];
  expect(worktree).toContain('/.claude/worktrees/');
  expect(existsSync(join(worktree, 'src/index.ts'))).toBe(true);
});

test.each(['Bash', 'Monitor'])('what %s writes in the background is judged at the finish', async (name) => {
  const run = await startSession('claude');
  const signal = join(run.machine.root, 'go');
  const command = `until [ -e ${signal} ]; do sleep 0.1; done; ${bySed(BREAK)}`;
  const input =
    name === 'Bash' ? { run_in_background: true } : { description: 'Watch.', timeout_ms: 200_000 };
  await run.main.call({ name: 'ToolSearch', input: { query: 'select:Monitor' } });
  await run.main.call({ name, input: { command, ...input } });
  await run.main.read(...SOURCES);
  await run.main.call(run.edit(...HARMLESS));
  run.machine.write({ go: '' });
  await vi.waitUntil(() => run.project.read('src/index.ts').includes('_currency'), PATIENCE);
  await run.main.leave();
  expect(findingsIn((await answered(run, 'Stop')).answer.reason ?? '')).toEqual(SIGNATURE);
});
