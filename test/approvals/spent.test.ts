import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { checkTrees } from 'prewrite';
import { describe, expect, test } from 'vitest';
import { open, write } from '../gate/support.js';
import { tempProject } from '../support/project.js';
import { library, price } from './support.js';

const STRICT = 'severity: { type-check: off }\n';
const LOOSE = 'severity: { type-check: off, signature: off }\n';
const IGNORED = '// @ts-ignore\nconsole.log(1);\n';

describe.each([
  ['this version', false],
  ['version 0.1.0', true],
])('a record of %s', (_version, isOld) => {
  function approved(project: ReturnType<typeof library>, changes: Record<string, string>) {
    project.write(changes);
    const [record = ''] = project.approve();
    if (isOld) project.strip(record);
    return record;
  }

  test('does not bring back a policy that was replaced', () => {
    const project = library();
    approved(project, { 'prewrite.yaml': LOOSE });
    project.commit();
    project.save({ 'prewrite.yaml': STRICT });
    project.git('switch', '-c', 'work');
    project.save({ 'prewrite.yaml': LOOSE, 'index.ts': 'export {};\n' });
    const { violations } = project.check('--base', 'main', '--approvals-reviewed');
    expect(violations.map(({ rule }) => rule)).toEqual(['protected-path', 'signature']);
    expect(violations[0]!.hint).toContain('is spent');
  });

  test('does not cover the same break a second time, until a person approves anew', () => {
    const project = library();
    approved(project, { 'index.ts': price('net: string') });
    project.commit();
    project.save({ 'index.ts': price('net: number') });
    project.git('switch', '-c', 'work');
    project.write({ 'index.ts': price('net: string') });
    expect(project.approve(), 'one violation, and so one record').toHaveLength(1);
    project.commit();
    expect(project.rejected('--base', 'main', '--approvals-reviewed')).toEqual([]);
  });

  test('that was committed ahead of its change holds, whatever else happens to the file', () => {
    const project = library();
    approved(project, { 'index.ts': price('net: string') });
    project.save({ 'index.ts': price('net: number') });
    project.save({ 'index.ts': price('net: number', 'export const vat = 1;\n') });
    project.git('switch', '-c', 'work');
    project.save({ 'index.ts': price('net: string', 'export const vat = 1;\n') });
    expect(project.rejected('--base', 'main')).toEqual([]);
  });
});

test.each(['with', 'after'])('a record that came %s its line does not cover a second such line', (when) => {
  const project = library({ 'prewrite.yaml': 'severity: { type-check: off, ts-ignore: reject }\n' });
  project.write({ 'log.ts': IGNORED });
  const [record = ''] = project.approve();
  const text = project.read(record);
  if (when === 'after') project.save({ [record]: null });
  project.save({ [record]: text });
  project.write({ 'log.ts': IGNORED + IGNORED });
  expect(project.rejected()).toEqual(['ts-ignore']);
});

test('a pruned record that is put back stays spent, although this clone made it', () => {
  const project = library();
  const [record = ''] = project.saveApproved({ 'prewrite.yaml': LOOSE });
  project.save({ 'prewrite.yaml': STRICT, [record]: null });
  project.git('checkout', 'HEAD~1', '--', '.');
  expect(project.rejected()).toEqual(['protected-path']);
  project.write({ [record]: JSON.stringify({ ...JSON.parse(project.read(record)), error: 'Other' }) });
  expect(project.rejected(), 'with other words').toEqual(['protected-path']);
});

test('with no history, a record still holds only from the content that it was made for', () => {
  const project = library();
  const [path = ''] = project.saveApproved({ 'prewrite.yaml': LOOSE });
  const records = { [path]: project.read(path) };
  const statusFrom = (policy: string) =>
    checkTrees({
      before: { ...records, 'prewrite.yaml': policy },
      after: { ...records, 'prewrite.yaml': LOOSE },
    }).status;
  expect([statusFrom(STRICT), statusFrom('{}\n')]).toEqual(['ACCEPTED', 'REJECTED']);
});

test('a shallow clone, which cannot tell, does not honour an old record', () => {
  const project = library();
  project.saveApproved({ 'index.ts': price('net: string') });
  project.save({ 'index.ts': price('net: number') });
  const clone = tempProject();
  clone.git('clone', '--depth=1', `file://${project.root}`, '.');
  clone.write({ 'index.ts': price('net: string') });
  expect(clone.prewrite(['check']).status).toBe(1);
});

test('a commit in the middle of a session spends nothing that the session needs', async () => {
  const project = library();
  const gate = await open({ root: project.root });
  project.saveApproved({ 'index.ts': price('net: string'), 'prewrite.yaml': `${STRICT}protect: [a]\n` });
  await gate.apply(write('notes.txt', 'one\n'));
  expect(await gate.finish()).toMatchObject({ violations: [], approved: [{}, {}] });
});

test('prune deletes merged records, keeps the others, and needs no review', () => {
  const project = library({ 'prewrite.yaml': `${STRICT}protect: [a.sql]\n` });
  const merged = project.saveApproved({ 'index.ts': price('net: string'), 'a.sql': 'one;\n' });
  project.write({ 'a.sql': 'two;\n' });
  const ahead = project.approve();
  project.save({ 'a.sql': 'one;\n' });
  project.git('switch', '-c', 'work');
  const unmerged = project.saveApproved({ 'index.ts': price('net: boolean') });
  const left = () =>
    [...merged, ...ahead, ...unmerged].filter((path) => existsSync(join(project.root, path)));

  expect(project.prewrite(['prune', '--dry-run']).stdout).toContain('Would delete 2 spent approval records.');
  expect(left()).toHaveLength(4);
  project.prewrite(['prune']);
  expect(left()).toEqual([...ahead, ...unmerged]);
  project.commit();
  expect(project.check('--base', 'HEAD~1')).toMatchObject({ violations: [], warnings: [] });
});
