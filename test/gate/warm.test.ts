import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { openGate } from 'prewrite';
import { expect, test } from 'vitest';
import { tempProject } from '../support/project.js';
import { LIBRARY, write } from './support.js';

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
    numRuns: Number(process.env.PREWRITE_TEST_RUNS ?? 6),
    endOnFailure: true,
  });
});
