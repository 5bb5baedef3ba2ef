import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findingsIn, SHOP, VM } from '../hooks/shop.js';
import { BIN, REPOSITORY } from '../support/project.js';
import { ADAPT, BREAK, bySed, HARMLESS, SOURCES, undone, WIDEN } from './changes.js';
import { PROGRAMS } from './programs.js';
import { keepRecording } from './recording.js';
import { startSession } from './session.js';

const EVERY = Object.keys(PROGRAMS) as (keyof typeof PROGRAMS)[];
const HOSTS = ['claude', 'codex', 'gemini', 'copilot', 'opencode'] as const;
const WITH_HOOKS = ['claude', 'codex', 'gemini', 'copilot'] as const;
const QUIET = /prewrite(:| refused| has| could)/;
const SIGNATURE = ['src/index.ts:signature'];

/** Hosts put words of their own around a hook's, and some quote it as JSON. */
const findings = (heard = '') => findingsIn(heard.replaceAll('\\n', '\n'));
/** Claude Code shows its model the reason of a blocked stop twice. */
const distinct = (heard = '') => [...new Set(findings(heard))];

test.each(EVERY)(
  '%s: a clean edit is silent, a bad one is denied, and each finding comes once',
  async (name) => {
    const run = await startSession(name);
    const { main, project } = run;
    await main.read(...SOURCES, 'prewrite.yaml');
    expect(await main.call(run.write('src/rate.ts', 'export const rate = 1;\n'))).not.toMatch(QUIET);
    expect(await main.call(run.edit(...HARMLESS))).not.toMatch(QUIET);
    expect(findings(await main.call(run.edit(...BREAK)))).toEqual(SIGNATURE);
    expect(project.read('src/index.ts')).toBe(SHOP['src/index.ts']);
    expect(findings(await main.call(run.edit('prewrite.yaml', 'imports:', 'imports: # Mine')))).toEqual([
      'prewrite.yaml:protected-path',
    ]);

    expect(findings(await main.call(run.edit(...WIDEN)))).toEqual(['src/index.ts:type-check']);
    expect(await main.call(run.edit(...ADAPT))).not.toMatch(QUIET);

    const report = await main.call(run.shell(`${bySed(BREAK)}; cat migrations/1.sql`));
    expect([findings(report), report]).toEqual([SIGNATURE, expect.stringContaining('create table')]);
    expect(await main.call(run.shell('echo "export {};" > src/empty.ts'))).not.toMatch(QUIET);
    expect(await main.call(run.shell(bySed(undone(BREAK))))).not.toMatch(QUIET);

    expect(await main.finish()).toBeUndefined();
    expect([await run.exit, run.outcomes().at(-1), run.health()]).toEqual([0, 'passed', 'enforced']);
    expect(project.git('status', '--short', 'src')).toBe(
      ' M src/index.ts\n M src/tax.ts\n?? src/empty.ts\n?? src/rate.ts\n',
    );
    if (name === PROGRAMS[name].host) keepRecording(name, run);
  },
);

test.each(EVERY)('%s: the calls of one turn may depend on each other', async (name) => {
  const run = await startSession(name);
  const { main, project } = run;
  await main.read(...SOURCES);
  const whole = SHOP['src/index.ts'];
  expect(await main.call(run.edit(...WIDEN), run.edit(...ADAPT))).toSatisfy(
    // Where each call runs before the next is shown to a hook, the first is rightly warned of.
    (heard: string) => findings(heard).length <= (name.startsWith('copilot') ? 0 : 1),
  );
  await main.call(run.edit(...undone(ADAPT)), run.edit(...undone(WIDEN)));

  const moved = await main.call(
    run.write('src/total.ts', whole),
    run.edit('src/index.ts', whole.trim(), "export { total } from './total.js';"),
  );
  // These two run a turn's calls at once, so the second may be done, and warned of, before the first is checked.
  expect(moved).not.toMatch(/^(codex|opencode)/.test(name) ? 'prewrite refused' : QUIET);
  expect(project.read('src/index.ts')).toContain('./total.js');

  const mixed = await main.call(run.write('src/a.ts', 'export const a = 1;\n'), run.write('src/b.ts', VM));
  expect(findings(mixed)).toEqual(['src/b.ts:forbidden-import']);
  expect(['a', 'b'].map((file) => existsSync(join(project.root, `src/${file}.ts`)))).toEqual([true, false]);
  expect(await main.finish()).toBeUndefined();
});

