import type { Policy } from './schema.js';
import { matchesScope } from '../support/globs.js';

const TEST_NAME =
  /(^|[/._-])(test|tests|spec|test-d|spec-d|cy|e2e)\.[cm]?[jt]sx?$|(^|\/)test-[^/]*\.[cm]?js$/;
const TEST_FOLDER = /(^|\/)(__tests__|__test__|__mocks__|__fixtures__|tests?|specs?|e2e|[\w]+[-_]tests)\//;

/** Whether a file is named as test runners look for tests. */
export function hasTestName(path: string): boolean {
  return TEST_NAME.test(path);
}

/** Whether a file is a test or serves tests. */
export function isTestPath(path: string, policy: Policy): boolean {
  return hasTestName(path) || TEST_FOLDER.test(path) || matchesScope(path, policy.tests ?? []);
}
