import type { ts } from '../../syntax/ts.js';
import { once, remember } from '../../support/memo.js';
import type { Pair } from '../surface/side.js';

/** `out`: consumers receive the value, so its type may narrow. `in`: they supply it, so its type may widen. */
export type Flow = 'in' | 'out';

export const BOTH_WAYS: readonly Flow[] = ['out', 'in'];

export function flipped(flow: Flow): Flow {
  return flow === 'in' ? 'out' : 'in';
}

/** Which consumers a difference breaks. */
export type Audience = 'everyone' | 'switches' | 'class-implementers';

export interface Call {
  /** On the before side. */
  readonly signature: ts.Signature;
  readonly argumentCount: number;
  readonly construct: boolean;
}

/** One step into a type. Types and symbols are the before side's. */
export type TypeStep =
  | {
      readonly kind: 'property';
      readonly name: string;
      readonly symbol?: ts.Symbol;
      readonly written?: boolean;
    }
  | { readonly kind: 'member'; readonly name: string }
  | { readonly kind: 'parameter'; readonly name: string; readonly index: number; readonly call: Call }
  | { readonly kind: 'result'; readonly call: Call }
  | { readonly kind: 'call'; readonly call: Call }
  | { readonly kind: 'element'; readonly index?: number }
  | { readonly kind: 'index'; readonly key: string }
  | { readonly kind: 'argument'; readonly index: number; readonly of: string }
  | { readonly kind: 'variant'; readonly type: ts.Type }
  | { readonly kind: 'part'; readonly label: string };

export type MismatchKind =
  | 'type'
  | 'too-complex'
  | 'origin-changed'
  | 'variant-added'
  | 'variant-removed'
  | 'removed'
  | 'withdrawn'
  | 'value-removed'
  | 'type-removed'
  | 'meaning-added'
  | 'interface-to-alias'
  | 'required-added'
  | 'made-required'
  | 'made-optional'
  | 'made-readonly'
  | 'less-visible'
  | 'made-abstract'
  | 'abstract-added'
  | 'made-nominal'
  | 'method-to-property'
  | 'made-const'
  | 'value-changed'
  | 'parameter-added'
  | 'parameter-removed'
  | 'this-added'
  | 'overload-removed'
  | 'type-arguments-refused'
  | 'overload-added'
  | 'result-widened'
  | 'overload-preferred'
  | 'modifiers-followed'
  | 'mapping-distributed'
  | 'guard-changed'
  | 'type-parameters';

interface Located {
  /** From the declaration under comparison to the place of the note. */
  readonly steps: readonly TypeStep[];
  readonly audience: Audience;
  /** Nothing shows that values flow this way, but a type is computed from this one. */
  readonly isGuessed?: boolean;
  /** The required members of each large object that a consumer must build on the way. */
  readonly builds?: readonly (readonly ts.Symbol[])[];
}

/** Something that a consumer could do before and cannot do after. */
export interface Mismatch extends Located {
  readonly is: 'mismatch';
  readonly kind: MismatchKind;
  readonly flow: Flow;
  /** Printing is slow, and most mismatches only rule out a guess. */
  readonly forms: () => Partial<Pair<string>> & { readonly variant?: string };
  readonly types?: Pair<ts.Type>;
  /** The union member that came or went. */
  readonly variant?: ts.Type;
  /** The declarations on the way to it, innermost first. */
  readonly anchors: readonly Anchor[];
}

export interface Anchor extends Partial<Pair<ts.Node>> {
  /** How many of the mismatch's steps lie inside it. */
  readonly depth: number;
}

/** What there is to compare of a declaration: its type in one direction, its value, or the members of its namespace. */
export type Aspect = Flow | 'value' | 'namespace';

/** A use of a named declaration, which is compared once, on its own. */
export interface Use extends Located {
  readonly is: 'use';
  readonly symbols: Pair<ts.Symbol>;
  readonly aspect: Aspect;
}

/** A type that the compiler could not work out. */
export interface Unknown extends Located {
  readonly is: 'unknown';
}

