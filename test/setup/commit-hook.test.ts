import { expect, test } from 'vitest';
import { NPM_ENVIRONMENT, runnerIn, sourceRepository } from '../package/source.js';
import { tempProject } from '../support/project.js';
import { lacks } from './programs.js';
import { linkPrewrite } from './support.js';

const GOOD = 'export const rate: number = 2;\n';
const BAD = "export const rate: number = 'two';\n";

// The second is installed from the repository.
for (const [id, tags] of Object.entries({ 'prewrite-installed': [], prewrite: ['long'] }))
  test.skipIf(lacks('pre-commit'))(
    `pre-commit runs the hook ${id} on what is staged`,
    { tags, timeout: 600_000 },
    () => {
      const source = sourceRepository();
      const rev = source.git('rev-parse', 'HEAD').trim();
      const project = tempProject(
        {
          '.gitignore': 'node_modules\n',
          '.pre-commit-config.yaml': JSON.stringify({
            default_language_version: { node: 'system' },
            repos: [{ repo: source.root, rev, hooks: [{ id }] }],
          }),
          'tsconfig.json': '{ "compilerOptions": { "strict": true, "lib": ["es2022"] } }',
          'migrations/1.sql': 'create table orders;\n',
          'prewrite.yaml': 'protect: [migrations]\n',
          'rate.ts': 'export const rate: number = 1;\n',
        },
        { git: true },
      );
      if (id === 'prewrite-installed') linkPrewrite(project.root);
      const env = { ...NPM_ENVIRONMENT, GIT_CONFIG_GLOBAL: '/dev/null', PRE_COMMIT_HOME: tempProject().root };
      const run = runnerIn(project.root, env);
      const commit = () =>
        run('git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Change');
      const stage = (staged: string, unstaged: string) => {
        project.write({ 'rate.ts': staged });
        project.git('add', 'rate.ts');
        project.write({ 'rate.ts': unstaged });
      };
      expect(run('pre-commit', 'install', '--install-hooks')).toMatch(/exit 0$/);

      stage(BAD, GOOD);
      expect(commit()).toMatch(/rate.ts:1:14 TYPE_CHECK_FAILED.*exit 1$/s);
      stage(GOOD, BAD);
      expect(commit()).toMatch(/Passed.*exit 0$/s);
      expect([project.git('show', 'HEAD:rate.ts'), project.read('rate.ts')]).toEqual([GOOD, BAD]);

      // pre-commit passes no deleted file to a hook.
      project.git('rm', 'migrations/1.sql');
      expect(commit()).toMatch(/PROTECTED_PATH.*exit 1$/s);
    },
  );
