import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { REPOSITORY, tempProject } from '../support/project.js';

/** The environment of a shell that no npm script started. */
export const NPM_ENVIRONMENT = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^npm_(package|lifecycle|config_(local_)?prefix)/.test(name),
    ),
  ),
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_prefer_offline: 'true',
};

/** A git repository of this one's files as they are now, with nothing installed or built. */
export function sourceRepository() {
  const paths = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: REPOSITORY,
    encoding: 'utf8',
  })
    .split('\0')
    .filter((path) => path !== '' && existsSync(join(REPOSITORY, path)));
  return tempProject(Object.fromEntries(paths.map((path) => [path, readFileSync(join(REPOSITORY, path))])), {
    git: true,
  });
}

export const npm = (cwd: string, ...args: string[]) =>
  execFileSync('npm', args, { cwd, env: NPM_ENVIRONMENT, encoding: 'utf8', stdio: 'pipe' });

/** The file that `npm pack` makes of this repository. */
export function packedFile(): string {
  const { root } = sourceRepository();
  symlinkSync(join(REPOSITORY, 'node_modules'), join(root, 'node_modules'));
  return join(root, npm(root, 'pack').trim().split('\n').at(-1)!);
}

/** Runs programs in a folder, and gives each one's output followed by `exit STATUS`. */
export function runnerIn(cwd: string, env: NodeJS.ProcessEnv) {
  return (program: string, ...args: string[]) => {
    const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: 'utf8' });
    return `${stdout}${stderr}exit ${status}`;
  };
}

/** Installs a program that is too large to keep among the peers, and gives its path. */
export function toolOf(specifier: string, command: string): string {
  const { root } = tempProject({ 'package.json': '{}' });
  npm(root, 'install', specifier);
  return join(root, 'node_modules/.bin', command);
}
