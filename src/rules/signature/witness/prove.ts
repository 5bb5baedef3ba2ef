import { compileConsumers, type Consumers } from '../../../checker/js/consumers.js';
import { once } from '../../../support/memo.js';
import { excerpt } from '../../../support/text.js';
import type { SignatureDetails } from '../../../verdict/details/signature.js';
import type { RuleContext } from '../../context.js';
import { mapPair, type Pair } from '../../../api/surface/side.js';
import type { Break } from '../breaks.js';
import type { EntryPoint } from '../entries.js';
import { quoted, specifierFor } from './draft.js';
import { draftsFor } from './drafts.js';
import { interleaved } from './usage.js';
import { usesInProject } from './uses.js';

export type Proof = Pick<SignatureDetails, 'witness' | 'witnessError' | 'uses'>;

const MOST_SYMPTOMS = 4;
const MOST_TRAILS = 3;
const MOST_DRAFTS = 120;
const MOST_LINES = 150;
/** Type instantiations for one break. Real code that takes more has heavy types and no witness in sight. */
const MOST_WORK = 300_000;
const ERROR_LENGTH = 400;
/** What would make a witness a trick of the type system, and not code that someone might have written. */
const UNNATURAL = /\b(any|typeof|keyof|infer)\b/;

const MISSING_EXPORT = /^TS(2305|2459|2460|2614|2724|1192):/;

interface Candidates {
  readonly drafts: readonly string[];
  /** Whether a failing import is the break itself, and not another one that the draft ran into. */
  readonly isAboutName: boolean;
}

function draftsOf({ symptoms, comparison }: Break): Candidates {
  const drafts = symptoms.slice(0, MOST_SYMPTOMS).flatMap(({ trails, mismatch }) =>
    trails
      // Where the entry's file moved, any import of the old one fails, and would prove nothing.
      .filter(({ root: { entry } }) => entry.before === entry.after)
      .slice(0, MOST_TRAILS)
      .map((trail) => draftsFor(comparison.sides.before, trail, mismatch)),
  );
  const natural = drafts.map((list) =>
    list.filter((text) => !UNNATURAL.test(text) && text.split('\n').length <= MOST_LINES),
  );
  return { drafts: interleaved(natural, MOST_DRAFTS), isAboutName: symptoms[0].mismatch.kind === 'removed' };
}

/** The first draft that the compiler accepts before the change and refuses after it. */
function firstConfirmed(
  { drafts, isAboutName }: Candidates,
  compile: (text: string) => Pair<Consumers>,
): Proof {
  let work = 0;
  for (const witness of drafts) {
    const { before, after } = compile(witness);
    const start = before.work() + after.work();
    const error = before.firstErrorIn(witness) === undefined ? after.firstErrorIn(witness) : undefined;
    if (error !== undefined && (isAboutName || !MISSING_EXPORT.test(error)))
      return { witness, witnessError: excerpt(error, ERROR_LENGTH) };
    work += before.work() + after.work() - start;
    if (work > MOST_WORK) break;
  }
  return {};
}

function confirm(context: RuleContext, entryPaths: readonly string[], lists: readonly Candidates[]): Proof[] {
  const together = (texts: readonly string[]): Pair<Consumers> =>
    mapPair(context, (codebase) => compileConsumers(codebase, entryPaths, texts));
  // An augmentation changes the API for every other file of its program.
  const isAlone = (text: string): boolean => text.includes('declare module');
  const others = new Set(lists.flatMap(({ drafts }) => drafts).filter((text) => !isAlone(text)));
  const shared = once(() => together([...others]));
  return lists.map((list) => firstConfirmed(list, (text) => (isAlone(text) ? together([text]) : shared())));
}

export function prove(context: RuleContext, breaks: readonly Break[]): Map<Break, Proof> {
  const proofs = new Map<Break, Proof>();
  for (const comparison of new Set(breaks.map((found) => found.comparison))) {
    const own = breaks.filter((found) => found.comparison === comparison);
    const confirmed = confirm(context, comparison.sides.before.entryPaths, own.map(draftsOf));
    for (const [index, found] of own.entries()) {
      const uses = usesInProject(context, found);
      proofs.set(found, { ...confirmed[index], uses: uses.length > 0 ? uses : undefined });
    }
  }
  return proofs;
}

/** There is a witness only if the file went too: it imports by path, which `exports` does not govern. */
export function proveRemoval(context: RuleContext, { before }: EntryPoint): Proof {
  if (before === undefined) return {};
  const drafts = [`import * as api from ${quoted(specifierFor(before))};\n`];
  return confirm(context, [before], [{ drafts, isAboutName: true }])[0] ?? {};
}
