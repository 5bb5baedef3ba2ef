import { whyUnreadable } from '../../syntax/readable.js';
import { policyFor } from '../../policy/overrides.js';
import { plainText } from '../../support/text.js';
import { isSourcePath } from '../../files/paths.js';
import type { ComplexityDetails } from '../../verdict/details/complexity.js';
import type { RuleContext } from '../context.js';
import type { FindingOf, Rule } from '../rule.js';
import { DEFAULT_LIMIT, functionsOf, headOf, type Measured } from '../../syntax/complexity/functions.js';
import { repairHint } from './hint.js';
import { pairByKey, pairByLikeness, type Pairs, functionShapeOf, functionTextOf } from './likeness.js';
import { isTouched, type FunctionVersions, versionsIn } from './versions.js';

/** A function that is over the limit after the change. */
type Offender = FunctionVersions & { readonly after: Measured };

export const complexityLimit: Rule<ComplexityDetails> = {
  name: 'complexity',
  gate: 'COMPLEXITY_EXCEEDED',
  *check(context) {
    const isOver = (measured: Measured | undefined, path: string): measured is Measured =>
      measured !== undefined && measured.complexity > (limitAt(context, path) ?? DEFAULT_LIMIT);
    const versions = versionsIn(context);
    const offenders = versions.filter((found): found is Offender => isOver(found.after, found.path));
    if (offenders.length === 0) return;
    const olds = versions.flatMap(({ before, oldPath }) => (isOver(before, oldPath) ? before : []));
    const origins = originsOf(offenders, olds);
    // Each search for an original reads the whole tree. After a miss, the change is rejected whatever the rest find.
    let isWorthSearching = true;
    for (const offender of offenders) {
      const origin = origins.get(offender.after);
      if (origin && origin.complexity >= offender.after.complexity) continue;
      const mayBeCopy = !origin && !offender.before && limitAt(context, offender.path) !== undefined;
      const original: string | undefined =
        mayBeCopy && isWorthSearching ? originalOf(context, offender.after) : undefined;
      if (mayBeCopy) isWorthSearching = original !== undefined;
      yield report(context, offender, origin, original);
    }
  },
};

function limitAt({ policy }: RuleContext, path: string): number | undefined {
  return policyFor(policy, path).complexity?.max;
}

/** The old offender that each one continues. Each has one successor at most, so a copy of it is a new offender. */
function originsOf(offenders: readonly Offender[], olds: readonly Measured[]): Pairs {
  const wasOver = new Set(olds);
  const origins: Pairs = new Map();
  for (const offender of offenders) {
    const { before, after } = offender;
    if (!before || !wasOver.has(before)) continue;
    const own: Pairs = new Map();
    if (isTouched(offender)) pairByLikeness(own, [before], [after]);
    if (own.size > 0 || !isTouched(offender)) origins.set(after, before);
  }
  const news = offenders.map(({ after }) => after);
  pairByKey(origins, olds, news, functionTextOf);
  pairByKey(origins, olds, news, functionShapeOf);
  // A function that was rewritten in place has only its name to show.
  const namesakes = new Map(offenders.map(({ before, after }) => [after, before]));
  pairByKey(origins, olds, news, (measured) => namesakes.get(measured) ?? measured);
  pairByLikeness(origins, olds, news);
  return origins;
}

function report(
  context: RuleContext,
  offender: Offender,
  origin: Measured | undefined,
  original: string | undefined,
): FindingOf<ComplexityDetails> {
  const { path, name, before, after } = offender;
  const { complexity } = after;
  const chosen = limitAt(context, path);
  const limit = chosen ?? DEFAULT_LIMIT;
  const old = origin ?? before;
  const rejects = chosen !== undefined && !wasBroken(offender);

  const was = old && old.complexity < complexity ? `, up from ${old.complexity}` : '';
  const allowance = origin ? `It was over the limit already, so it may stay at ${origin.complexity}. ` : '';
  const move = original === undefined ? '' : `If this moves ${original}, remove that. Otherwise: `;
  return {
    path,
    ...headOf(after),
    error: `'${name}' has a complexity of ${complexity}${was}. The limit is ${limit}.`,
    hint: move + allowance + repairHint(after, origin?.complexity ?? limit, limit),
    form: `${after.stem} ${complexity}`,
    symbol: name,
    complexity,
    limit,
    severity: rejects ? 'reject' : 'warn',
    unfinished: original !== undefined,
  };
}

/** A syntax error can cut a function short, so that its repair seems to add branches. */
function wasBroken({ before, oldPath }: Offender): boolean {
  const fault = before && whyUnreadable(oldPath, before.node.getSourceFile().text);
  return fault?.cause === 'syntax' && fault.errors.some(({ start }) => start >= (before?.node.pos ?? 0));
}

/** An old function that this one copies. A writer that saves one file at a time moves code by copying it first. */
function originalOf({ before, policy }: RuleContext, copy: Measured): string | undefined {
  const lines = functionTextOf(copy)
    .split('\n')
    .slice(1)
    .map((line) => line.trim());
  const sample = lines.reduce((longest, line) => (line.length > longest.length ? line : longest), '');
  if (sample === '') return undefined;
  const shape = functionShapeOf(copy);
  for (const path of before.tree.paths().filter(isSourcePath)) {
    const text = before.tree.read(path);
    if (!text?.includes(sample) || whyUnreadable(path, plainText(text))) continue;
    const twin = functionsOf(before.syntax(path), path, policy).find(
      (old) => old.complexity === copy.complexity && functionShapeOf(old) === shape,
    );
    if (twin) return `'${twin.name}' from ${path}`;
  }
  return undefined;
}
