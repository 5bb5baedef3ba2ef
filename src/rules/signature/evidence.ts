import { BOTH_WAYS, losesName } from '../../api/compare/note.js';
import { once, perObject } from '../../support/memo.js';
import type { RuleContext } from '../context.js';
import { apiChangeOf } from './api-change.js';
import type { Break, Symptom } from './breaks.js';
import { byCause } from './findings.js';
import type { Standing } from './messages.js';
import { isRare } from './rare.js';
import { type Witness, witnessesFor } from './witness/prove.js';

export interface WeighedBreak {
  readonly found: Break;
  /** The breaks that it stands for, which have one cause. */
  readonly copies: readonly Break[];
  readonly standing: Standing;
  /** Costs a compile, unless the standing rests on it. */
  readonly witness: () => Witness | undefined;
}

/** A break that needs no compiler: a public name is gone, or an enum member has another value. */
function isCertain({ mismatch, reach }: Symptom): boolean {
  if (mismatch.kind === 'withdrawn') return true;
  return reach === 'use' && (losesName(mismatch) || mismatch.kind === 'value-changed');
}

function alongAnyTrail({ symptoms }: { readonly symptoms: readonly Symptom[] }): Symptom[] {
  return symptoms.map((symptom) => ({ ...symptom, ways: symptom.trails }));
}

/** Such a type breaks for consumers, whichever way the package passes it. */
function breaksBothWays(symptoms: readonly Symptom[]): boolean {
  return BOTH_WAYS.every((flow) => symptoms.some(({ aspect }) => aspect === flow));
}

function isCommon(symptom: Symptom): boolean {
  return symptom.audience === 'everyone' && !isRare(symptom);
}

/** The symptoms that may make a break reject. */
function provable({ symptoms }: Break): Symptom[] {
  const felt = symptoms.filter(isCommon);
  const reached = felt.filter(({ ways }) => ways.length > 0);
  return (reached.length === 0 && breaksBothWays(felt) ? alongAnyTrail({ symptoms: felt }) : reached)
    .filter(({ mismatch }) => mismatch.kind !== 'too-complex')
    .toSorted((a, b) => Number(b.reach === 'use') - Number(a.reach === 'use'));
}

/** A key that a schema's shape or a lookup table gains is new and required only in an object that nobody builds. */
function isOnlyNewKey({ symptoms }: Break): boolean {
  return symptoms.every(({ reach, mismatch }) => reach === 'guess' && mismatch.kind === 'required-added');
}

function standingWithoutWitness({ audience, symptoms }: Break): Standing {
  if (audience !== 'everyone' || symptoms.some(isCertain)) return 'shown';
  const felt = symptoms.filter(isCommon);
  if (felt.length === 0) return 'rare';
  const isImitation = felt.some(({ reach }) => reach === 'imitation');
  const mayBeMore = felt.some(({ reach, mismatch }) => reach === 'use' || mismatch.kind === 'too-complex');
  return isImitation && !mayBeMore && !breaksBothWays(felt) ? 'imitation' : 'unproved';
}

/** One package may take in a type that another only hands out. */
function likeliestOf(copies: readonly [Break, ...Break[]]): Break {
  return copies.find((found) => provable(found).some(({ reach }) => reach === 'use')) ?? copies[0];
}

/** The breaks of a change, each with what speaks for it. Only a break that would reject costs a compile. */
export const weighedBreaks: (context: RuleContext) => WeighedBreak[] = perObject((context: RuleContext) => {
  const { breaks } = apiChangeOf(context);
  const groups = new Map(byCause(context, breaks).map((copies) => [likeliestOf(copies), copies]));
  const all = [...groups.keys()];
  const doubted = all.filter(
    (found) => standingWithoutWitness(found) !== 'shown' && provable(found).length > 0,
  );
  const proofs = witnessesFor(context, doubted, breaks, provable);
  const others = once(() =>
    witnessesFor(
      context,
      all.filter((found) => !proofs.has(found) && standingWithoutWitness(found) !== 'unproved'),
      breaks,
      alongAnyTrail,
    ),
  );
  return [...groups]
    .filter(([found]) => proofs.has(found) || !isOnlyNewKey(found))
    .map(([found, copies]) => ({
      found: { ...copies[0], roots: copies.flatMap(({ roots }) => roots) },
      copies,
      standing: proofs.has(found) ? 'shown' : standingWithoutWitness(found),
      witness: () => proofs.get(found) ?? others().get(found),
    }));
});
