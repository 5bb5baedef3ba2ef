import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { REPOSITORY } from '../support/project.js';

export const SETTINGS = {
  claude: '.claude/settings.json',
  codex: '.codex/hooks.json',
  gemini: '.gemini/settings.json',
  cursor: '.cursor/hooks.json',
  copilot: '.github/hooks/prewrite.json',
};

export const EVERY_HOST = Object.keys(SETTINGS).flatMap((host) => ['--host', host]);

/** Stands for `npm install` of this build. */
export function linkPrewrite(root: string) {
  mkdirSync(join(root, 'node_modules'), { recursive: true });
  symlinkSync(REPOSITORY, join(root, 'node_modules/prewrite'));
}

/** The bytes and time of each file. */
export function stateOf(root: string) {
  return readdirSync(root, { recursive: true, encoding: 'utf8' })
    .map((path) => join(root, path))
    .filter((path) => !path.includes('/.git/') && statSync(path).isFile())
    .map((path) => [path, statSync(path).mtimeMs, readFileSync(path, 'base64')]);
}

/** The one command that a host's settings run. */
export function commandIn(settings: string): string {
  const [command, ...others] = new Set(settings.match(/(?<="(?:command|bash)": )"node .*"/g));
  if (command === undefined || others.length > 0) throw new Error(`No single command in ${settings}`);
  return JSON.parse(command);
}
