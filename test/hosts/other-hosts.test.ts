import { readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { findingsIn, SHOP, VM } from '../hooks/shop.js';
import { BREAK, bySed, HARMLESS, readersOnly, SOURCES, undone, WIDEN } from './changes.js';
import { promptFor } from './model.js';
import { codexScript } from './programs.js';
import { keepRecording } from './recording.js';
import { startSession } from './session.js';

const SIGNATURE = ['src/index.ts:signature'];
const UNFINISHED = ['src/index.ts:type-check'];
const PATIENCE = { timeout: 120_000, interval: 100 };
const findings = (heard = '') => findingsIn(heard.replaceAll('\\n', '\n'));

describe('Codex', () => {
  const wait = { name: 'wait_agent', namespace: 'collaboration', input: { timeout_ms: 200_000 } };

  test('a report leaves a command its output and exit code, and lets the script go on', async () => {
    const run = await startSession('codex');
    const first = JSON.stringify(run.shell(`${bySed(BREAK)}; cat migrations/1.sql; exit 7`).input);
    const heard = await run.main.call(
      codexScript(`text(await tools.exec_command(${first})); text('Went on.');`),
    );
    expect(heard).toMatch(/"exit_code":7.*create table[^]*Went on\./);
    expect(findings(heard)).toEqual(SIGNATURE);
  });

  test('a subagent is sent back once, and then its parent', async () => {
    const run = await startSession('codex');
    const helper = run.agent('helper');
    await run.main.call(run.delegate('helper'));
    const back = run.main.call(wait);
    await helper.call(run.edit(...WIDEN));
    expect(findings(await helper.finish())).toEqual(UNFINISHED);
    await helper.leave();
    await back;
    expect(findings(await run.main.finish())).toEqual(UNFINISHED);
  });

  test('an agent that may call nobody starts no child', async () => {
    const run = await startSession('codex', { files: readersOnly('default') });
    await run.main.call(run.delegate('helper'));
    expect(await run.agent('helper').call(run.delegate('child'))).toContain('POLICY_DENIED');
    expect(await run.agent('helper').call(run.edit(...HARMLESS))).toContain('POLICY_DENIED');
  });

  test('the agent is asked to pass on the warnings that the person cannot see', async () => {
    const files = { 'prewrite.yaml': `${SHOP['prewrite.yaml']}severity: { forbidden-import: warn }\n` };
    const run = await startSession('codex', { files });
    expect(await run.main.call(run.write('src/new.ts', VM))).toContain('in your last answer');
    expect(await run.main.finish()).toBeUndefined();
  });
});

describe('Gemini CLI', () => {
  test('a path that it rewrites is judged where it lands', async () => {
    const run = await startSession('gemini');
    const write = (file_path: string, content: string) =>
      run.main.call({ name: 'write_file', input: { file_path, content } });
    for (const path of ['@src/index.ts', '@/src/index.ts', 'src/%69ndex.ts'])
      expect(findings(await write(path, SHOP[BREAK[0]].replace(BREAK[1], BREAK[2])))).toEqual(SIGNATURE);
    expect(await write('@src/tax.ts', SHOP['src/tax.ts'].replace('0.2', '0.3'))).not.toContain(
      'prewrite refused',
    );
    expect(run.project.git('status', '--short')).toBe(' M src/tax.ts\n');
    expect(await run.main.finish()).toBeUndefined();
  });

  test('a plan can be written and edited', async () => {
    const run = await startSession('gemini');
    await run.main.call({ name: 'enter_plan_mode', input: { reason: 'Plan.' } });
    await run.main.call({ name: 'write_file', input: { file_path: 'plan.md', content: 'First\n' } });
    await run.main.call({
      name: 'replace',
      input: { file_path: 'plan.md', old_string: 'First', new_string: 'Second', instruction: 'Edit.' },
    });
    expect(readFileSync(run.hooks().at(-1)?.event.tool_response.returnDisplay.filePath, 'utf8')).toBe(
      'Second\n',
    );
  });
});

describe('Copilot', () => {
  test("a subagent's break sends it back, and each agent above it", async () => {
    const run = await startSession('copilot');
    const [helper, child] = [run.agent('helper'), run.agent('child')];
    const backInMain = run.main.call(run.delegate('helper'));
    const backInHelper = helper.call(run.delegate('child'));
    await child.call(run.edit(...WIDEN));
    expect(findings(await child.finish())).toEqual(UNFINISHED);
    await child.leave();
    await backInHelper;
    await helper.leave();
    await backInMain;
    expect(findings(await run.main.finish())).toEqual(UNFINISHED);
    keepRecording('copilot-subagents', run);
  });

  test('a file is created and edited in one turn', async () => {
    const run = await startSession('copilot');
    const heard = await run.main.call(
      run.write('src/new.ts', 'export const a = 1;\n'),
      run.edit('src/new.ts', '1', '2'),
    );
    expect([findings(heard), run.project.read('src/new.ts')]).toEqual([[], 'export const a = 2;\n']);
  });

  test("with Claude Code's hooks installed too, each event is answered once", async () => {
    const run = await startSession('copilot', { wired: ['claude', 'copilot'] });
    expect(findings(await run.main.call(run.edit(...WIDEN)))).toEqual(UNFINISHED);
    for (const _attempt of [1, 2, 3]) expect(findings(await run.main.finish())).toEqual(UNFINISHED);
    expect(await run.main.finish()).toBeUndefined();
  });

  test("with only Claude Code's hooks installed, those guard it and its subagents", async () => {
    const run = await startSession('copilot', { wired: ['claude'] });
    expect(findings(await run.main.call(run.edit(...BREAK)))).toEqual(SIGNATURE);
    const back = run.main.call(run.delegate('helper'));
    await run.agent('helper').call(run.edit(...WIDEN));
    await run.agent('helper').finish();
    await run.agent('helper').leave();
    await back;
    expect(findings(await run.main.finish())).toEqual(UNFINISHED);
  });

  test('what an asynchronous command writes is judged at the finish', async () => {
    const run = await startSession('copilot');
    const command = `until [ -e node_modules/go ]; do sleep 0.1; done; ${bySed(BREAK)}`;
    await run.main.call({ name: 'bash', input: { command, description: 'Run.', mode: 'async' } });
    run.project.write({ 'node_modules/go': '' });
    await vi.waitUntil(() => run.project.read('src/index.ts').includes('_currency'), PATIENCE);
    await run.main.finish();
    expect(findings(run.hooks().find(({ answer }) => answer.decision === 'block')?.answer.reason)).toEqual(
      SIGNATURE,
    );
  });
});

test.each([
  ['copilot', 'general-purpose'],
  ['opencode', 'general'],
] as const)('%s: a subagent is held to its contract', async (name, agent) => {
  const run = await startSession(name, { files: readersOnly(agent) });
  const back = run.main.call(run.delegate('helper'));
  const helper = run.agent('helper');
  expect((await helper.read(...SOURCES)) ?? '').not.toContain('POLICY_DENIED');
  for (const call of [run.edit(...HARMLESS), run.shell('true')])
    expect(await helper.call(call)).toContain('POLICY_DENIED');
  await helper.leave();
  await back;
});

test.each(['gemini', 'copilot'] as const)(
  '%s: with nobody to ask, a question approves nothing',
  async (name) => {
    const run = await startSession(name, { files: { 'prewrite.yaml': `hooks: { ask: [${name}] }\n` } });
    await run.main.call(run.edit(...BREAK));
    // Gemini CLI exits at the question.
    if (name === 'copilot') await run.main.finish();
    expect([run.outcomes()[0], run.outcomes().includes('approved')]).toEqual(['asked', false]);
  },
);

describe('OpenCode', () => {
  test("`opencode run` fails with what is left, a subagent's break included", async () => {
    const run = await startSession('opencode');
    const back = run.main.call(run.delegate('helper'));
    await run.agent('helper').call(run.shell(bySed(BREAK)));
    await run.agent('helper').leave();
    await back;
    expect(await run.main.finish()).toBeUndefined();
    expect([await run.exit, findings(run.shown())]).toEqual([1, SIGNATURE]);
  });

  test('in a session that stays open, the agent is prompted to repair', async () => {
    const run = await startSession('opencode', {
      flags: ['serve', '--hostname', '127.0.0.1', '--port', '0'],
    });
    const url = await vi.waitUntil(() => /http:\/\/127\.0\.0\.1:\d+/.exec(run.shown())?.[0], PATIENCE);
    const post = (path: string, body: object) =>
      fetch(url + path, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify(body),
      });
    const { id }: any = await (await post('/session', { title: 'Test' })).json();
    await post(`/session/${id}/prompt_async`, { parts: [{ type: 'text', text: promptFor('main') }] });
    await run.main.call(run.shell(bySed(BREAK)));
    expect(findings(await run.main.finish())).toEqual(SIGNATURE);
    await run.main.call(run.shell(`${bySed(undone(BREAK))}; ${bySed(['src/tax.ts', '0.2', '0.3'])}`));
    await run.main.leave();
    await vi.waitUntil(() => run.outcomes(/^Stop$/).length === 2, { ...PATIENCE, interval: 1000 });
    expect(run.outcomes(/^Stop$/)).toEqual(['sent-back', 'passed']);
  });
});
