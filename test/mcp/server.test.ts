import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { openGate } from 'prewrite';
import { expect, onTestFinished, test } from 'vitest';
import {
  BREAK_PRICE,
  CHANGE_ROUND,
  edit,
  PRICE,
  SHOP,
  UPDATE_CALLER,
  WIDEN_PRICE,
  write,
} from '../runners/shop.js';
import { BIN, tempProject } from '../support/project.js';
import { connect } from './client.js';
import { groupOf } from './processes.js';

test('a whole run: ask, be refused, repair, refactor in steps, finish', async () => {
  const project = tempProject(SHOP, { git: true });
  const { client, call } = await connect(join(project.root, 'src/domain'));
  const { tools } = await client.listTools();
  expect(tools.map(({ name, annotations }) => [name, annotations?.readOnlyHint])).toEqual([
    ['check', true],
    ['apply', false],
    ['finish', true],
    ['rules', true],
    ['symbols', true],
  ]);
  expect(Object.keys(tools[1]?.inputSchema.properties ?? {})).toEqual(['mutations', 'partial']);
  expect(client.getInstructions()).toContain('`apply`');

  expect((await call('rules', { path: 'src/domain/price.ts' })).data).toMatchObject({
    publicSymbols: ['price'],
  });
  expect((await call('symbols', { path: 'src/domain/price.ts' })).text).toContain('(cents: number): string');

  const gate = await openGate({ root: project.root });
  onTestFinished(() => gate.close());
  const refused = await call('apply', { mutations: [BREAK_PRICE] });
  expect(refused.data).toEqual(await gate.check(BREAK_PRICE));
  expect(refused).toMatchObject({ isError: true, data: { gate: 'SIGNATURE_CHANGED' } });
  expect(refused.text).toContain(refused.data.violations[0]?.hint);
  expect(refused.text).toContain('witness: ');

  expect(await call('check', { mutations: [WIDEN_PRICE] })).toEqual({
    isError: false,
    text: 'ACCEPTED\nNothing was written. Call apply to write it.',
    data: await gate.check(WIDEN_PRICE),
  });
  expect(project.git('status', '--porcelain')).toBe('');

  expect((await call('apply', { mutations: [WIDEN_PRICE] })).data.status).toBe('ACCEPTED');
  expect(project.read('src/domain/price.ts')).toContain('unit?: string');
  expect((await call('apply', { mutations: [CHANGE_ROUND] })).data.gate).toBe('TYPE_CHECK_FAILED');
  expect((await call('apply', { mutations: [CHANGE_ROUND], partial: true })).data.status).toBe('ACCEPTED');
  expect((await call('finish')).data).toMatchObject({
    gate: 'TYPE_CHECK_FAILED',
    path: 'src/infra/total.ts',
  });
  await call('apply', { mutations: [UPDATE_CALLER] });
  expect((await call('finish')).data).toMatchObject({ status: 'ACCEPTED', diff: { bump: 'minor' } });

  project.write({ 'migrations/1.sql': 'drop table prices;' });
  expect((await call('finish')).data.gate).toBe('PROTECTED_PATH');
});

test('a step that changes no file is not said to be written', async () => {
  const project = tempProject(SHOP, { git: true });
  const { call } = await connect(project.root);
  const upshot = async (name: string, mutations: unknown[]) => (await call(name, { mutations })).text;
  const path = 'src/domain/price.ts';
  const idle = 'ACCEPTED\nNothing was written: these mutations leave every file as it is.';

  for (const mutations of [[], [write(path, PRICE)], [WIDEN_PRICE, write(path, PRICE)]]) {
    expect(await upshot('check', mutations)).toBe(idle);
    expect(await upshot('apply', mutations)).toBe(idle);
  }
  expect(await upshot('apply', [WIDEN_PRICE])).toBe('ACCEPTED\nThe change is written.');
  expect(await upshot('apply', [])).toBe(idle);
  // This one leaves no difference from the base, and does write.
  expect(await upshot('apply', [write(path, PRICE)])).toBe('ACCEPTED\nThe change is written.');
});

test('a warning of any rule stands in every later verdict, until its cause is gone', async () => {
  const spec = "import { fee } from './fee.js';\nit('is flat', () => {\n  expect(fee()).toBe(1);\n});\n";
  const project = tempProject({ 'fee.js': 'export const fee = () => 1;\n', 'fee.test.js': spec });
  const { call } = await connect(project.root);
  const warned = async (name: string, ...mutations: unknown[]) =>
    (await call(name, { mutations })).data.warnings.map(({ rule }) => rule).toSorted();
  const both = ['lint-disabled', 'test-changed-alone'];

  const changed = [edit('fee.js', '1;', '1; // eslint-disable-line'), edit('fee.test.js', '(1)', '(2)')];
  expect(await warned('apply', ...changed)).toEqual(both);
  expect(await warned('check', write('notes.md', 'Unrelated.\n'))).toEqual(both);
  expect(await warned('check', write('fee.test.js', spec))).toEqual(['lint-disabled']);
});

