import { expect, test } from 'vitest';
import { hookedProject } from '../hooks/scripted-host.js';
import { tempProject } from '../support/project.js';
import { faults, LIBRARY } from './support.js';

const pad = (parameters: string) => `export const pad = (${parameters}): string => String(n);\n`;
const BROKEN_CALLER = ['TYPE_CHECK_FAILED src/use.ts'];

/** A project whose submodule has two later commits: a compatible one, then one that breaks a caller. */
function withSubmodule() {
  const library = tempProject({ 'pad.ts': pad('n: number') }, { git: true });
  library.write({ 'pad.ts': `// @ts-ignore\n${pad('n: number, width?: number')}` });
  library.commit();
  library.write({ 'pad.ts': pad('n: number, width: number') });
  library.commit();
  const project = hookedProject({
    ...LIBRARY,
    'src/use.ts': "import { pad } from '../vendor/pad/pad.js';\npad(1);\n",
  });
  project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, 'vendor/pad');
  const move = (commit: string) => project.git('-C', 'vendor/pad', 'checkout', commit);
  move('main~2');
  project.commit();
  const check = (...args: string[]) =>
    JSON.parse(project.prewrite(['check', '--format', 'json', ...args]).stdout);
  return { project, move, check };
}

test("a submodule's new commit is held against its callers, and not against the authoring rules", () => {
  const { project, move, check } = withSubmodule();
  move('main~1');
  expect(check()).toMatchObject({ violations: [], warnings: [] });
  move('main');
  expect(faults(check())).toEqual(BROKEN_CALLER);
  project.git('add', '-A');
  move('main~2');
  expect(faults(check('--staged')), 'whatever is checked out').toEqual(BROKEN_CALLER);

  project.git('commit', '-m', 'Move');
  project.git('submodule', 'deinit', '--force', '--all');
  expect(check('--base', 'HEAD~1').warnings).toMatchObject([{ rule: 'unchecked', path: 'vendor/pad' }]);
});

test('an agent that moves a submodule answers for the callers', async () => {
  const agent = withSubmodule().project.agent();
  await agent.shell('git -C vendor/pad checkout -q main');
  expect((await agent.finish()).toModel).toMatch(/src\/use.ts:2.*TS2554/);
  await agent.shell('git submodule -q update');
  expect((await agent.finish()).decision).toBe('pass');
});
