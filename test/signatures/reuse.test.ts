import { checkTrees, openGate } from 'prewrite';
import { expect, test } from 'vitest';
import { tempProject } from '../support/project.js';

const shop = (padding: string, price: string) => `export class Shop {
  open(): void {${padding}}
  sell(price: ${price}): void {${padding}}
}
`;

test('a break that a run holds is told at each later step as a fresh check tells it', async () => {
  const before = {
    'package.json': JSON.stringify({ name: 'shop', version: '1.0.0', exports: './src/index.ts' }),
    'src/index.ts': shop('', 'string'),
  };
  const policy = { severity: { 'type-check': 'off' }, api: { witnesses: true } } as const;
  const gate = await openGate({ root: tempProject(before).root, policy });
  const steps = [
    shop('', 'number'),
    shop('\n\n  new Shop();\n', 'number'),
    shop('\n', 'boolean'),
    shop(' ', 'number'),
  ];
  const lines = [];
  try {
    for (const content of steps) {
      const warm = await gate.check({ target: 'src/index.ts', operation: 'write_file', content });
      const fresh = checkTrees({ before, after: { ...before, 'src/index.ts': content }, policy });
      expect([warm.violations, warm.warnings, warm.diff]).toEqual([
        fresh.violations,
        fresh.warnings,
        fresh.diff,
      ]);
      lines.push(...warm.violations.map(({ line }) => line));
    }
  } finally {
    await gate.close();
  }
  expect(lines).toEqual([3, 6, 4, 3]);
});
