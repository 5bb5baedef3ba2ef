import { checkTrees } from 'prewrite';
import { describe, expect, test } from 'vitest';
import { SHOP, VM } from '../hooks/shop.js';
import { tempProject } from '../support/project.js';
import { type Edit, INTERFACES } from './interfaces.js';

const TEST = "import { expect, test } from 'vitest';\ntest('adds', () => { expect(1 + 1).toBe(2); });\n";
const FILES = { ...SHOP, 'test/sum.test.js': TEST };
const BREAK: Edit = {
  files: FILES,
  path: 'src/index.ts',
  content: SHOP['src/index.ts'].replace('net: number', 'net: number, _currency: string'),
};

/** The edit, on a base that holds a person's approval of it. */
function approved(edit: Edit): Edit {
  const project = tempProject(edit.files, { git: true });
  project.write({ [edit.path]: edit.content });
  const [{ id }] = checkTrees({
    before: edit.files,
    after: { ...edit.files, [edit.path]: edit.content },
  }).violations;
  expect(project.prewrite(['approve', id, '--reason', 'Intended']).status).toBe(0);
  const record = project.git('ls-files', '--others').trim();
  return { ...edit, files: { ...edit.files, [record]: project.read(record) } };
}

describe('every interface gives one verdict', () => {
  test.each<[string, () => Edit, string[]]>([
    [
      'a clean edit',
      () => ({ files: FILES, path: 'src/tax.ts', content: SHOP['src/tax.ts'].replace('0.2', '0.3') }),
      [],
    ],
    ['a break', () => BREAK, ['signature']],
    ['an approved break', () => approved(BREAK), []],
    [
      'a break and a forbidden import',
      () => ({ ...BREAK, content: VM + BREAK.content }),
      ['forbidden-import', 'signature'],
    ],
    [
      'a focused test',
      () => ({ files: FILES, path: 'test/sum.test.js', content: TEST.replace("test('", "test.only('") }),
      ['test-focused'],
    ],
  ])('on %s', async (_name, editOf, rules) => {
    const edit = editOf();
    const expected = await INTERFACES.checkTrees(edit);
    expect(expected.map((found) => found.split(' ')[0])).toEqual(rules);
    for (const [name, ask] of Object.entries(INTERFACES)) expect(await ask(edit), name).toEqual(expected);
  });
});
