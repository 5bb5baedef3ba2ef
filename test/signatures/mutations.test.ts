import { openGate } from 'prewrite';
import { expect, it, onTestFinished } from 'vitest';
import { tempProject } from '../support/project.js';

async function gateOver(files: Record<string, string>, policy = {}) {
  const gate = await openGate({ root: tempProject(files).root, policy });
  onTestFinished(() => gate.close());
  return gate;
}

it('holds a declaration that promises its signature to its export', { timeout: 60_000 }, async () => {
  const gate = await gateOver({ 'a.ts': 'export function f(): number { return 1; }\n' });
  const verdict = await gate.check({
    operation: 'write_file',
    target: 'a.ts',
    content: 'function f(): number { return 2; }\n',
    invariants: { preserves_signature: true },
  });
  expect(verdict.violations).toMatchObject([{ rule: 'preserves-signature', symbol: 'f', exports: ['f'] }]);
});

it('lets a public file move one step ahead of its re-export', { timeout: 60_000 }, async () => {
  const gate = await gateOver(
    { 'src/index.ts': "export { f } from './a.js';\n", 'src/a.ts': 'export function f(): void {}\n' },
    { api: { entryPoints: ['src/index.ts'] } },
  );
  const move = { operation: 'move_file', target: 'src/a.ts', to: 'src/b.ts' } as const;
  expect((await gate.check(move, { partial: true })).violations).toEqual([]);
  expect((await gate.check(move)).violations).toContainEqual(
    expect.objectContaining({ error: 'f was removed.' }),
  );
});
