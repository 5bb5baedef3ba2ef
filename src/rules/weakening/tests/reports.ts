import { positionOf } from '../../../syntax/nodes.js';
import type { ts } from '../../../syntax/ts.js';
import { digest, excerpt } from '../../../support/text.js';
import type { Finding } from '../../../verdict/finding.js';
import type { TestUnit } from './catalogue.js';

export const TEST_RULES = [
  'test-deleted',
  'test-skipped',
  'test-focused',
  'assertion-removed',
  'assertion-vacuous',
  'assertion-swallowed',
  'matcher-weakened',
  'expectation-changed',
] as const;

export type TestRule = (typeof TEST_RULES)[number];

export interface TestFinding extends Finding {
  readonly rule: TestRule;
}

const ASK = 'If that is really intended, say why and ask a person to approve it.';

export const HINTS: Record<TestRule, string> = {
  'test-deleted': `Put the test back and make the code pass it. To move or rename it, keep its assertions. ${ASK}`,
  'test-skipped': `Let the test run and make the code pass it. ${ASK}`,
  'test-focused': 'Remove the focus. To run one test while you work, pass its name to the test runner.',
  'assertion-removed': `Put the assertion back and make the code satisfy it. ${ASK}`,
  'assertion-vacuous':
    'Assert on what the code under test returns, on every run, and make the code satisfy that.',
  'assertion-swallowed':
    'Remove the catch or rethrow from it. To expect an error, use toThrow, rejects or assert.throws.',
  'matcher-weakened': `Keep the old matcher and make the code satisfy it. ${ASK}`,
  'expectation-changed':
    'Make sure that the task asks for the new behaviour, and tell the person about this change.',
};

const LONGEST_FORM = 400;

/** Two versions of a text for a person to compare. Of long ones, what comes before the first difference is cut. */
export function versions(before: string, after: string): { before: string; after: string; form: string } {
  const [old = '', next = ''] = [before, after].map((text) => excerpt(text, Infinity));
  let shared = 0;
  while (shared < old.length && old[shared] === next[shared]) shared++;
  const from = Math.max(old.length, next.length) > LONGEST_FORM ? Math.max(0, shared - LONGEST_FORM / 4) : 0;
  const cut = (text: string): string => excerpt(from > 0 ? `…${text.slice(from)}` : text, LONGEST_FORM);
  return { before: cut(old), after: cut(next), form: digest(old, next) };
}

export function testFinding(
  rule: TestRule,
  unit: TestUnit,
  node: ts.Node,
  error: string,
  more: Partial<Finding> = {},
): TestFinding {
  // A whole test is too much to underline.
  const { line, column, endLine, endColumn } = positionOf(node);
  const position = node === unit.node ? { line, column } : { line, column, endLine, endColumn };
  return {
    rule,
    path: unit.path,
    ...position,
    error,
    hint: HINTS[rule],
    ...more,
    form: `${unit.title} ${more.form ?? error}`,
  };
}
