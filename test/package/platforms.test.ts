import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LIBRARY, write } from '../gate/support.js';
import { BIN, tempProject } from '../support/project.js';
import { toolOf } from './source.js';

function applyWith(program: string, options: string[], content: string) {
  const project = tempProject(LIBRARY);
  const input = JSON.stringify(write('src/rate.ts', content));
  const run = spawnSync(program, [...options, BIN, 'apply'], {
    cwd: project.root,
    input,
    encoding: 'utf8',
    timeout: 60_000,
  });
  return { ...run, read: project.read };
}

const GOOD = 'export const rate: number = 2;\n';

test('under Bun the command checks types, writes and ends', { tags: 'long', timeout: 600_000 }, () => {
  const bun = toolOf('bun@1.5.0', 'bun');
  expect(applyWith(bun, [], GOOD.replace('2', "'two'"))).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('TS2322'),
  });
  const { status, read } = applyWith(bun, [], GOOD);
  expect([status, read('src/rate.ts')]).toEqual([0, GOOD]);
});

test.runIf(process.platform === 'linux')('the lock loads on a system that says it is Alpine', () => {
  const { root } = tempProject({
    'alpine.cjs': `const fs = require('fs'), { existsSync } = fs;
fs.existsSync = (path) => path === '/etc/alpine-release' || existsSync(path);`,
  });
  const { status, read } = applyWith(process.execPath, ['--require', join(root, 'alpine.cjs')], GOOD);
  expect([status, read('src/rate.ts')]).toEqual([0, GOOD]);
});
