import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hookedProject, HOSTS, SILENT } from '../hooks/scripted-host.js';
import { SHOP, VM } from '../hooks/shop.js';
import { wholeRun } from '../hooks/whole-run.js';
import { REPOSITORY, tempProject } from '../support/project.js';
import { commandIn, EVERY_HOST, linkPrewrite, SETTINGS } from './support.js';

const FILES = {
  ...SHOP,
  '.gitignore': 'node_modules\n',
  'package.json': SHOP['package.json'].replace('{', '{ "devDependencies": { "prewrite": "*" },'),
};

function adopted(...args: string[]) {
  const project = hookedProject(FILES);
  linkPrewrite(project.root);
  expect(project.prewrite(['init', ...args]).status).toBe(0);
  project.commit();
  return project;
}

/** A worktree with nothing installed, at a path that a shell would take apart. */
function freshWorktree(project: ReturnType<typeof adopted>) {
  const root = join(tempProject().root, `my "new" $HOME's 100% café #1`);
  project.git('worktree', 'add', '--detach', root);
  return root;
}

describe.each(HOSTS)('the command that init installs for %s', (host) => {
  const tags = host === 'claude' ? [] : ['long'];

  test('goes through a whole run', { tags }, async () => {
    const project = adopted('--host', host);
    await wholeRun(project, project.agent(host, { command: commandIn(project.read(SETTINGS[host])) }));
  });

  test('refuses edits in a fresh worktree until it is installed, from a subfolder', { tags }, async () => {
    const project = adopted('--host', host);
    const root = freshWorktree(project);
    const agent = project.agent(host, {
      command: commandIn(project.read(SETTINGS[host])),
      cwd: join(root, 'src'),
    });
    expect([await agent.start(), await agent.prompt(), await agent.read('tax.ts')]).toEqual([
      SILENT,
      SILENT,
      SILENT,
    ]);
    for (const refused of [await agent.edit('tax.ts', '0.2', '0.3'), await agent.write('new.ts', '')])
      expect(refused).toMatchObject({
        decision: 'deny',
        toModel: expect.stringContaining(`\`npm install\` in ${root}`),
      });
    expect(await agent.finish()).toEqual(SILENT);

    expect(
      await agent.shell(`mkdir ../node_modules && ln -s '${REPOSITORY}' ../node_modules/prewrite`),
    ).toEqual(SILENT);
    expect((await agent.write('new.ts', VM)).toModel).toContain('forbidden-import');
    expect(await agent.edit('tax.ts', '0.2', '0.3')).toEqual(SILENT);
  });
});

test('without prewrite, observe mode and files outside the project are left alone', async () => {
  const project = adopted(...EVERY_HOST);
  project.write({ 'pnpm-lock.yaml': '' });
  project.commit();
  const [cwd, outside] = [freshWorktree(project), tempProject().root];
  const command = commandIn(project.read(SETTINGS.claude));
  const agent = project.agent('claude', { command, cwd });
  expect(await agent.write(join(outside, 'plan.md'), '')).toEqual(SILENT);
  for (const host of ['claude', 'cursor', 'copilot'] as const)
    expect((await project.agent(host, { command, cwd }).write('a.ts', '')).toModel).toContain(
      '`pnpm install`',
    );
  await agent.shell('echo "hooks: { mode: observe }" >> prewrite.yaml');
  expect(await agent.write('a.ts', '')).toEqual(SILENT);
});

test('an agent that has left the folder is still guarded, and cannot edit the launcher', async () => {
  const project = adopted('--host', 'claude');
  const agent = project.agent('claude', {
    command: commandIn(project.read(SETTINGS.claude)),
    cwd: tempProject().root,
    env: { CLAUDE_PROJECT_DIR: project.root },
  });
  expect((await agent.write(join(project.root, 'src/new.ts'), VM)).decision).toBe('deny');
  expect((await agent.write(join(project.root, '.prewrite/hooks/launch.cjs'), '')).toModel).toContain(
    'protected-path',
  );
});

test('an install that was cut short refuses edits and allows another', async () => {
  const project = adopted('--host', 'copilot');
  const cwd = freshWorktree(project);
  mkdirSync(join(cwd, 'node_modules/prewrite/dist'), { recursive: true });
  const agent = project.agent('copilot', { command: commandIn(project.read(SETTINGS.copilot)), cwd });
  await agent.shell(
    `cp '${REPOSITORY}/dist/bin.js' node_modules/prewrite/dist; cp '${REPOSITORY}/package.json' node_modules/prewrite`,
  );
  expect((await agent.write('a.ts', '')).toModel).toMatch(/Cannot find module.*`npm install`/);
  expect(await agent.shell('true')).toEqual(SILENT);
});
