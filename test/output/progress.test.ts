import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { BIN, tempProject } from '../support/project.js';

const CLEAR_LINE = '\r\u001B[K';

/** Runs a check that starts late enough to count as long. */
function slowCheck(isTerminal: boolean) {
  const project = tempProject({ 'a.js': 'export const a = 1;\n' }, { git: true });
  project.write({ 'a.js': 'export const a = 2;\n' });
  const preload = `process.stderr.isTTY = ${isTerminal}; await new Promise((done) => setTimeout(done, 750));`;
  return spawnSync(
    process.execPath,
    ['--import', `data:text/javascript,${encodeURIComponent(preload)}`, BIN, 'check', '--format', 'json'],
    { cwd: project.root, env: { ...process.env, TERM: 'xterm' }, encoding: 'utf8' },
  );
}

test('a long run shows its progress on one line of a terminal, and clears it', () => {
  const { stdout, stderr } = slowCheck(true);
  expect(stderr).toMatch(/prewrite: checking syntax \(\d+ s\)/);
  expect(stderr).not.toContain('\n');
  expect(stderr.endsWith(CLEAR_LINE)).toBe(true);
  expect(JSON.parse(stdout).status).toBe('ACCEPTED');
});

test('a log gets no progress', () => {
  expect(slowCheck(false)).toMatchObject({ status: 0, stderr: '' });
});
