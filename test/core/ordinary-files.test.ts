import { checkTrees } from 'prewrite';
import { expect, test } from 'vitest';
import { faults, LIBRARY, open } from '../gate/support.js';
import { tempProject } from '../support/project.js';

const SOURCES = {
  ...LIBRARY,
  'tsconfig.json': JSON.stringify({ ...JSON.parse(LIBRARY['tsconfig.json']), include: ['src'] }),
};
const QT = '<?xml version="1.0"?>\n<!DOCTYPE TS>\n<TS version="2.1" language="de"></TS>\n';
const packets = (count: number) => Buffer.alloc(188 * count, Buffer.from([0x47, 0, 0xff, 0x10]));

test("a file that only shares TypeScript's extension passes, unless a tsconfig selects it or it was code", async () => {
  const project = tempProject({ ...SOURCES, 'i18n/de.ts': QT, 'tools/run.ts': 'export {};\n' });
  const gate = await open({ root: project.root });
  project.write({
    'i18n/de.ts': QT.replace('></', '><context/></'),
    'i18n/fr.ts': QT,
    'video/2.ts': 'version https://git-lfs.github.com/spec/v1\noid sha256:4d7a21\nsize 12345\n',
    'video/0.ts': packets(3),
    'video/1.ts': packets(30_000),
  });
  expect(await gate.finish()).toMatchObject({ violations: [], warnings: [] });
  project.write({ 'src/fr.ts': QT, 'tools/run.ts': QT, 'tools/new.ts': 'const = 1;\n' });
  expect(faults(await gate.finish())).toEqual(
    ['src/fr.ts', 'tools/new.ts', 'tools/run.ts'].map((path) => `SYNTAX_INVALID ${path}`),
  );
});

test.each([
  [
    'a chain of calls',
    (count: number) => `declare const app: { get(): typeof app };\napp${'.get()'.repeat(count)};\n`,
  ],
  [
    'a ladder of branches',
    (count: number) => `declare const a: boolean;\n${'if (a) {} else '.repeat(2 * count)}{}\n`,
  ],
])(
  'an old file that nests too deeply, in %s, can be edited and is still type-checked',
  async (_name, deep) => {
    const project = tempProject({ ...SOURCES, 'src/deep.ts': `${deep(260)}export {};\n` });
    const gate = await open({ root: project.root });
    project.write({ 'src/deep.ts': `${deep(261)}export const port = 3000;\n` });
    expect(await gate.finish()).toMatchObject({ violations: [], warnings: [{ rule: 'unchecked' }] });
    project.write({ 'src/deep.ts': `${deep(260)}export const port: string = 3000;\n` });
    expect(faults(await gate.finish())).toEqual(['TYPE_CHECK_FAILED src/deep.ts']);
    project.write({ 'src/new.ts': `${deep(260)}export {};\n` });
    expect(faults(await gate.finish())).toEqual(['GATE_ERROR src/new.ts']);
  },
);

test('an empty package.json in the base does not pass for a project without an API', () => {
  const before = { 'package.json': '', 'src/index.ts': 'export const price = 1;\n' };
  const { skipped } = checkTrees({ before, after: { ...before, 'src/index.ts': 'export {};\n' } });
  expect(skipped).toContainEqual({ rule: 'signature', reason: expect.stringContaining('no settings') });
});
