/** @module-tag long */
import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { GIT_ENVIRONMENT, REPOSITORY, tempProject } from '../support/project.js';
import { NPM_ENVIRONMENT, sourceRepository } from './source.js';

const NEXT_STEP = '--- next step ---\n';

test('the tutorial runs, and prints what it shows', { timeout: 600_000 }, () => {
  const page = readFileSync(join(REPOSITORY, 'docs/tutorial.md'), 'utf8');
  const steps = [...page.matchAll(/^```sh\n([^]*?)^```\n(?:\n```text\n([^]*?)^```)?/gm)];
  const clone = sourceRepository().root;
  symlinkSync(join(REPOSITORY, 'node_modules'), join(clone, 'node_modules'));
  const script = steps.map(([, commands]) => `${commands}printf %s '${NEXT_STEP}'\n`).join('');
  const { status, stdout, stderr } = spawnSync('bash', ['-ec', script], {
    cwd: tempProject().root,
    env: { ...NPM_ENVIRONMENT, ...GIT_ENVIRONMENT, PREWRITE: clone },
    encoding: 'utf8',
  });
  const printed = stdout.split(NEXT_STEP);
  expect(steps.map(([, , shown], index) => shown && printed[index])).toEqual(
    steps.map(([, , shown]) => shown),
  );
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
});