test.each(WITH_HOOKS)(
  '%s: a finish is sent back three times, and then the person hears of it',
  async (name) => {
    const run = await startSession(name);
    await run.main.call(run.shell(bySed(BREAK)));
    const reminders = [await run.main.finish(), await run.main.finish(), await run.main.finish()];
    expect(reminders.map(distinct)).toEqual([SIGNATURE, SIGNATURE, SIGNATURE]);
    expect(reminders[2]).toContain('say in your last answer');
    expect(await run.main.finish('The signature of total is still broken.')).toBeUndefined();
    expect(run.outcomes().slice(1)).toEqual(['sent-back', 'sent-back', 'sent-back', 'gave-up']);
    expect(run.shown()).toMatch(name === 'codex' ? 'total is still broken' : 'violations unrepaired');
  },
);

test.each(HOSTS)('%s: with no node on the PATH, a write is denied with the cause', async (name) => {
  const run = await startSession(name, { hasNode: false });
  // Gemini CLI blocks every event whose hook cannot start, the prompt included.
  const heard = (await run.main.started()) ? await run.main.call(run.write('src/new.ts', VM)) : run.shown();
  expect(heard).toMatch(/no node on the PATH|node: command not found/);
  expect(existsSync(join(run.project.root, 'src/new.ts'))).toBe(false);
});

test.each(WITH_HOOKS)(
  '%s: the wiring of 0.1.0 still guards, and doctor asks for an upgrade',
  async (name) => {
    const { base } = JSON.parse(
      readFileSync(join(REPOSITORY, 'fixtures/releases/0.1.0/project.json'), 'utf8'),
    );
    const own = new RegExp(`^\\.(prewrite|${name === 'copilot' ? 'github' : name})/`);
    const run = await startSession(name, {
      wired: [],
      files: Object.fromEntries(Object.entries<string>(base).filter(([path]) => own.test(path))),
    });
    expect(findings(await run.main.call(run.write('src/new.ts', VM)))).toEqual([
      'src/new.ts:forbidden-import',
    ]);
    await run.main.call(run.shell(bySed(BREAK)));
    expect(distinct(await run.main.finish())).toEqual(SIGNATURE);
    expect(run.health()).toBe('outdated');
  },
);

test.each([...HOSTS, 'codex with gpt-5.5'] as const)(
  '%s: the model hears all that the MCP server says',
  async (name) => {
    // For Codex, the settings with which the server is the only way to write.
    const flags = name.startsWith('codex')
      ? ['--sandbox', 'read-only', '--config', 'approval_policy="never"']
      : undefined;
    const run = await startSession(name, { mcp: true, flags });
    const call = (tool: string, [target, old_string, new_string]: readonly string[]) =>
      run.main.call(run.mcp(tool, { mutations: [{ operation: 'edit', target, old_string, new_string }] }));
    expect(await call('apply', BREAK)).toMatch(
      /Expected 2 arguments[^]*Nothing was written|Nothing was written[^]*Expected 2 arguments/,
    );
    expect(await call('check', HARMLESS)).toContain('Nothing was written');
    expect(await call('apply', HARMLESS)).toContain('The change is written');
    expect(run.project.git('status', '--short', 'src')).toBe(' M src/tax.ts\n');
    expect(await run.main.finish()).toBeUndefined();
  },
);

describe('doctor agrees with the host', () => {
  test.each(['codex', 'copilot'] as const)('%s runs no hook in an untrusted project', async (name) => {
    const run = await startSession(name, { untrusted: true });
    const health = run.health();
    await run.main.call(run.edit(...BREAK));
    expect([run.hooks(), health]).toEqual([[], 'inactive']);
  });

  test.each(HOSTS)('%s, started in a subfolder', async (name) => {
    const run = await startSession(name, { folder: 'src' });
    const isGuarded = name !== 'claude' && name !== 'gemini';
    expect(findings(await run.main.call(run.write('src/new.ts', VM)))).toHaveLength(isGuarded ? 1 : 0);
    expect(run.health()).toBe(isGuarded ? 'enforced' : 'inactive');
  });

  test.each(['claude', 'gemini'] as const)('%s, started in a subfolder after `init --here`', async (name) => {
    const run = await startSession(name, {
      folder: 'src',
      prepare: ({ root }) => initHere(join(root, 'src')),
    });
    expect(findings(await run.main.call(run.write('src/new.ts', VM)))).toEqual([
      'src/new.ts:forbidden-import',
    ]);
    expect(run.health()).toBe('enforced');
  });
});

function initHere(cwd: string) {
  execFileSync(process.execPath, [BIN, 'init', '--here'], { cwd });
}
