/** @module-tag long */
import { cpSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { REPOSITORY, tempProject } from '../support/project.js';
import { hookedProject, isAlive, SILENT } from './scripted-host.js';
import { findingsIn, prepend, SHOP, VM } from './shop.js';

const SOON = { timeout: 30_000, interval: 10 };
const REFUSED = { decision: 'deny', toModel: expect.stringContaining('forbidden-import'), toPerson: '' };

test('20 hooks at once start one process, and each gets its own verdict', async () => {
  const project = hookedProject(SHOP);
  const agent = project.agent();
  const isBad = Array.from({ length: 20 }, (_, index) => index % 2 === 0);
  const writes = isBad.map((bad, index) => agent.write(`src/new-${index}.ts`, bad ? VM : 'export {};\n'));
  expect(await Promise.all(writes)).toEqual(isBad.map((bad) => (bad ? REFUSED : SILENT)));
  expect(await agent.finish()).toEqual(SILENT);
  expect([project.residents().length, project.stateFiles('.sock').length]).toEqual([1, 1]);
});

test('a kill mid-request and the stale socket that it leaves lose no verdict and no run', async () => {
  const project = hookedProject(SHOP);
  const agent = project.agent();
  await agent.shell(prepend(VM, 'src/notes.ts'));
  const first = project.resident();
  const stale = project.stateFiles('.sock');

  // Stopped, it takes the request and cannot answer before the kill.
  process.kill(first, 'SIGSTOP');
  const pending = agent.write('src/new.ts', VM);
  setTimeout(() => process.kill(first, 'SIGKILL'), 700);
  expect(await pending).toEqual(REFUSED);

  expect(findingsIn((await agent.finish()).toModel)).toEqual(['src/notes.ts:forbidden-import']);
  expect(project.residents()).toHaveLength(1);
  expect(project.stateFiles('.sock')).not.toEqual(stale);
});

test('past the deadline a write is refused, and the process that hung is replaced', async () => {
  const project = hookedProject(SHOP);
  await project.agent().start();
  const hung = project.resident();
  process.kill(hung, 'SIGSTOP');
  const hurried = project.agent('gemini', { env: { PREWRITE_DEADLINE_SECONDS: '0.5' } });
  expect(await hurried.write('src/new.ts', 'export {};\n')).toMatchObject({
    decision: 'deny',
    toModel: expect.stringContaining('No verdict was reached in 0.5 seconds'),
  });
  await expect.poll(() => isAlive(hung), SOON).toBe(false);
  expect(await project.agent().write('src/new.ts', VM)).toEqual(REFUSED);
});

test('a check that misses the deadline goes on, and no finish passes meanwhile', async () => {
  const waits = `import { existsSync } from 'node:fs';
export default { name: 'waits', gate: 'UNSAFE_PATTERN', check({ change }) {
  while (existsSync(change.after.root + '/node_modules/wait')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
  return [{ path: 'a.txt', severity: 'warn', error: 'Waited.', hint: 'None.' }];
} };`;
  const project = hookedProject({ 'prewrite.yaml': 'plugins: [waits.mjs]', 'waits.mjs': waits });
  const agent = project.agent();
  await agent.write('a.txt', 'a');
  const slow = project.resident();
  project.write({ 'node_modules/wait': '' });
  const hurried = project.agent('claude', {
    session: agent.session,
    env: { PREWRITE_DEADLINE_SECONDS: '2' },
  });
  const heldUp = { toModel: expect.stringContaining('The check goes on') };
  expect([await hurried.finish(), await hurried.finish()]).toMatchObject([heldUp, heldUp]);
  project.write({ 'node_modules/wait': null });
  expect((await agent.finish()).toPerson).toContain('Waited.');
  expect(project.resident()).toBe(slow);
});

test('a process that has grown past the memory limit leaves, and the next one knows the run', async () => {
  const project = hookedProject(SHOP);
  const agent = project.agent('claude', { env: { PREWRITE_MEMORY_MB: '1' } });
  await agent.shell(prepend(VM, 'src/notes.ts'));
  const first = project.resident();
  await agent.write('src/large.ts', `export const rows = [${'{ n: [1] },'.repeat(150_000)}];\n`);
  await expect.poll(() => isAlive(first), SOON).toBe(false);
  expect(findingsIn((await agent.finish()).toModel)).toEqual(['src/notes.ts:forbidden-import']);
});

test('without a resident process the answers are the same', async () => {
  const project = hookedProject(SHOP);
  const alone = project.agent('claude', { env: { PREWRITE_RESIDENT: 'off' } });
  const report = await alone.shell(prepend(VM, 'src/notes.ts'));
  const denial = await alone.write('src/new.ts', VM);
  expect([findingsIn(report.toModel), denial]).toEqual([['src/notes.ts:forbidden-import'], REFUSED]);
  expect(project.residents()).toEqual([]);

  const served = project.agent('claude', { session: alone.session });
  expect(await served.write('src/new.ts', VM)).toEqual(denial);
  expect(findingsIn((await served.finish()).toModel)).toEqual(['src/notes.ts:forbidden-import']);
});

test('it is private, works from a long home, and ends on `prewrite stop` or when idle', async () => {
  const project = hookedProject(SHOP);
  await project.agent().start();
  const pid = project.resident();
  expect(statSync(join(project.home, 'prewrite')).mode & 0o777).toBe(0o700);
  expect(project.prewrite(['stop'])).toMatchObject({ status: 0, stdout: 'Stopped the resident process.\n' });
  await expect.poll(() => isAlive(pid), SOON).toBe(false);
  expect(project.prewrite(['stop'])).toMatchObject({
    status: 0,
    stdout: 'No resident process is running.\n',
  });

  const longHome = join(project.home, 'prewrite/checkouts', 'long'.repeat(40));
  await project.agent('claude', { env: { XDG_STATE_HOME: longHome, PREWRITE_IDLE_SECONDS: '1' } }).start();
  const idle = project.resident();
  expect(dirname(project.stateFiles('.sock')[0] ?? '')).toContain(longHome);
  await expect.poll(() => isAlive(idle), SOON).toBe(false);
  expect(project.stateFiles('.sock')).toEqual([]);
});

test('an install that lacks its libraries refuses only writes, and an upgrade replaces the process', async () => {
  const project = hookedProject({ ...SHOP, 'pnpm-lock.yaml': '' });
  const install = tempProject().root;
  for (const name of ['dist', 'package.json'])
    cpSync(join(REPOSITORY, name), join(install, name), { recursive: true });
  const agent = project.agent('claude', { bin: join(install, 'dist/bin.js') });
  expect(await agent.write('src/new.ts', 'export {};\n')).toMatchObject({
    decision: 'deny',
    toModel: expect.stringContaining('Run `pnpm install`'),
  });
  const installing = await agent.shell(`ln -s ${join(REPOSITORY, 'node_modules')} ${install}/node_modules`);
  expect(installing).toEqual(SILENT);
  const old = project.resident();

  const manifest = join(install, 'package.json');
  writeFileSync(
    manifest,
    JSON.stringify({ ...JSON.parse(readFileSync(manifest, 'utf8')), version: '99.0.0' }),
  );
  expect(await agent.write('src/new.ts', VM)).toEqual(REFUSED);
  await expect.poll(() => isAlive(old), SOON).toBe(false);
  expect(project.residents()).toHaveLength(1);
});

test('a state folder that is a link to elsewhere is not used', async () => {
  const project = hookedProject(SHOP);
  const elsewhere = tempProject();
  symlinkSync(elsewhere.root, join(project.home, 'prewrite'));
  const env = { TMPDIR: tempProject().root, PREWRITE_RESIDENT: 'off' };
  expect(await project.agent('claude', { env }).write('src/new.ts', VM)).toEqual(REFUSED);
  expect(project.stateFiles('')).toEqual([]);
});
