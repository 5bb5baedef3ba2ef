import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hookedProject, SILENT } from './scripted-host.js';

const CONFLICT = "echo '<<<<<<< HEAD' > notes.txt";

test('a fault under two policies is reported once, and an approval in either project ends it', async () => {
  const project = hookedProject({
    'prewrite.yaml': '{}\n',
    'app/prewrite.yaml': 'protect: [a.sql]\n',
  });
  const env = { CLAUDE_PROJECT_DIR: project.root };
  const outer = project.agent('claude', { env });
  const inner = project.agent('claude', { env, session: outer.session, cwd: join(project.root, 'app') });
  const reported = async () => {
    await outer.prompt();
    return [...(await outer.finish()).toModel.matchAll(/\[([\w-]+), id (\w+)\]/g)];
  };
  await outer.start();
  await inner.shell(`${CONFLICT}; touch a.sql`);
  const [conflict, ...others] = await reported();
  expect([conflict?.[1], ...others.map(([, rule]) => rule)]).toEqual(['conflict-marker', 'protected-path']);

  await inner.shell('rm a.sql');
  expect(project.prewrite(['approve', conflict![2]!, '--reason', 'An example']).status).toBe(0);
  expect(await reported()).toEqual([]);

  await inner.shell(CONFLICT.replace('notes', 'more'));
  const { violations } = JSON.parse(project.prewrite(['check', '--root', 'app', '--format', 'json']).stdout);
  expect(project.prewrite(['approve', violations[0].id, '--root', 'app', '--reason', 'Too']).status).toBe(0);
  expect(await reported()).toEqual([]);
});

test.each([
  ['.github/hooks/prewrite.json', '{ "version": 1, "hooks": {} }\n'],
  ['.github/workflows/prewrite.yml', 'name: prewrite\n'],
])('%s is no policy of a project of its own', async (path, text) => {
  const project = hookedProject({ 'prewrite.yaml': '{}\n', [path]: text });
  const agent = project.agent();
  expect(await agent.write(path, '{}\n')).toMatchObject({
    decision: 'deny',
    toModel: expect.stringContaining('protected-path'),
  });
  expect(await agent.write('.github/workflows/greet.yml', 'name: greet\n')).toEqual(SILENT);
});
