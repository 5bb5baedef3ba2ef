import { posix } from 'node:path';
import { ts } from '../../../compiler/ts.js';
import type { FileChange } from '../../../tree/change.js';
import { directoryOf, joinPath } from '../../../tree/paths.js';
import type { RuleContext } from '../../context.js';
import { quote } from '../../patterns/code/forms.js';
import { lastName, literalText } from '../../patterns/code/syntax.js';
import { describeUnit } from './catalogue.js';
import { type Check, isExact, strength, textOf } from './checks.js';
import { codeUnderTest } from './code-under-test.js';
import { type Report, report, versions } from './reports.js';
import { SNAPSHOT } from './snapshots.js';

function matcherName({ node }: Check): string {
  return (ts.isCallExpression(node) && lastName(node.expression)) || '';
}

/** Whether an assertion leaves it to the runner to say what is expected. */
function isOpenSnapshot(check: Check): boolean {
  const { matcher, expected } = check.claim;
  const isFilledIn = matcherName(check).includes('Inline') && expected.some(ts.isStringLiteralLike);
  return matcher === 'snapshot' && !isFilledIn;
}

/** Whether the change brings the value that such an assertion compares with. */
function isRecorded({ change, after }: RuleContext, check: Check): boolean {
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
function isWhole(check: Check): boolean {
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
  was: readonly Check[],
  is: readonly Check[],
): Report | undefined {
  const statesValue = (check: Check): boolean =>
    (strength(check) > 1 || isWhole(check)) && !isOpenSnapshot(check);
  const snapshot = is.find(isOpenSnapshot);
  if (!snapshot || is.some(statesValue)) return undefined;
  const stated = was
    .filter(statesValue)
    .filter(({ unit, node }) => codeUnderTest(context, unit.path).fateOf(node) !== 'removed');
  const first = stated.find(isWhole) ?? stated[0];
  if (!first) return undefined;
  const { unit, node } = snapshot;
  const error = `An assertion in ${describeUnit(unit)} now expects whatever the runner records: ${quote(first.node)} became ${quote(node)}`;
  return report('matcher-weakened', unit, node, error, {
    ...versions(textOf(stated), textOf(is)),
    hint: 'Keep the expected value in the test, under the old matcher or written out in toMatchInlineSnapshot, and make the code satisfy it.',
    severity: isWhole(first) && !isRecorded(context, snapshot) ? undefined : 'warn',
    unfinished: true,
  });
}
