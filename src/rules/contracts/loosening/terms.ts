import { sorted } from '../../../support/order.js';
import { digest } from '../../../support/text.js';
import { canonical, type DataPath } from '../../../data/data-path.js';
import { type JsonType, typeOf } from '../schema/keywords.js';
import { patternOf } from '../schema/runaway.js';
import { isMultiple, isUnique } from '../schema/validator.js';

/** An atom that is about one type, given as `of`, holds for every value of another. */
export type AtomShape =
  | { readonly op: 'type'; readonly type: JsonType }
  | { readonly op: 'enum'; readonly values: ReadonlyMap<string, unknown> }
  /** On a number itself, and on the size of anything else. */
  | {
      readonly op: 'bound';
      readonly of: JsonType;
      readonly limit: number;
      readonly upper: boolean;
      readonly exclusive: boolean;
    }
  | { readonly op: 'multiple'; readonly of: 'number'; readonly step: number }
  | { readonly op: 'pattern'; readonly of: 'string'; readonly source: string }
  /** Every key that satisfies `names` has a value that satisfies `value`. */
  | { readonly op: 'keys'; readonly of: 'object'; readonly names: Term; readonly value: Term }
  | {
      readonly op: 'items';
      readonly of: 'array';
      readonly from: number;
      readonly to: number;
      readonly value: Term;
    }
  | { readonly op: 'count'; readonly of: 'array'; readonly least: number; readonly value: Term }
  | { readonly op: 'unique'; readonly of: 'array' }
  /** Can be tested, and not reasoned about. */
  | {
      readonly op: 'opaque';
      readonly test: (value: unknown) => boolean;
      readonly samples: readonly unknown[];
    };

export type Atom = AtomShape & { readonly id: string };

/** A statement about a JSON value. Two terms with one id hold for the same values. */
export type Term =
  | Atom
  | { readonly id: string; readonly op: 'all'; readonly parts: readonly Term[] }
  | { readonly id: string; readonly op: 'any'; readonly parts: readonly Term[] }
  | { readonly id: string; readonly op: 'not'; readonly term: Term }
  | { readonly id: string; readonly op: 'lazy'; readonly expand: () => Term };

export const ALWAYS: Term = { id: 'always', op: 'all', parts: [] };
export const NEVER: Term = { id: 'never', op: 'any', parts: [] };

export function atom(shape: AtomShape, ...identity: readonly (string | number | boolean)[]): Term {
  return { ...shape, id: digest(shape.op, ...identity.map(String)).slice(0, 24) };
}

export function not(term: Term): Term {
  if (term === ALWAYS || term === NEVER) return term === ALWAYS ? NEVER : ALWAYS;
  return term.op === 'not' ? term.term : { id: `!${term.id}`, op: 'not', term };
}

function join(op: 'all' | 'any', terms: readonly Term[], neutral: Term): Term {
  const parts = new Map(terms.filter((term) => term !== neutral).map((term) => [term.id, term]));
  if (parts.has(not(neutral).id)) return not(neutral);
  const [first = neutral] = parts.values();
  return parts.size <= 1
    ? first
    : { id: digest(op, ...sorted(parts.keys())).slice(0, 24), op, parts: [...parts.values()] };
}

export const all = (terms: readonly Term[]): Term => join('all', terms, ALWAYS);
export const any = (terms: readonly Term[]): Term => join('any', terms, NEVER);
export const implies = (condition: Term, consequence: Term): Term => any([not(condition), consequence]);
export const isType = (type: JsonType): Term => atom({ op: 'type', type }, type);
export const matches = (source: string): Term => atom({ op: 'pattern', of: 'string', source }, source);

export function among(list: readonly unknown[]): Term {
  const values = new Map(list.map((value) => [canonical(value), value]));
  return values.size === 0 ? NEVER : atom({ op: 'enum', values }, sorted(values.keys()).join());
}

export function keys(names: Term, value: Term): Term {
  return value === ALWAYS || names === NEVER
    ? ALWAYS
    : atom({ op: 'keys', of: 'object', names, value }, names.id, value.id);
}

export function items(from: number, to: number, value: Term): Term {
  return value === ALWAYS ? ALWAYS : atom({ op: 'items', of: 'array', from, to, value }, from, to, value.id);
}

/** What is at the path, if anything is, satisfies the term. */
export function at(path: DataPath, term: Term): Term {
  return path.reduceRight(
    (inner, step) => (typeof step === 'number' ? items(step, step + 1, inner) : keys(among([step]), inner)),
    term,
  );
}

export const has = (path: DataPath): Term => not(at(path, NEVER));

/** The number itself, or the size of a string, a list or an object. */
function measure(value: unknown): number {
  if (typeof value === 'number') return value;
  return typeof value === 'string' ? Array.from(value).length : Object.keys(value as object).length;
}

export function holds(term: Term, value: unknown): boolean {
  switch (term.op) {
    case 'all':
      return term.parts.every((part) => holds(part, value));
    case 'any':
      return term.parts.some((part) => holds(part, value));
    case 'not':
      return !holds(term.term, value);
    case 'lazy':
      return holds(term.expand(), value);
    case 'type':
      return typeOf(value) === term.type;
    case 'enum':
      return term.values.has(canonical(value));
    case 'opaque':
      return term.test(value);
    default:
      return typeOf(value) !== term.of || holdsForItsType(term, value);
  }
}

function holdsForItsType(term: Extract<Atom, { of: JsonType }>, value: unknown): boolean {
  switch (term.op) {
    case 'bound':
      return measure(value) === term.limit ? !term.exclusive : measure(value) < term.limit === term.upper;
    case 'multiple':
      return isMultiple(value as number, term.step);
    case 'pattern':
      return patternOf(term.source).test(value as string);
    case 'keys':
      return Object.entries(value as object).every(
        ([key, member]) => !holds(term.names, key) || holds(term.value, member),
      );
    case 'items':
      return (value as unknown[]).slice(term.from, term.to).every((item) => holds(term.value, item));
    case 'count':
      return (value as unknown[]).filter((item) => holds(term.value, item)).length >= term.least;
    case 'unique':
      return isUnique(value as unknown[]);
  }
}
