import { isSourcePath } from '../../files/paths.js';
import type { Invariants } from '../../mutation/intent.js';
import { functionsOf, headOf, type Measured } from '../../syntax/complexity/functions.js';
import { contains } from '../../syntax/expressions.js';
import { whyUnreadable } from '../../syntax/readable.js';
import { findSymbol } from '../../syntax/symbols.js';
import type { ComplexityDetails } from '../../verdict/details.js';
import type { RuleContext } from '../context.js';
import type { FindingOf, Rule } from '../rule.js';
import { MESSAGES } from './messages.js';
import { repairOf } from './repair.js';
import { isTouched, versionsIn } from './versions.js';

/** Unlike the policy's limit, a promise makes no allowance for what a function was before. */
export const promisedComplexity: Rule<FindingOf<ComplexityDetails>> = {
  name: 'max-cyclomatic-complexity',
  gate: 'COMPLEXITY_EXCEEDED',
  *check(context) {
    const promises = (context.intent.invariants ?? [])
      .flatMap(({ maxComplexity: limit, ...subject }) => (limit === undefined ? [] : { ...subject, limit }))
      .sort((a, b) => a.limit - b.limit);
    const reported = new Set<Measured>();
    for (const { path, symbol, limit } of promises) {
      for (const measured of heldBy(context, { path, symbol })) {
        const { name, stem, complexity } = measured;
        if (complexity <= limit || reported.has(measured)) continue;
        reported.add(measured);
        const repair = repairOf(measured, limit, limit);
        yield {
          path,
          ...headOf(measured),
          message: MESSAGES.overPromise({ name, complexity, limit, repair }),
          form: `${stem} ${complexity} ${limit}`,
          symbol: name,
          complexity,
          limit,
        };
      }
    }
  },
};

/** The functions in the symbol or, without one, those of the file that the change touches. */
function heldBy(context: RuleContext, { path, symbol }: Invariants): Measured[] {
  const text = isSourcePath(path) ? context.after.text(path) : undefined;
  const file = text === undefined || whyUnreadable(path, text) ? undefined : context.after.syntax(path);
  if (!file) return [];
  const functions = functionsOf(file, path, context.policy);
  if (symbol === undefined) {
    const untouched = versionsIn(context).filter((found) => found.path === path && !isTouched(found));
    const spared = new Set(untouched.map(({ after }) => after));
    return functions.filter((measured) => !spared.has(measured));
  }
  const declarations = findSymbol(file, symbol);
  return functions.filter(({ node }) => declarations.some((declaration) => contains(declaration, node)));
}
