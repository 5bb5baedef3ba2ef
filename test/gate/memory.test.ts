import { expect, test } from 'vitest';
import { gateOn, write } from '../types/support.js';

test('a break is found in every dependent, when they are too large to check in one go', async () => {
  const users = ['a.ts', 'b.ts', 'c.ts', 'd.ts', 'e.ts', 'f.ts', 'g.ts'];
  const user = `import { hub } from './hub';\n${`// ${'padding '.repeat(10)}\n`.repeat(8000)}hub();\n`;
  const { gate } = await gateOn({
    'tsconfig.json': '{ "compilerOptions": { "lib": ["es5"], "module": "preserve" } }',
    'hub.ts': 'export function hub(): void {}\n',
    ...Object.fromEntries(users.map((path) => [path, user])),
  });
  const { violations } = await gate.check(write('hub.ts', 'export function hub(needed: 1): void {}\n'));
  expect(violations.filter(({ rule }) => rule === 'type-check').map(({ path }) => path)).toEqual(users);
});
