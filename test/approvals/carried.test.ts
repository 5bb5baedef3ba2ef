import { expect, test } from 'vitest';
import { library, price } from './support.js';

const CI = ['--base', 'main', '--approvals-reviewed'];

function branch(files?: Record<string, string>) {
  const project = library(files);
  project.git('switch', '-c', 'work');
  return project;
}

test('one approved break is one finding, with its reason, also after a compatible edit', () => {
  const project = branch();
  project.write({ 'index.ts': price('net: number, rate: number') });
  project.approve();
  const once = { violations: [], approved: [{ rule: 'signature', hint: 'A person approved this: Meant' }] };
  project.write({ 'index.ts': price('net: number, rate: number | string, note?: string') });
  expect(project.check(), 'before any commit').toMatchObject(once);
  project.commit();
  expect(project.check(...CI)).toMatchObject(once);
  expect(project.rejected('--base', 'main'), 'with no review').toEqual(['protected-path', 'signature']);
  project.save({ 'index.ts': price('net: number, rate: number, note: string') });
  expect(project.rejected(...CI), 'a further break').toEqual(['signature']);
});

test('approved steps add up, with compatible edits before, between and after them', () => {
  const project = branch();
  project.save({ 'index.ts': price('net: number, a?: 1') });
  const records = project.saveApproved({ 'index.ts': price('net: number, a: 1') });
  project.save({ 'index.ts': price('net: number, a: 1 | 2') });
  records.push(...project.saveApproved({ 'index.ts': price('net: number, a: 1 | 2, b: 3') }));
  project.save({ 'index.ts': price('net: number, a: 1 | 2, b: 3, c?: 4') });
  expect(project.check(...CI)).toMatchObject({ violations: [], approved: [{ rule: 'signature' }] });
  for (const record of records) project.strip(record);
  expect(project.rejected(...CI), 'as 0.1.0 wrote them').toEqual([]);
  project.save({ [records[1]!]: null });
  expect(project.rejected(...CI), 'one step short').toEqual(['signature']);
});

test('harmless edits cannot add up to a further break', () => {
  const project = branch();
  project.saveApproved({ 'index.ts': price('net: number, rate: number') });
  project.save({ 'index.ts': price('net: number, rate: any') });
  project.save({ 'index.ts': price('net: number, rate: string') });
  expect(project.rejected(...CI)).toEqual(['signature']);
});

test('an approved complexity may come down, and may not go up', () => {
  const branches = (count: number) => price('net: number').replace('1;', `${'net ? 1 : '.repeat(count)}0;`);
  const project = branch({ 'prewrite.yaml': 'severity: { type-check: off }\ncomplexity: { max: 2 }\n' });
  project.saveApproved({ 'index.ts': branches(5) });
  project.save({ 'index.ts': branches(4) });
  expect(project.rejected(...CI)).toEqual([]);
  project.save({ 'index.ts': branches(6) });
  expect(project.rejected(...CI)).toEqual(['complexity']);
});

test('what was approved in a nested project holds in the one around it', () => {
  const project = branch({ 'app/prewrite.yaml': '{}\n' });
  project.write({ 'app/notes.txt': '<<<<<<< HEAD\n' });
  project.approve('--root', 'app');
  expect(project.check()).toMatchObject({ violations: [], approved: [{ path: 'app/notes.txt' }] });
});

test('a record does not keep a secret of the declaration that it holds', () => {
  const token = `ghp_${'aB3dE5gH7jK9'.repeat(3)}`;
  const holding = (parameters: string) => price(parameters).replace('1;', `'${token}'.length;`);
  const project = branch({ 'index.ts': holding('net: number') });
  const [record = ''] = project.saveApproved({ 'index.ts': holding('net: string') });
  expect(JSON.parse(project.read(record)).declaration).toMatch(/net: string.*'\*{40}'/s);
});