test('malformed calls get a verdict, and only a person approves', async () => {
  const project = tempProject(SHOP, { git: true });
  const { call } = await connect(project.root);
  const id = (await call('check', { mutations: [BREAK_PRICE] })).data.violations[0]?.id ?? '';
  for (const input of [
    undefined,
    { mutations: null },
    { mutations: 'edit the file' },
    { mutations: [{ operation: 'rewrite' }] },
    { mutations: [WIDEN_PRICE, { operation: 'edit', target: 7 }] },
    { mutations: [WIDEN_PRICE], partial: 'yes' },
    { mutations: [WIDEN_PRICE], agent: 'admin' },
    { mutations: [BREAK_PRICE], approve: [id] },
    { mutations: [{ ...BREAK_PRICE, approve: [id] }] },
  ]) {
    expect(await call('apply', input)).toMatchObject({ isError: true, data: { gate: 'MUTATION_INVALID' } });
  }
  expect((await call('finish', { approve: [id] })).data.gate).toBe('MUTATION_INVALID');
  expect(project.read('src/domain/price.ts')).toBe(PRICE);

  expect(project.prewrite(['approve', id, '--reason', 'Version 2']).status).toBe(0);
  expect((await call('apply', { mutations: [BREAK_PRICE] })).data.status).toBe('ACCEPTED');
  expect((await call('finish')).data.status).toBe('ACCEPTED');
});

test('overlapping calls lose no write, under the newest protocol too', async () => {
  const project = tempProject({ ...SHOP, 'notes.txt': 'end' });
  const { client, call } = await connect(project.root, [], { versionNegotiation: { mode: 'auto' } });
  expect(client.getNegotiatedProtocolVersion()).toMatch(/^2026/);
  const numbers = Array.from({ length: 20 }, (_, index) => index);
  const results = await Promise.all(
    numbers.flatMap((number) => [
      call('apply', { mutations: [edit('notes.txt', 'end', `${number} end`)] }),
      call('rules', { path: 'notes.txt' }),
    ]),
  );
  expect(results.filter(({ isError }) => isError)).toEqual([]);
  expect(project.read('notes.txt')).toBe(`${numbers.join(' ')} end`);
});

test('a broken policy is explained by every tool, and can be repaired', async () => {
  const project = tempProject({ ...SHOP, 'prewrite.yaml': 'complexty: { max: 4 }\n' });
  const { call } = await connect(project.root);
  const refused = await call('apply', { mutations: [WIDEN_PRICE] });
  expect(refused.data).toMatchObject({ gate: 'GATE_ERROR', path: 'prewrite.yaml' });
  for (const result of [refused, await call('finish'), await call('rules', { path: 'src/index.ts' })]) {
    expect(result).toMatchObject({ isError: true, text: expect.stringContaining("unknown key 'complexty'") });
  }
  expect(
    (await call('apply', { mutations: [edit('prewrite.yaml', 'complexty', 'complexity')] })).isError,
  ).toBe(false);
  expect((await call('rules', { path: 'src/index.ts' })).data).toMatchObject({ complexity: { max: 4 } });
  expect((await call('apply', { mutations: [WIDEN_PRICE] })).data.status).toBe('ACCEPTED');
});

test('the options give the root, the base and the writer', async () => {
  const project = tempProject(SHOP, { git: true });
  project.prewrite(['agents', 'init']);
  project.commit();
  project.write({ 'migrations/1.sql': '' });
  const { call } = await connect(tempProject().root, [
    '--root',
    project.root,
    '--base',
    'HEAD',
    '--agent',
    'stranger',
  ]);
  expect((await call('finish')).data).toMatchObject({ gate: 'PROTECTED_PATH', path: 'migrations/1.sql' });
  expect((await call('apply', { mutations: [write('a.txt', 'a')] })).data.gate).toBe('POLICY_DENIED');
  expect((await call('rules', { path: 'a.txt' })).text).toContain("Agent 'stranger' is not in the registry");
  expect(existsSync(join(project.root, 'a.txt'))).toBe(false);
});

test('it refuses to start with the cause', () => {
  const project = tempProject(SHOP, { git: true });
  expect(project.prewrite(['mcp', '--root', 'gone']).stderr).toContain('not a folder');
  expect(project.prewrite(['mcp', '--base', 'gone']).stderr).toContain("'gone'");
  const home = tempProject().root;
  const env = { ...process.env, HOME: home };
  const { status, stderr } = spawnSync(process.execPath, [BIN, 'mcp'], { cwd: home, env, encoding: 'utf8' });
  expect([status, stderr]).toEqual([2, expect.stringContaining('--root')]);
});

test('it survives a line that is no message, and ends with its compiler when the input closes', async () => {
  const { root } = tempProject(SHOP);
  const server = spawn(process.execPath, [BIN, 'mcp'], { cwd: root, detached: true });
  onTestFinished(() => void server.kill());
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const send = (id: number, method: string, params: object) =>
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
  const answerTo = async (id: number) => {
    const message = JSON.parse((await lines.next()).value);
    return message.id === id ? message.result : answerTo(id);
  };
  send(1, 'initialize', {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'a', version: '1' },
  });
  await answerTo(1);
  server.stdin.write('not JSON\n');
  send(2, 'tools/call', { name: 'check', arguments: { mutations: [CHANGE_ROUND] } });
  expect((await answerTo(2)).structuredContent.gate).toBe('TYPE_CHECK_FAILED');
  expect(groupOf(server).length).toBeGreaterThan(1);

  send(3, 'tools/call', { name: 'apply', arguments: { mutations: [WIDEN_PRICE] } });
  server.stdin.end();
  expect(await once(server, 'exit')).toEqual([0, null]);
  expect(groupOf(server)).toEqual([]);
  expect(existsSync(join(root, '.prewrite-write'))).toBe(false);
});