export type Note = Mismatch | Use | Unknown;
export type Notes = readonly Note[];

export const FITS: Notes = [];
export const UNKNOWN: Notes = [{ is: 'unknown', steps: [], audience: 'everyone' }];

export function mismatch(kind: MismatchKind, flow: Flow, more: Partial<Mismatch> = {}): Notes {
  const forms = once(more.forms ?? (() => ({})));
  return [{ is: 'mismatch', kind, flow, steps: [], audience: 'everyone', anchors: [], ...more, forms }];
}

export function use(symbols: Pair<ts.Symbol>, aspect: Aspect): Notes {
  return [{ is: 'use', symbols, aspect, steps: [], audience: 'everyone' }];
}

/** Whether an export, or a member of a namespace or enum, is gone in one of its meanings. */
export function losesName({ kind, steps }: Mismatch): boolean {
  const isLoss = kind === 'removed' || kind === 'value-removed' || kind === 'type-removed';
  return isLoss && steps.every((step) => step.kind === 'member');
}

/** The member that a path ends in, or inside whose type it ends. */
export function lastNameIn(steps: readonly TypeStep[]): string | undefined {
  return steps.findLast((step) => step.kind === 'property' || step.kind === 'member')?.name;
}

export function isWrite({ steps }: Mismatch): boolean {
  return steps.some((step) => step.kind === 'property' && step.written);
}

export function fits(notes: Notes): boolean {
  return notes.every((note) => note.is !== 'mismatch');
}

export function at(step: TypeStep, notes: Notes): Notes {
  return notes.length === 0 ? notes : notes.map((note) => ({ ...note, steps: [step, ...note.steps] }));
}

/** Records that the notes were found inside these declarations. */
export function within(declarations: Partial<Pair<ts.Node>>, notes: Notes): Notes {
  if (fits(notes) || !(declarations.before ?? declarations.after)) return notes;
  return notes.map((note) =>
    note.is === 'mismatch'
      ? { ...note, anchors: [...note.anchors, { ...declarations, depth: note.steps.length }] }
      : note,
  );
}

export function onlyFor(audience: Audience, notes: Notes): Notes {
  return notes.map((note) => (note.audience === 'everyone' ? { ...note, audience } : note));
}

export function guessed(notes: Notes): Notes {
  return notes.map((note) => ({ ...note, isGuessed: true }));
}

/** The first attempt that fits; failing that, undefined. */
export function firstFit<Candidate>(
  candidates: Iterable<Candidate>,
  attempt: (candidate: Candidate) => Notes,
): Notes | undefined {
  for (const candidate of candidates) {
    const notes = attempt(candidate);
    if (fits(notes)) return notes;
  }
  return undefined;
}

/** Past this many, the notes of a type are mostly ways to the same few places. */
const MANY_NOTES = 100;

function placeOf(note: Note): unknown {
  if (note.is === 'use') return note.symbols.before;
  return note.is === 'mismatch' ? note.forms : undefined;
}

function repeats(note: Note, known: Note): boolean {
  if (note.audience !== known.audience || (known.isGuessed && !note.isGuessed)) return false;
  if (known.builds && !note.builds) return false;
  if (note.is === 'use' && known.is === 'use')
    return note.symbols.after === known.symbols.after && note.aspect === known.aspect;
  if (note.is !== 'mismatch' || known.is !== 'mismatch') return true;
  const [one, other] = [note.anchors[0], known.anchors[0]];
  return one?.before === other?.before && one?.after === other?.after;
}

/** One use of a declaration says all that many would. So does one way to a mismatch, where the ways multiply. */
export function withoutRepeats(notes: Notes): Notes {
  if (notes.length < 4) return notes;
  const seen = new Map<unknown, Note[]>();
  return notes.filter((note) => {
    if (note.is === 'mismatch' && notes.length <= MANY_NOTES) return true;
    const others = remember(seen, placeOf(note), () => []);
    const isRepeat = others.some((known) => repeats(note, known));
    if (!isRepeat) others.push(note);
    return !isRepeat;
  });
}
