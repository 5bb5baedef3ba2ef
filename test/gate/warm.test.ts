/** @module-tag long */
import { spawnSync } from 'node:child_process';
import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { openGate } from 'prewrite';
import { expect, test } from 'vitest';
import { REPOSITORY, tempProject } from '../support/project.js';
import { LIBRARY, write } from './support.js';

const RUNS = Number(process.env.PREWRITE_TEST_RUNS ?? 6);
const TEXTS = [
  'export const value = 1;\n',
  'export const value = 2;\n',
  "export const value = 'a';\n",
  "import { value as a } from '../one/a.js';\nexport const value: number = a;\n",
  "import { value as b } from '../two/b.js';\nexport const value: number = b;\n",
  'export const value = ;\n',
];
const edit = fc.record({
  path: fc.constantFrom('src/one/a.ts', 'src/two/b.ts', 'src/two/c.ts', 'src/index.ts'),
  text: fc.constantFrom(...TEXTS),
});
const step = fc.tuple(
  fc.constantFrom('apply', 'apply', 'check', 'outside', 'outside', 'remove', 'swap', 'ignore', 'commit'),
  edit,
);

test('after any run of edits, a warm gate gives the bytes that a fresh one gives', async () => {
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 6, maxLength: 12 }),
    edit,
    async (steps, last) => {
      const project = tempProject(
        { ...LIBRARY, 'src/one/a.ts': TEXTS[0]!, 'src/two/b.ts': TEXTS[3]! },
        { git: true },
      );
      const at = (path: string) => join(project.root, path);
      const settings = { root: project.root, base: project.git('rev-parse', 'HEAD').trim() };
      const warm = await openGate(settings);
      for (const [action, { path, text }] of steps) {
        if (action === 'apply' || action === 'check') await warm[action](write(path, text));
        if (action === 'outside') project.write({ [path]: text });
        if (action === 'remove') rmSync(at(path), { force: true });
        if (action === 'ignore') project.write({ '.gitignore': `${path}\n` });
        if (action === 'commit') project.commit();
        if (action === 'swap' && existsSync(at('src/one'))) {
          for (const [from, to] of ['one-held', 'two-one', 'held-two'].map((pair) => pair.split('-')))
            renameSync(at(`src/${from}`), at(`src/${to}`));
        }
      }
      const answers = [];
      for (const gate of [warm, await openGate(settings)]) {
        answers.push(
          JSON.stringify([await gate.check(write(last.path, last.text)), await gate.finish()], null, 1),
        );
        await gate.close();
      }
      expect(answers[0]).toBe(answers[1]);
      expect(answers[0]).not.toContain('GATE_ERROR');
    },
  );
  await fc.assert(property, {
    seed: 3,
    numRuns: RUNS,
    endOnFailure: true,
  });
});

test('after any run of edits, the type errors are those of a full tsc run', async () => {
  const parses = edit.filter(({ text }) => text !== TEXTS.at(-1));
  const steps = fc.array(fc.tuple(fc.constantFrom('apply', 'check', 'outside'), parses), { minLength: 6 });
  let errorsSeen = 0;
  const property = fc.asyncProperty(steps, async (actions) => {
    const project = tempProject({ ...LIBRARY, 'src/one/a.ts': TEXTS[0]!, 'src/two/b.ts': TEXTS[3]! });
    const gate = await openGate({ root: project.root });
    project.write({ 'src/one/a.ts': TEXTS[2]! });
    for (const [action, { path, text }] of actions) {
      if (action === 'outside') project.write({ [path]: text });
      else await gate[action](write(path, text), { partial: true });
    }
    const { violations } = await gate.finish();
    await gate.close();
    const found = violations.flatMap((each) =>
      'code' in each ? `${each.path}(${each.line},${each.column}): error TS${each.code}` : [],
    );
    const { stdout } = spawnSync(join(REPOSITORY, 'node_modules/.bin/tsc'), {
      cwd: project.root,
      encoding: 'utf8',
    });
    expect(found.sort()).toEqual((stdout.match(/^\S+: error TS\d+/gm) ?? []).toSorted());
    errorsSeen += found.length;
  });
  await fc.assert(property, { seed: 5, numRuns: RUNS, endOnFailure: true });
  expect(errorsSeen).toBeGreaterThan(0);
});
