import { isSourcePath } from '../../files/paths.js';
import { policyFor } from '../../policy/overrides.js';
import { match } from '../../support/match.js';
import { plainText } from '../../support/text.js';
import { DEFAULT_LIMIT, functionsOf, headOf, type Measured } from '../../syntax/complexity/functions.js';
import { whyUnreadable } from '../../syntax/readable.js';
import type { ComplexityDetails } from '../../verdict/details.js';
import type { RuleContext } from '../context.js';
import type { FindingOf, Rule } from '../rule.js';
import { ALIKE, functionShapeOf, functionTextOf, samePhrases } from './likeness.js';
import { MESSAGES } from './messages.js';
import { repairOf } from './repair.js';
import { type FunctionVersions, isTouched, versionsIn } from './versions.js';

/** A function that is over the limit after the change. */
type Offender = FunctionVersions & { readonly after: Measured };

interface Original {
  readonly name: string;
  readonly path: string;
}

/** Nobody splits a function that was too long already for the sake of a few more branches, unless the policy asks. */
const DEFAULT_LEEWAY = 4;

export const complexityLimit: Rule<FindingOf<ComplexityDetails>> = {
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
      if (origin && origin.complexity + leewayAt(context, offender.path) >= offender.after.complexity)
        continue;
      const mayBeCopy = !origin && !offender.before && limitAt(context, offender.path) !== undefined;
      const original: Original | undefined =
        mayBeCopy && isWorthSearching ? originalOf(context, offender.after) : undefined;
      if (mayBeCopy) isWorthSearching = original !== undefined;
      yield report(context, offender, origin, original);
    }
  },
};

function limitAt({ policy }: RuleContext, path: string): number | undefined {
  return policyFor(policy, path).complexity?.max;
}

function leewayAt({ policy }: RuleContext, path: string): number {
  const { complexity, severity } = policyFor(policy, path);
  return complexity?.max === undefined && severity?.complexity === undefined ? DEFAULT_LEEWAY : 0;
}

/** The old offender that each one continues. Each has one successor at most, so a copy of it is a new offender. */
function originsOf(offenders: readonly Offender[], olds: readonly Measured[]): Map<Measured, Measured> {
  const wasOver = new Set(olds);
  const inPlace = offenders.flatMap((offender) => {
    const { before, after } = offender;
    if (!before || !wasOver.has(before)) return [];
    return isTouched(offender)
      ? match([before], [after], samePhrases, ALIKE).pairs
      : [[before, after] as const];
  });
  const isFree = (measured: Measured): boolean => !inPlace.some((pair) => pair.includes(measured));
  const namesakes = new Map(offenders.map(({ before, after }) => [after, before]));
  const { pairs } = match(
    olds.filter(isFree),
    offenders.map(({ after }) => after).filter(isFree),
    functionTextOf,
    functionShapeOf,
    // A function that was rewritten in place has only its name to show.
    (measured) => namesakes.get(measured) ?? measured,
    samePhrases,
    ALIKE,
  );
  return new Map([...inPlace, ...pairs].map(([old, next]) => [next, old]));
}

function report(
  context: RuleContext,
  offender: Offender,
  origin: Measured | undefined,
  original: Original | undefined,
): FindingOf<ComplexityDetails> {
  const { path, name, before, after } = offender;
  const { complexity } = after;
  const chosen = limitAt(context, path);
  const limit = chosen ?? DEFAULT_LIMIT;
  const old = origin ?? before;
  const rejects = chosen !== undefined && !wasBroken(offender);

  return {
    path,
    ...headOf(after),
    message: MESSAGES.overLimit({
      name,
      complexity,
      limit,
      previous: old?.complexity,
      allowance: origin?.complexity,
      original,
      repair: repairOf(after, origin?.complexity ?? limit, limit),
    }),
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
function originalOf({ before, policy }: RuleContext, copy: Measured): Original | undefined {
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
    if (twin) return { name: twin.name, path };
  }
  return undefined;
}
