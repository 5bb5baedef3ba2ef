import { checkPair, checkTrees } from 'prewrite';
import { describe, expect, test } from 'vitest';
import { casesIn, readCases, summarise } from '../support/cases.js';

const cases = casesIn('fixtures/contracts');

const asSavedOnWindows = (files: Record<string, string>) =>
  Object.fromEntries(
    Object.entries(files).map(([path, text]) => [path, `\uFEFF${text.replaceAll('\n', '\r\n')}`]),
  );

describe.each(cases)('$title', ({ before, after, policy, blocks }) => {
  test('gives its verdict', () => {
    expect(summarise(checkTrees({ before, after, policy }))).toBe(blocks.verdict);
  });

  test('gives the same with CRLF and a byte-order mark', () => {
    const verdict = checkTrees({ before: asSavedOnWindows(before), after: asSavedOnWindows(after), policy });
    expect(summarise(verdict)).toBe(blocks.verdict);
  });

  test('is silent on an unrelated edit', () => {
    expect(summarise(checkTrees({ before: after, after: { ...after, 'notes.txt': 'a' }, policy }))).toBe(
      'accepted\n',
    );
  });
});

test('a refusal names the gate, the file and what is allowed', () => {
  const [{ before, after, policy }] = readCases('docs/rules/schema.md') as [(typeof cases)[0]];
  expect(checkTrees({ before, after, policy })).toMatchObject({
    status: 'REJECTED',
    gate: 'SCHEMA_VALIDATION_FAILED',
    path: 'config/routes.json',
    error:
      "Property 'timeout_ms' is not permitted in RouteConfigV2. Allowed properties: ['path', 'handler', 'auth_required'].",
    violations: [
      { line: 1, column: 48, endColumn: 60, dataPath: '$[0].timeout_ms', spec: 'schemas/routes.json' },
    ],
  });
});

test('a pair is checked for syntax and dependencies, and says that its schema was not read', () => {
  const pair = (path: string, before: string, after: string) => checkPair({ path, before, after });
  expect(pair('a.yaml', 'a: 1', 'a: [').gate).toBe('SYNTAX_INVALID');
  expect(pair('package.json', '{}', '{ "dependencies": { "a": "1" } }').violations).toMatchObject([
    { gate: 'BOUNDARY_VIOLATED', rule: 'new-dependency', dependency: 'a' },
  ]);
  expect(pair('a.json', '{}', '{ "$schema": "./s.json" }')).toMatchObject({
    status: 'ACCEPTED',
    skipped: expect.arrayContaining([expect.objectContaining({ rule: 'schema', path: 'a.json' })]),
  });
});
