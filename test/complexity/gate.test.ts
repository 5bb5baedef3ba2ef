import { type Mutation, openGate, type Policy } from 'prewrite';
import { describe, expect, onTestFinished, test } from 'vitest';
import { summarise } from '../support/cases.js';
import { tempProject } from '../support/project.js';

const tangled = 'export function tangled(a: number) {\n  return a > 1 && a < 9 ? 1 : 2;\n}\n';
const plain = 'export class Cart {\n  add(a: number) {\n    return a;\n  }\n}\n';

async function open(policy?: Policy) {
  const gate = await openGate({ root: tempProject({ 'a.ts': tangled + plain }).root, policy });
  onTestFinished(() => gate.close());
  return gate;
}

const modify = (symbol: string, patch: string, limit: number): Mutation => ({
  target: 'a.ts',
  operation: 'modify_symbol',
  symbol,
  patch,
  invariants: { max_cyclomatic_complexity: limit },
});

describe('max_cyclomatic_complexity', () => {
  test('holds the symbol and the functions inside it, and nothing beside it', async () => {
    const gate = await open();
    expect(summarise(await gate.check(modify('Cart.add', 'add(a: number) { return a || 1; }', 2)))).toBe(
      'accepted\n',
    );
    const verdict = await gate.check(
      modify('Cart.add', 'add(a: number) { return [a].map((b) => b || a || 1).length; }', 2),
    );
    expect(verdict.violations).toMatchObject([
      {
        gate: 'COMPLEXITY_EXCEEDED',
        rule: 'max-cyclomatic-complexity',
        symbol: 'Cart.add.<map callback>',
        complexity: 3,
        limit: 2,
      },
    ]);
  });

  test('makes no allowance for the old function, and no policy softens it', async () => {
    const gate = await open({
      complexity: { max: 50 },
      severity: { complexity: 'off' },
      generated: ['a.ts'],
    });
    for (const patch of [tangled, tangled.replace('9', '8')]) {
      expect(summarise(await gate.check(modify('tangled', patch, 2), { partial: true }))).toBe(
        "reject max-cyclomatic-complexity a.ts:1 'tangled' has a complexity of 3. The mutation promises at most 2.\n",
      );
    }
  });

  test('does not loosen the policy', async () => {
    const gate = await open({ complexity: { max: 1 } });
    const { violations } = await gate.check(modify('Cart.add', 'add(a: number) { return a || 1; }', 50));
    expect(violations).toMatchObject([{ rule: 'complexity', limit: 1 }]);
  });

  test('without a symbol, holds the functions that are touched', async () => {
    const gate = await open();
    const edit = (new_string: string): Mutation => ({
      target: 'a.ts',
      operation: 'edit',
      old_string: 'return a;',
      new_string,
      invariants: { max_cyclomatic_complexity: 1 },
    });
    expect(summarise(await gate.check(edit('return a + 1;')))).toBe('accepted\n');
    expect((await gate.check(edit('return a || 1;'))).violations).toMatchObject([{ symbol: 'Cart.add' }]);
  });
});

test('an old offender can be moved one file at a time, and cannot be left in both', async () => {
  const gate = await open({ complexity: { max: 2 } });
  const copy = await gate.apply(
    { target: 'b.ts', operation: 'write_file', content: tangled },
    { partial: true },
  );
  expect(copy).toMatchObject({
    status: 'ACCEPTED',
    warnings: [{ hint: expect.stringContaining("'tangled' from a.ts") }],
  });
  expect((await gate.finish()).violations).toMatchObject([{ rule: 'complexity', path: 'b.ts' }]);
  await gate.apply({ target: 'a.ts', operation: 'remove_symbol', symbol: 'tangled' }, { partial: true });
  expect(summarise(await gate.finish())).toBe('accepted\n');
});
