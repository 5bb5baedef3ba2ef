import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { openTools } from 'prewrite/tool';
import { expect, onTestFinished, test } from 'vitest';
import { SHOP } from '../runners/shop.js';
import { REPOSITORY, tempProject } from '../support/project.js';

function blockIn(page: string, language: string) {
  return (
    readFileSync(join(REPOSITORY, page), 'utf8').split(`\`\`\`${language}\n`)[1]?.split('\n```')[0] ?? ''
  );
}

test('the listing in docs/servers.md is what `symbols` says', async () => {
  const { tools, close } = await openTools({ root: tempProject(SHOP).root });
  onTestFinished(close);
  expect((await tools.symbols.handler({ path: 'src/domain/price.ts' })).text).toBe(
    blockIn('docs/servers.md', 'text'),
  );
});

test('the program in docs/guides/embedding.md writes its file', () => {
  const project = tempProject({ ...SHOP, 'run.js': blockIn('docs/guides/embedding.md', 'js') });
  mkdirSync(join(project.root, 'node_modules'));
  symlinkSync(REPOSITORY, join(project.root, 'node_modules/prewrite'));
  const { stdout } = spawnSync(process.execPath, ['run.js'], { cwd: project.root, encoding: 'utf8' });
  expect(stdout).toContain('The change is written.');
  expect(project.read('src/tax.ts')).toBe('export const RATE = 0.2;\n');
});
