import { type Allowance, Effort } from '../../../api/compare/effort.js';
import type { Comparison } from '../../../api/compare/position.js';
import { mapPair, type Pair } from '../../../api/surface/side.js';
import { compileConsumers, type ConsumerError, type Consumers } from '../../../checker/js/consumers.js';
import { groupBy } from '../../../support/collections.js';
import { once, perObject, remember } from '../../../support/memo.js';
import { excerpt } from '../../../support/text.js';
import type { SignatureDetails } from '../../../verdict/details.js';
import type { RuleContext } from '../../context.js';
import type { Break, Symptom } from '../breaks.js';
import type { EntryPoint } from '../entries.js';
import { isOwnError, membersAtFault } from './blame.js';
import { quoted, specifierFor, withoutNames } from './draft.js';
import { draftsFor } from './drafts.js';
import { interleaved } from './usage.js';

export type Witness = Required<Pick<SignatureDetails, 'witness' | 'witnessError'>>;

const MOST_SYMPTOMS = 4;
const MOST_TRAILS = 3;
const MOST_DRAFTS = 120;
const MOST_LINES = 150;
/** In units of the checker's work. Real code that takes more has heavy types and no witness in sight. */
const WORK = { each: 40_000, shared: 1_000_000 };
const ERROR_LENGTH = 400;
/** What would make a witness a trick of the type system, and not code that someone might have written. */
const UNNATURAL = /\bany\b|\b(typeof|keyof|infer) \w/;

interface Candidate {
  /** The module for each side. They differ where the entry point's file has moved. */
  readonly texts: Pair<string>;
  readonly shown: string;
  readonly isOwn: (error: ConsumerError) => boolean;
}

function candidatesFor(
  { comparison }: Break,
  symptoms: readonly Symptom[],
  suspects: ReadonlySet<string>,
): Candidate[] {
  const byText = new Map<string, Candidate>();
  const lists = symptoms.slice(0, MOST_SYMPTOMS).flatMap(({ ways, mismatch }) =>
    ways.slice(0, MOST_TRAILS).map((trail) => {
      const { before = '', after = '', name } = trail.root.entry;
      const steps = [...trail.uses.flatMap((use) => use.steps), ...mismatch.steps];
      const drafts = draftsFor(comparison.sides.before, trail, mismatch).filter(
        (text) =>
          !UNNATURAL.test(withoutNames(text.replace(/^import .*/gm, ''))) &&
          text.split('\n').length <= MOST_LINES,
      );
      for (const text of drafts) {
        const importing = (specifier: string): string =>
          text.replaceAll(quoted(specifierFor(before)), () => quoted(specifier));
        remember(byText, text, () => ({
          texts: { before: text, after: importing(specifierFor(after)) },
          shown: before === after ? text : importing(name),
          isOwn: (error) => isOwnError(error, mismatch, steps, suspects),
        }));
      }
      return drafts;
    }),
  );
  return interleaved(lists, MOST_DRAFTS).flatMap((text) => byText.get(text) ?? []);
}

/** The first draft that the compiler accepts before the change, and refuses after it for the break's own reason. */
function firstConfirmed(
  candidates: readonly Candidate[],
  compile: (candidate: Candidate) => Pair<Consumers>,
  { spend }: Allowance,
): Witness | undefined {
  let amongOthers: Witness | undefined;
  for (const candidate of candidates) {
    const { texts, shown, isOwn } = candidate;
    const { before, after } = compile(candidate);
    const start = before.work() + after.work();
    // Most drafts still compile, and then the before side need not be asked.
    const errors = after.errorsIn(texts.after);
    const own = errors.find(isOwn);
    if (own && before.errorsIn(texts.before).length === 0) {
      const found = { witness: shown, witnessError: excerpt(`TS${own.code}: ${own.message}`, ERROR_LENGTH) };
      if (own === errors[0]) return found;
      amongOthers ??= found;
    }
    if (!spend(before.work() + after.work() - start)) break;
  }
  return amongOthers;
}

function confirm(
  context: RuleContext,
  entryPaths: Pair<readonly string[]>,
  lists: readonly (readonly Candidate[])[],
): (Witness | undefined)[] {
  const together = (candidates: readonly Candidate[]): Pair<Consumers> =>
    mapPair(context, (codebase, side) =>
      compileConsumers(codebase, entryPaths[side], [...new Set(candidates.map(({ texts }) => texts[side]))]),
    );
  // An augmentation changes the API for every other file of its program.
  const isAlone = ({ shown }: Candidate): boolean => shown.includes('declare module');
  const shared = once(() => together(lists.flat().filter((candidate) => !isAlone(candidate))));
  const compile = (candidate: Candidate): Pair<Consumers> =>
    isAlone(candidate) ? together([candidate]) : shared();
  const effort = new Effort(WORK.each, WORK.shared);
  return lists.map((list) => firstConfirmed(list, compile, effort.allowance()));
}

type Picker = (found: Break) => readonly Symptom[];

/** A comparison is reused by later steps, and so is what was proved of it. */
const proofsOf = perObject((_comparison: Comparison) =>
  perObject((_pick: Picker) => new Map<string, (Witness | undefined)[]>()),
);

/** Looks for a witness of each break, among the symptoms that `pick` gives. `all` are the breaks of the change. */
export function witnessesFor(
  context: RuleContext,
  breaks: readonly Break[],
  all: readonly Break[],
  pick: Picker,
): Map<Break, Witness> {
  const witnesses = new Map<Break, Witness>();
  for (const [comparison, own] of groupBy(breaks, (found) => found.comparison)) {
    const related = all.filter((found) => found.comparison === comparison);
    const key = JSON.stringify([own, related].map((list) => list.map(({ cause }) => cause.key)));
    const confirmed = remember(proofsOf(comparison)(pick), key, () => {
      const suspects = membersAtFault(related);
      const lists = own.map((found) => candidatesFor(found, pick(found), suspects));
      return confirm(
        context,
        mapPair(comparison.sides, ({ entryPaths }) => entryPaths),
        lists,
      );
    });
    for (const [index, found] of own.entries()) if (confirmed[index]) witnesses.set(found, confirmed[index]);
  }
  return witnesses;
}

/** There is a witness only if the file went too: it imports by path, which `exports` does not govern. */
export function witnessOfRemoval(context: RuleContext, { before }: EntryPoint): Witness | undefined {
  if (before === undefined) return undefined;
  const text = `import * as api from ${quoted(specifierFor(before))};\n`;
  const candidate = { texts: { before: text, after: text }, shown: text, isOwn: () => true };
  return confirm(context, { before: [before], after: [before] }, [[candidate]])[0];
}
