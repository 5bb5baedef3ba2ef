import { spawnSync } from 'node:child_process';

/** Whether to skip a test that needs these programs. CI skips nothing, so there the test fails. */
export function lacks(...programs: string[]): boolean {
  return process.env.CI !== 'true' && programs.some((name) => spawnSync(name, ['--version']).error);
}
