import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { REPOSITORY } from '../support/project.js';

/** A runner or an installer, its options, and the bare name: as a command line or as a list of arguments. */
const BY_NAME =
  /\b(npx|pnpx|bunx|dlx|npm (exec|x|i|install|add)|(pnpm|yarn|bun) (add|i|install|x)|\} -D)(\W+(args|-{1,2}[\w-]+))*[\s"',[]+prewrite(?![\w/.-]|@file:)/;

test.each([
  ['npx prewrite init', true],
  ['npx --no-install prewrite check', true],
  ['{ "command": "npx", "args": ["-y", "prewrite@latest", "mcp"] }', true],
  ['npm install --save-dev prewrite', true],
  ['`${manager} ${verb} -D prewrite`', true],
  ['pnpm dlx prewrite', true],
  ['yarn add --dev prewrite@file:./vendor/prewrite-0.1.0.tgz', false],
  ['npm install --save-dev ./vendor/prewrite-0.1.0.tgz', false],
])('%s fetches by name: %s', (text, expected) => {
  expect(BY_NAME.test(text)).toBe(expected);
});

test("nothing that users or agents read would fetch a stranger's package called prewrite", () => {
  const paths = execFileSync('git', ['ls-files', '-z', '--', ':!test', ':!fixtures'], { cwd: REPOSITORY })
    .toString()
    .split('\0')
    .filter((path) => path !== '' && existsSync(join(REPOSITORY, path)));
  expect(paths).toContain('README.md');
  expect(paths.filter((path) => BY_NAME.test(readFileSync(join(REPOSITORY, path), 'utf8')))).toEqual([]);
});
