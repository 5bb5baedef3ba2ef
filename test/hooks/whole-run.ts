import { expect } from 'vitest';
import { type hookedProject, SILENT } from './scripted-host.js';
import { findingsIn, prepend, SHOP, VM } from './shop.js';

/** A bad edit denied and repaired, a two-file refactor, a shell write caught and a clean finish, in `SHOP`. */
export async function wholeRun(
  project: ReturnType<typeof hookedProject>,
  agent: ReturnType<typeof project.agent>,
) {
  expect(await agent.start()).toEqual(SILENT);
  expect(await agent.prompt()).toEqual(SILENT);

  const denied = await agent.write('src/tax.ts', VM + SHOP['src/tax.ts']);
  expect(denied.decision).toBe('deny');
  expect(findingsIn(denied.toModel)).toEqual(['src/tax.ts:forbidden-import']);
  expect(project.read('src/tax.ts')).toBe(SHOP['src/tax.ts']);
  expect(await agent.edit('src/tax.ts', '0.2', '0.25')).toEqual(SILENT);

  const halfway = await agent.edit('src/tax.ts', 'net: number', 'net: number, _region: string');
  expect(halfway.decision).toBe('pass');
  expect(halfway.toModel).toMatch(/warning: src\/index.ts:4:.*Expected 2 arguments/);
  const early = await agent.finish();
  expect(early.decision).toBe('block');
  expect(early.toModel).toMatch(/src\/index.ts:4:.*Expected 2 arguments/);
  expect(await agent.edit('src/index.ts', 'tax(net)', "tax(net, 'eu')")).toEqual(SILENT);

  const caught = await agent.shell(prepend(VM, 'src/notes.ts'));
  expect(findingsIn(caught.toModel)).toEqual(['src/notes.ts:forbidden-import']);
  expect(findingsIn((await agent.finish()).toModel)).toEqual(['src/notes.ts:forbidden-import']);
  expect(await agent.shell('git checkout src/notes.ts')).toEqual(SILENT);

  expect(await agent.finish()).toEqual(SILENT);
  expect(project.git('status', '--short')).toBe(' M src/index.ts\n M src/tax.ts\n');
}
