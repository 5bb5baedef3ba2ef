import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { REPOSITORY } from '../support/project.js';
import { gateOn, write } from '../types/support.js';

test('what old proposals leave behind is collected long before V8 would do it unasked', () => {
  const script = `const { checkPair } = await import('${pathToFileURL(join(REPOSITORY, 'dist/index.js')).href}');
    const source = (mark) => Array.from({ length: 150 }, (_, n) => \`export function f\${n}(a: number): number { return a + \${n ? n : mark}; }\`).join('\\n');
    let most = 0;
    for (let mark = 1; mark <= 600; mark++) {
      checkPair({ path: \`f\${mark % 10}.ts\`, before: source(0), after: source(mark) });
      most = Math.max(most, process.memoryUsage().heapUsed);
      await new Promise(setImmediate);
    }
    gc();
    console.log(most / process.memoryUsage().heapUsed);`;
  const { stdout, stderr } = spawnSync(
    process.execPath,
    ['--expose-gc', '--input-type=module', '-e', script],
    {
      encoding: 'utf8',
    },
  );
  expect(stderr).toBe('');
  expect(Number.parseFloat(stdout)).toBeLessThan(2.5);
});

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
