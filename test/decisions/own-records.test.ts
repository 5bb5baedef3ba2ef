import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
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
  ['src/checker/a.ts', "import 'typescript/proto';", ['0001']],
  ['src/checker/native/a.ts', "import 'typescript/proto';", []],
  ['src/rules/a.ts', "import 'node:fs/promises';", ['0003']],
  [
    'src/rules/a.ts',
    "import { policyIn } from '../policy/load.js';\nexport const a = policyIn(null);",
    ['0003'],
  ],
  ['src/hosts/hooks/adapters/a.ts', "import '../../../syntax/ts.js';", ['0004']],
])("this repository's records judge %s with %j", (path, text, ids) => {
  const { violations } = checkTrees({ before: RECORDS, after: { ...RECORDS, [path]: text } });
  expect(violations.map((found) => ('statement' in found ? found.record.id : found.error))).toEqual(ids);
});

test.each([
  ['hosts/a', 'engine/a', true],
  ['hosts/a', 'rules/a', false],
  ['hosts/a', 'files/a', false],
  ['engine/a', 'rules/index', true],
  ['engine/a', 'rules/types/a', false],
  ['rules/types/a', 'rules/a', true],
  ['rules/types/a', 'rules/imports/a', false],
  ['rules/a', 'engine/a', false],
])("this repository's policy on %s importing %s: %s", (from, to, isAllowed) => {
  const before = {
    'prewrite.yaml': readFileSync(join(REPOSITORY, 'prewrite.yaml'), 'utf8'),
    [`src/${to}.ts`]: 'export {};\n',
  };
  const text = `import '${posix.relative(posix.dirname(from), to)}.js';\n`.replace(/'(?=\w)/, "'./");
  const { violations } = checkTrees({ before, after: { ...before, [`src/${from}.ts`]: text } });
  expect(violations.map(({ rule }) => rule)).toEqual(isAllowed ? [] : ['layer']);
});

test('their index is current', () => {
  expect(tempProject(RECORDS).prewrite(['adr', 'index'])).toMatchObject({ status: 0, stdout: '' });
});
