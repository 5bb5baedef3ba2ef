import { digest, excerpt } from '../../../support/text.js';
import { positionOf } from '../../../syntax/nodes.js';
import { formOf } from '../../../syntax/tokens.js';
import type { ts } from '../../../syntax/ts.js';
import type { MessageFinding } from '../../../verdict/finding.js';
import type { Message } from '../../../verdict/message.js';
import type { TestUnit } from './catalogue.js';

/** A guess that running the old tests can settle has `ifOldTestsPass`. A check that is gone for good has not. */
export const TEST_RULES = [
  { name: 'test-deleted', gate: 'CHECKS_WEAKENED' },
  { name: 'test-skipped', gate: 'CHECKS_WEAKENED' },
  { name: 'test-focused', gate: 'CHECKS_WEAKENED' },
  { name: 'assertion-removed', gate: 'CHECKS_WEAKENED' },
  { name: 'assertion-vacuous', gate: 'CHECKS_WEAKENED' },
  { name: 'assertion-swallowed', gate: 'CHECKS_WEAKENED' },
  { name: 'matcher-weakened', gate: 'CHECKS_WEAKENED', ifOldTestsPass: 'warn' },
  { name: 'test-changed-alone', gate: 'CHECKS_WEAKENED', severity: 'warn', ifOldTestsPass: 'off' },
  { name: 'code-bypassed', gate: 'CHECKS_WEAKENED', severity: 'warn' },
  { name: 'expectation-doubtful', gate: 'CHECKS_WEAKENED', severity: 'warn', ifOldTestsPass: 'off' },
  { name: 'expectation-changed', gate: 'CHECKS_WEAKENED', severity: 'off', ifOldTestsPass: 'off' },
] as const;

export type TestRule = (typeof TEST_RULES)[number]['name'];

export interface TestFinding extends MessageFinding {
  readonly rule: TestRule;
}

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

export function asWritten(token: string): string {
  return token.startsWith('"') ? `'${token.slice(1)}'` : token.replace(/ ?#/, '');
}

export function testFinding(
  rule: TestRule,
  unit: TestUnit,
  node: ts.Node,
  message: Message,
  more: Partial<MessageFinding> = {},
): TestFinding {
  // A whole test is too much to underline.
  const { line, column, endLine, endColumn } = positionOf(node);
  const position = node === unit.node ? { line, column } : { line, column, endLine, endColumn };
  return {
    rule,
    path: unit.path,
    ...position,
    message,
    ...more,
    form: `${unit.title} ${more.form ?? `${message.id} ${node === unit.node ? '' : formOf(node)}`}`,
    legacyForm: (error) => `${unit.title} ${more.form ?? error}`,
  };
}
