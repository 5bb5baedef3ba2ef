import { openGate } from 'prewrite';
import { expect, test } from 'vitest';
import { tempProject } from '../support/project.js';

const RELEASED =
  'export interface Options { url: string }\nexport declare function load(options: Options): void;\n';
const LATER = `${RELEASED.replace('url: string', 'url: string; retries?: number')}export declare function save(path: string): void;\n`;

test('API that came after the last release may change, and released API may not', async () => {
  const manifest = { name: 'shop', version: '1.2.0', exports: './src/index.ts' };
  const project = tempProject(
    { 'package.json': JSON.stringify(manifest), 'src/index.ts': RELEASED },
    { git: true },
  );
  project.git('tag', 'v1.2.0');
  project.write({ 'src/index.ts': LATER });
  project.commit();
  const gate = await openGate({ root: project.root, policy: { severity: { 'type-check': 'off' } } });
  const content = LATER.replaceAll(': string', ': URL').replace('retries?: number', 'retries?: string');
  const judge = async () => {
    const { violations, warnings } = await gate.check({
      target: 'src/index.ts',
      operation: 'write_file',
      content,
    });
    return [violations, warnings].map((list) => list.map((found: any): string => found.typePath).sort());
  };
  try {
    expect(await judge()).toEqual([['Options.url'], ['Options.retries', 'save(path)']]);
    project.git('tag', '--delete', 'v1.2.0');
    expect(await judge()).toEqual([['Options.retries', 'Options.url', 'save(path)'], []]);
  } finally {
    await gate.close();
  }
});

test.each([
  ['1.2.0', [], 'ACCEPTED'],
  ['1.2.0', ['v2.0.0'], 'REJECTED'],
  ['0.0.0-development', [], 'REJECTED'],
])(
  'without a tag of its own, %s dates from the commit that set it (tags %j)',
  async (version, tags, status) => {
    const manifestAt = (at: string) =>
      JSON.stringify({ name: 'shop', version: at, exports: './src/index.ts' }, null, 2);
    const project = tempProject(
      { 'package.json': manifestAt('1.1.0'), 'src/index.ts': RELEASED },
      { git: true },
    );
    project.write({ 'package.json': manifestAt(version) });
    project.commit();
    project.write({ 'src/index.ts': LATER });
    project.commit();
    for (const tag of tags) project.git('tag', tag);
    const gate = await openGate({ root: project.root, policy: { severity: { 'type-check': 'off' } } });
    const statusOf = async (content: string) =>
      (await gate.check({ target: 'src/index.ts', operation: 'write_file', content })).status;
    try {
      expect(await statusOf(RELEASED)).toBe(status);
      expect(await statusOf('export {};')).toBe('REJECTED');
    } finally {
      await gate.close();
    }
  },
);
