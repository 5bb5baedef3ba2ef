import { valueOf } from '../../../syntax/constants.js';
import { descendants, nameText } from '../../../syntax/expressions.js';
import { isReference } from '../../../syntax/nodes.js';
import { formOf } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import { expectedForm } from './claims.js';
import { isUndisturbed, neighboursOf } from './copies.js';
import { expectsPrimitive } from './strength.js';
import { type Assertion, hasSameSubject } from './unit-assertions.js';

const EQUALITY = /^(same|equal|strictlyEqual)$/;
/** By the first character of a value's form. */
const TYPES: Record<string, RegExp> = { '"': /string/i, '#': /number/i, '[': /array/i, '{': /object/i };

/** The form of a part of a value that is written out. A getter of its class is no such part. */
function partOf(value: ts.Node, [link, ...rest]: readonly string[]): string | undefined {
  if (link === undefined) return formOf(value);
  if (ts.isObjectLiteralExpression(value)) {
    const property = value.properties.find(({ name }) => `.${nameText(name)}` === link);
    return property && ts.isPropertyAssignment(property) ? partOf(property.initializer, rest) : undefined;
  }
  const items = ts.isArrayLiteralExpression(value) ? value.elements : undefined;
  const item = link.startsWith('#') ? items?.[Number(link.slice(1))] : undefined;
  if (item) return partOf(item, rest);
  const length = ts.isStringLiteralLike(value) ? value.text.length : items?.length;
  return link === '.length' && rest.length === 0 && length !== undefined ? `#${length}` : undefined;
}

/** Whether an assertion is sure to hold for a value. Which object that is, or of which class, its form does not say. */
function holdsFor({ claim, node }: Assertion, form: string): boolean {
  const { matcher, negated } = claim;
  const expected = expectedForm(claim);
  if (EQUALITY.test(matcher)) return expectsPrimitive(claim) && (form === expected) !== negated;
  if (negated) return false;
  if (matcher === 'type') return TYPES[form.charAt(0)]?.test(expected || node.getText()) ?? false;
  return (
    matcher === 'contains' &&
    form.startsWith('"') &&
    expected.startsWith('"') &&
    form.includes(expected.slice(1))
  );
}

/** Whether one assertion writes out the whole value that another is about, and agrees with it. */
export function pins({ claim, subjects }: Assertion, check: Assertion): boolean {
  const [value] = claim.expected.map(valueOf);
  const [links = [], whole = []] = [check.subjects, subjects].map(([written]) => written.split(' '));
  if (
    !value ||
    claim.negated ||
    !EQUALITY.test(claim.matcher) ||
    whole.some((token, index) => token !== links[index])
  )
    return false;
  const form = partOf(value, links.slice(whole.length));
  return form !== undefined && holdsFor(check, form) && descendants(value, isReference).length === 0;
}

/** Whether a neighbour that stays does so. */
export function isPinned(check: Assertion, staying: readonly Assertion[]): boolean {
  const stays = (other: Assertion): boolean =>
    pins(other, check) &&
    staying.some((is) => !is.flaw && is.demand === other.demand && hasSameSubject(is, other));
  const { earlier, later } = neighboursOf(check);
  return (
    earlier.some((other) => stays(other) && isUndisturbed(other, check, () => true)) ||
    later.some((other) => stays(other) && isUndisturbed(check, other, () => true))
  );
}
