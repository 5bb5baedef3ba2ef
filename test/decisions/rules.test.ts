import { checkTrees } from 'prewrite';
import { expect, test } from 'vitest';
import { readCases, summarise } from '../support/cases.js';

function binds(record: string) {
  const before = { 'docs/adr/0001-a.md': record };
  const { violations, warnings } = checkTrees({ before, after: { ...before, 'src/a.ts': 'export {};' } });
  expect(violations).toEqual([]);
  return warnings.length > 0;
}

test.each([
  ['status: accepted', '', true],
  ['Status: "Accepted (2024-01-02)"', '', true],
  ['', '## Status\n\nAccepted\n\nSupercedes [0. Old](0000-old.md)', true],
  ['', '## Status\n\nAccepted\n\nAmended by [9. Help](0009-help.md)', true],
  ['', '## Status\n\n✅ **Accepted**', true],
  ['', 'Status\n------\nAccepted', true],
  ['', '* Status: accepted\n* Date: 2020-01-01', true],
  ['', '**Status:** Accepted', true],
  ['', '## Status: Accepted', true],
  ['', '', false],
  ['status: proposed', '## Context\n\nStatus: accepted', false],
  ['status: not accepted', '', false],
  ['status: deprecated', '', false],
  ['status: "accepted | rejected"', '', false],
  ['status: superseded by ADR-0002', '', false],
  ['', '## Status\n\nSuperceded by [2. New](0002-new.md)', false],
  ['', '## Status\n\nAccepted\n\nSuperseded by [2. New](0002-new.md)', false],
  ['', '## Status\n\n~~Accepted~~ Rejected', false],
  ['', '```\nstatus: accepted\n```', false],
  ['', '<!--\nStatus: accepted\n-->', false],
])('%j with %j binds: %s', (field, body, expected) => {
  expect(binds(`---\n${field}\nscope: [src]\n---\n# A\n\n${body}\n`)).toBe(expected);
});

test('a record with CR line endings binds', () => {
  expect(binds('---\rstatus: accepted\rscope: [src]\r---\r# A\r')).toBe(true);
});

test('a violation carries the record, the statement and the rule behind it', () => {
  const { before, after, policy } = readCases('fixtures/decisions/statements.md')[0]!;
  expect(checkTrees({ before, after, policy }).violations).toMatchObject([
    {
      gate: 'DECISION_VIOLATED',
      line: 1,
      column: 20,
      record: { id: '0001', path: 'docs/adr/0001-plain-domain.md', title: 'Keep the domain plain' },
      statement: 'The domain MUST NOT import the Stripe SDK.',
      statementLine: 10,
      check: 'forbidden-import',
    },
  ]);
});

test('a project that keeps no records is not told to write one', () => {
  const verdict = checkTrees({ before: {}, after: { 'services/mail/main.ts': 'export {};' } });
  expect(summarise(verdict)).toBe('accepted\n');
});
