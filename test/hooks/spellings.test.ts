import { expect, test } from 'vitest';
import { hookedProject, SILENT } from './scripted-host.js';
import { findingsIn, prepend, SHOP, VM } from './shop.js';

const FORBIDDEN = ['src/new.ts:forbidden-import'];

test('a patch is judged when it comes as the last word of a command', async () => {
  const agent = hookedProject(SHOP).agent('codex');
  const adding = (line: string) =>
    agent.call([
      'apply_patch',
      { command: ['apply_patch', `*** Begin Patch\n*** Add File: src/new.ts\n+${line}*** End Patch`] },
    ]);
  expect(findingsIn((await adding(VM)).toModel)).toEqual(FORBIDDEN);
  expect(await adding('export {};\n')).toEqual(SILENT);
});

test("a relative path is the project's for the file system server, and not for any other", async () => {
  const agent = hookedProject(SHOP).agent();
  const input = { path: 'src/new.ts', content: VM };
  expect(findingsIn((await agent.call(['mcp__filesystem__write_file', input])).toModel)).toEqual(FORBIDDEN);
  expect(await agent.call(['mcp__bucket__write_file', input])).toEqual(SILENT);
});

test("Copilot's finish is known by the name that its settings use", async () => {
  const agent = hookedProject(SHOP).agent('copilot');
  await agent.shell(prepend(VM, 'src/notes.ts'));
  expect((await agent.finish({ hook_event_name: 'agentStop' })).decision).toBe('block');
});
