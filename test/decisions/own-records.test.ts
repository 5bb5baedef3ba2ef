import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkTrees } from 'prewrite';
import { expect, test } from 'vitest';
import { REPOSITORY, tempProject } from '../support/project.js';

const RECORDS = Object.fromEntries(
  readdirSync(join(REPOSITORY, 'docs/adr')).map((name) => [
    `docs/adr/${name}`,
    readFileSync(join(REPOSITORY, 'docs/adr', name), 'utf8'),
  ]),
);

test.each([
  ['src/rules/a.ts', "import 'ts-morph';", ['0001']],
  ['src/compiler/a.ts', "import 'typescript/proto';", ['0001']],
  ['src/compiler/native/a.ts', "import 'typescript/proto';", []],
  ['src/rules/a.ts', "import 'node:fs/promises';", ['0003']],
  [
    'src/rules/a.ts',
    "import { policyIn } from '../policy/load.js';\nexport const a = policyIn(null);",
    ['0003'],
  ],
  ['src/hosts/hooks/adapters/a.ts', "import '../../../compiler/ts.js';", ['0004']],
])("this repository's records judge %s with %j", (path, text, ids) => {
  const { violations } = checkTrees({ before: RECORDS, after: { ...RECORDS, [path]: text } });
  expect(violations.map((found) => ('statement' in found ? found.record.id : found.error))).toEqual(ids);
});

test("this repository's policy keeps imports pointing one way", () => {
  const before = {
    'prewrite.yaml': readFileSync(join(REPOSITORY, 'prewrite.yaml'), 'utf8'),
    'src/gate/a.ts': 'export {};\n',
    'src/rules/a.ts': 'export {};\n',
  };
  const judge = (path: string, text: string) => checkTrees({ before, after: { ...before, [path]: text } });
  expect(judge('src/gate/a.ts', "import '../rules/a.js';\n").violations).toEqual([]);
  expect(judge('src/rules/a.ts', "import '../gate/a.js';\n").violations).toMatchObject([
    { error: expect.stringContaining("Layer 'rules' may not import layer 'gate'") },
  ]);
});

test('their index is current', () => {
  expect(tempProject(RECORDS).prewrite(['adr', 'index'])).toMatchObject({ status: 0, stdout: '' });
});
