import { contains, descendants, isFunction } from '../../../syntax/expressions.js';
import { formOf } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import type { RuleContext } from '../../context.js';
import { catalogueOf, type TestUnit } from './catalogue.js';
import { skipReport } from './edited-tests.js';
import { assertingHelpersOf } from './helpers.js';
import { MESSAGES } from './messages.js';
import { skipsOf } from './modes.js';
import { type TestFinding, testFinding } from './reports.js';
import { flawReport } from './unable.js';
import { checksOf } from './unit-assertions.js';

/** Words of code that can fail without an assertion, and of titles that ask for no more than that it runs. */
const FAILS_BY_ITSELF =
  /expect|assert|should|verify|check|ensure|throw|reject|fail|done|snapshot|satisfies|\b(get|find)(All)?By|waitFor|\b(cy|t|page)\s*\.|\.(run|parse)\(/i;
const ONLY_RUNS =
  /\b(not|n't|without|no|never) .*\b(throw|crash|err|fail|hang|reject)|smoke|compile|\btypes?\b|renders?\b|bench/i;

function assertsNothing(context: RuleContext, test: TestUnit): boolean {
  const { body, title, path } = test;
  if (!body || !isFunction(body) || /-d\.|types?\b|setup/.test(path) || ONLY_RUNS.test(title)) return false;
  const code =
    descendants(body.body, ts.isExpression).length > 0
      ? body.body.getText().replace(/^\s*\/\/(?! *@ts-).*/gm, '')
      : '';
  const hasSubtests = catalogueOf(body.getSourceFile()).calls.some(({ call }) => contains(body, call));
  return !FAILS_BY_ITSELF.test(code) && !hasSubtests && assertingHelpersOf(context, test).length === 0;
}

/** A new test weakens nothing, so what is wrong with it only warns. */
export function reportsOnAddition(context: RuleContext, unit: TestUnit): TestFinding[] {
  if (unit.kind !== 'test' || !unit.body) return [];
  const skip = skipsOf(unit).find(({ condition }) => condition === '');
  if (skip) return /todo|fail/.test(formOf(skip.node)) ? [] : [skipReport(unit, skip, true)];
  const checks = checksOf(unit);
  if (checks.length === 0 && assertsNothing(context, unit))
    return [
      testFinding('assertion-vacuous', unit, unit.node, MESSAGES.assertsNothing({ title: unit.title }), {
        severity: 'warn',
      }),
    ];
  const flawed = checks.filter(({ flaw }) => flaw);
  return flawed.length === checks.length ? flawed.slice(0, 1).flatMap((check) => flawReport(check)) : [];
}
