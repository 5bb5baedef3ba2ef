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

/** The command that a host's settings run before a write, which is the longest. */
export function commandIn(settings: string): string {
  const commands = settings.match(/(?<="(?:command|bash)": )"node .*"/g) ?? [];
  const [command] = commands.toSorted((left, right) => right.length - left.length);
  if (command === undefined) throw new Error(`No command in ${settings}`);
  return JSON.parse(command);
}
