import { remember } from '../../support/memo.js';
import { sorted } from '../../support/order.js';
import { spellingOf } from '../../syntax/spelling.js';
import type { Export } from '../../api/surface/surface.js';
import { type Cause, causeOf, declaredNameOf } from './causes.js';
import {
  type Aspect,
  type Audience,
  BOTH_WAYS,
  isWrite,
  type Mismatch,
  type Note,
} from '../../api/compare/note.js';
import type { Comparison } from '../../api/compare/position.js';
import type { EntryPoint } from './entries.js';
import { type Trail, trailsTo, type Vertex } from './graph.js';
import { type Reach, Reaches } from './reach.js';

/** A public name of the before side. */
export interface Root {
  readonly entry: EntryPoint;
  readonly export: Export;
}

/** One mismatch, with the ways by which consumers run into it. */
export interface Symptom {
  readonly mismatch: Mismatch;
  /** The name that the mismatch's steps start from. */
  readonly subject: string;
  readonly audience: Audience;
  readonly trails: readonly Trail<Root>[];
  readonly cause: Cause;
  /** What was compared of the declaration. A write counts as supplying it. */
  readonly aspect?: Aspect;
  readonly reach: Reach;
  /** The trails along which a witness is no imitation, the best first. */
  readonly ways: readonly Trail<Root>[];
}

/** All that one edit to one declaration or member breaks. */
export interface Break {
  readonly comparison: Comparison;
  readonly cause: Cause;
  readonly audience: Audience;
  /** Those that tell the cause best come first. */
  readonly symptoms: readonly [Symptom, ...Symptom[]];
  readonly roots: readonly Root[];
}

const AUDIENCES: readonly Audience[] = ['everyone', 'switches', 'class-implementers'];

/** A declaration that nobody edited gets no finding for being complex. The edits behind it have their own. */
export function isLeftUncompared({ subject }: Vertex<Root>, note: Note): boolean {
  if (note.is !== 'mismatch' || note.kind !== 'too-complex') return false;
  const [before, after] = [subject?.symbols.before, subject?.symbols.after].map((symbol) =>
    symbol?.declarations?.map((node) => spellingOf(node).text).join(),
  );
  return before === after;
}

function symptomsAt(comparison: Comparison, reaches: Reaches<Root>, vertex: Vertex<Root>): Symptom[] {
  const mismatches = vertex.notes
    .filter((note) => note.is === 'mismatch')
    .filter((note) => !isLeftUncompared(vertex, note));
  if (mismatches.length === 0) return [];
  const direct = trailsTo([vertex], (use) => use.audience === 'everyone');
  const trails = direct.length > 0 ? direct : trailsTo([vertex]);
  const publicName = trails[0]?.root.export.name ?? '';
  return mismatches.map((mismatch) => {
    const home = mismatch.anchors.at(-1)?.before;
    const subject =
      vertex.root?.export.name ??
      ((home && declaredNameOf(home)) || (vertex.subject?.aspect === 'namespace' ? '' : publicName));
    const found = causeOf(comparison, mismatch) ?? { key: `#${subject}#`, symbol: subject, indirect: false };
    // A name that went missing is told by that name, whatever it stood for.
    const isAboutName = vertex.root !== undefined && mismatch.steps.length === 0 && subject !== 'default';
    const cause = isAboutName
      ? {
          ...found,
          key: `${found.key}${subject === found.symbol ? '' : subject}`,
          symbol: subject,
          suspects: [],
        }
      : found;
    const { reach, ways } = reaches.of(vertex, mismatch, cause);
    return {
      aspect: isWrite(mismatch) ? 'in' : vertex.subject?.aspect,
      reach,
      ways,
      mismatch,
      subject,
      trails,
      cause: { ...cause, symbol: cause.symbol || subject || lastMemberOf(mismatch) || publicName },
      audience: direct.length > 0 ? mismatch.audience : 'class-implementers',
    };
  });
}

function lastMemberOf({ steps }: Mismatch): string | undefined {
  return steps.findLast((step) => step.kind === 'member')?.name;
}

function rankOf({ audience, cause, subject, mismatch }: Symptom): number {
  const isAtHome = !cause.indirect && subject === cause.symbol;
  const directness = isWrite(mismatch) ? 2 : BOTH_WAYS.indexOf(mismatch.flow);
  return AUDIENCES.indexOf(audience) * 100 + (isAtHome ? 0 : 10) + directness;
}

/** Gathers the mismatches of a comparison by their cause. */
export function breaksIn(comparison: Comparison, vertices: readonly Vertex<Root>[]): Break[] {
  const reaches = new Reaches(comparison, vertices);
  const all = vertices.flatMap((vertex) => symptomsAt(comparison, reaches, vertex));
  const groups = new Map<string, Symptom[]>();
  const isDerived = ({ cause }: Symptom): boolean => (cause.suspects?.length ?? 0) > 0;
  for (const symptom of all.filter((found) => !isDerived(found)))
    remember(groups, symptom.cause.key, () => []).push(symptom);
  const direct = [...groups].map(([key, symptoms]) => ({
    key,
    strongest: Math.min(...symptoms.map(({ audience }) => AUDIENCES.indexOf(audience))),
  }));
  for (const symptom of all.filter(isDerived)) {
    const { suspects = [] } = symptom.cause;
    const explaining = direct.filter(({ strongest }) => strongest <= AUDIENCES.indexOf(symptom.audience));
    const [known] = suspects.flatMap((suspect) =>
      explaining.filter(({ key }) => key.startsWith(suspect.key)).map(({ key }) => ({ ...suspect, key })),
    );
    const cause = known ?? (suspects.length === 1 ? suspects[0] : undefined) ?? symptom.cause;
    remember(groups, cause.key, () => []).push({ ...symptom, cause });
  }

  return [...groups.values()].map((group) => {
    const symptoms = group.toSorted(
      (a, b) => rankOf(a) - rankOf(b) || a.mismatch.steps.length - b.mismatch.steps.length,
    ) as [Symptom, ...Symptom[]];
    const [{ audience, cause }] = symptoms;
    const felt = symptoms.filter(
      (symptom) => audience === 'class-implementers' || symptom.audience !== 'class-implementers',
    );
    return {
      comparison,
      cause,
      audience,
      symptoms,
      roots: [...new Set(felt.flatMap(({ trails }) => trails.map(({ root }) => root)))],
    };
  });
}

export function exportsOf({ roots }: Break): string[] {
  return sorted(new Set(roots.map((root) => root.export.name)));
}
