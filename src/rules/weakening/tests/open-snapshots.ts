import { posix } from 'node:path';
import type { FileChange } from '../../../files/change.js';
import { directoryOf, joinPath } from '../../../files/paths.js';
import { lastName, literalText } from '../../../syntax/expressions.js';
import { quote } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import type { RuleContext } from '../../context.js';
import { codeUnderTest } from './code-under-test.js';
import { MESSAGES } from './messages.js';
import { type TestFinding, testFinding, versions } from './reports.js';
import { SNAPSHOT } from './snapshots.js';
import { type Assertion, assertionTextOf, isExact, strength } from './unit-assertions.js';

function matcherName({ node }: Assertion): string {
  return (ts.isCallExpression(node) && lastName(node.expression)) || '';
}

/** Whether an assertion leaves it to the runner to say what is expected. */
function isOpenSnapshot(check: Assertion): boolean {
  const { matcher, expected } = check.claim;
  const isFilledIn = matcherName(check).includes('Inline') && expected.some(ts.isStringLiteralLike);
  return matcher === 'snapshot' && !isFilledIn;
}

/** Whether the change brings the value that such an assertion compares with. */
function isRecorded({ change, after }: RuleContext, check: Assertion): boolean {
  const { path } = check.unit;
  const name = matcherName(check);
  if (/file/i.test(name)) {
    const [target] = check.claim.expected.map(literalText);
    return (
      target === undefined ||
      [directoryOf(path), ''].some((from) => after.tree.isFile(joinPath(from, target)))
    );
  }
  const isItsOwn = (file: FileChange): boolean =>
    file.after !== null &&
    SNAPSHOT.test(file.path) &&
    posix.basename(file.path).startsWith(posix.basename(path));
  return !name.includes('Inline') && change.files.some(isItsOwn);
}

/** `expect(a === b).toBe(false)` says little about `a`, and all about what a snapshot in its place would record. */
function isWhole(check: Assertion): boolean {
  const { node } = check;
  const [given] = ts.isCallExpression(node) ? node.arguments : [];
  return (
    isExact(check) ||
    (/^to(Be|(Strict)?Equal)$/.test(matcherName(check)) && /^(true|false)$/.test(given?.getText() ?? ''))
  );
}

/** Expected values that gave way to a snapshot. */
export function leftToSnapshot(
  context: RuleContext,
  was: readonly Assertion[],
  is: readonly Assertion[],
): TestFinding | undefined {
  const statesValue = (check: Assertion): boolean =>
    (strength(check) > 1 || isWhole(check)) && !isOpenSnapshot(check);
  const snapshot = is.find(isOpenSnapshot);
  if (!snapshot || is.some(statesValue)) return undefined;
  const stated = was
    .filter(statesValue)
    .filter(({ unit, node }) => codeUnderTest(context, unit.path).codeChangeOf(node) !== 'removed');
  const first = stated.find(isWhole) ?? stated[0];
  if (!first) return undefined;
  const { unit, node } = snapshot;
  const message = MESSAGES.leftToSnapshot({ unit, before: quote(first.node), after: quote(node) });
  return testFinding('matcher-weakened', unit, node, message, {
    ...versions(assertionTextOf(stated), assertionTextOf(is)),

    severity: isWhole(first) && !isRecorded(context, snapshot) ? undefined : 'warn',
    unfinished: true,
  });
}
