import { checkPair, checkTrees } from 'prewrite';
import { expect, test } from 'vitest';
import { readCases } from '../support/cases.js';

test('a refusal names the gate, the file and what is allowed', () => {
  const { before, after, policy } = readCases('docs/rules/schema.md')[0]!;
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
