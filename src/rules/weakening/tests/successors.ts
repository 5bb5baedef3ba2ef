import { valueOf } from '../../../syntax/constants.js';
import { ts } from '../../../syntax/ts.js';
import type { TestUnit } from './catalogue.js';
import { EXACT, levelOf } from './strength.js';
import { type Assertion, checksOf, strength } from './unit-assertions.js';

/** `toBe(true)` that became `assert(…)` or `if (!…) throw`, which is the same for a boolean. */
export function isPlainCondition(was: Assertion, is: Assertion): boolean {
  const plain = { 'same true': 'truthy ', 'same false': 'not truthy ' }[was.demand];
  return is.demand === plain && (is.isGuard || !/\.toBe(Truthy|Falsy)\b/.test(is.node.getText()));
}

export function sizeOfExpected({ claim }: Assertion): number {
  const [value] = claim.expected.map(valueOf);
  if (value && ts.isObjectLiteralExpression(value)) return value.properties.length;
  return value && ts.isArrayLiteralExpression(value) && value.elements.length > 0
    ? value.elements.length + 1
    : 0;
}

/** What follows lost assertions, in the test and in the helpers that it now calls, if all of it asks for less. */
export function laxerSuccessors(
  lost: readonly Assertion[],
  gained: readonly Assertion[],
  helpers: readonly ts.Node[],
  unit: TestUnit,
  isAlone: boolean,
): { was: Assertion; is: Assertion[] } | undefined {
  const was = lost.reduce((one, other) => (strength(other) > strength(one) ? other : one));
  const is = [
    ...gained.filter(({ claim }) => helpers.length === 0 || !claim.matcher.startsWith('helper')),
    ...helpers.flatMap((body) => checksOf({ ...unit, kind: 'helper', body, owns: () => true })),
  ];
  const isLaxer = ({ claim, demand }: Assertion): boolean =>
    (levelOf(claim) ?? EXACT) <
      (helpers.length > 0 || (isAlone && claim.matcher !== 'throws') ? strength(was) : 2) &&
    !/^not (truthy|throws)/.test(demand);
  return strength(was) > 1 && is.length > 0 && is.every(isLaxer) ? { was, is } : undefined;
}
