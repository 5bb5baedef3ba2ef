import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { openGate, type Verdict } from 'prewrite';
import { onTestFinished, vi } from 'vitest';
import { REPOSITORY, tempProject } from '../support/project.js';

const PACKAGES = {
  vitest: 'vitest',
  oxlint: 'oxlint',
  jest: 'jest',
  eslint: 'eslint',
  biome: '@biomejs/biome',
};

/** A committed project with real tools linked in. What it runs can append to the file that `RUN_LOG` names. */
export function toolProject(files: Record<string, string | Uint8Array>, ...tools: (keyof typeof PACKAGES)[]) {
  const project = tempProject(
    { '.gitignore': 'node_modules\ngen\n', 'package.json': '{ "private": true }', ...files },
    { git: true },
  );
  const outside = tempProject().root;
  const log = join(outside, 'log');
  vi.stubEnv('RUN_LOG', log);
  vi.stubEnv('XDG_STATE_HOME', outside);
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const tool of tools) {
    const from = join(REPOSITORY, tool === 'vitest' || tool === 'oxlint' ? '' : 'test/peers', 'node_modules');
    for (const path of [PACKAGES[tool], `.bin/${tool}`]) {
      mkdirSync(join(project.root, 'node_modules', path, '..'), { recursive: true });
      symlinkSync(join(from, path), join(project.root, 'node_modules', path));
    }
  }
  async function open() {
    const gate = await openGate({ root: project.root, base: 'HEAD' });
    onTestFinished(() => gate.close());
    return gate;
  }
  return {
    ...project,
    open,
    runs: () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []),
    async finish(changes: Record<string, string | Uint8Array | null> = {}) {
      project.write(changes);
      return (await open()).finish();
    },
  };
}

export function findingsOf({ violations, warnings }: Verdict): string[] {
  return [
    ...violations.map(({ rule, path, line }) => `reject ${rule} ${path}:${line}`),
    ...warnings.map(({ rule, path, line }) => `warn ${rule} ${path}:${line}`),
  ];
}
