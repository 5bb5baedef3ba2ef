import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { runCommand } from './command.js';

export const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));
export { BIN } from './command.js';

export const GIT_ENVIRONMENT = {
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_AUTHOR_NAME: 'test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
};

type Files = Record<string, string | Uint8Array | null>;

/** A real folder that lasts as long as the test. */
export function tempProject(files: Files = {}, { git = false } = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'prewrite-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const env = { ...process.env, ...GIT_ENVIRONMENT };
  const project = {
    root,
    read: (path: string) => readFileSync(join(root, path), 'utf8'),
    /** Null deletes. */
    write(changes: Files) {
      for (const [path, content] of Object.entries(changes)) {
        mkdirSync(dirname(join(root, path)), { recursive: true });
        if (content === null) rmSync(join(root, path));
        else writeFileSync(join(root, path), content);
      }
    },
    git: (...args: string[]) =>
      execFileSync('git', args, { cwd: root, env, encoding: 'utf8', stdio: 'pipe' }),
    commit(message = 'Change') {
      project.git('add', '-A');
      project.git('commit', '--allow-empty', '-m', message);
    },
    /** Runs the built command. */
    prewrite: (args: string[], input = '') => runCommand(args, { cwd: root, env, input }),
  };
  project.write(files);
  if (git) {
    project.git('init', '-b', 'main');
    project.commit('Start');
  }
  return project;
}
