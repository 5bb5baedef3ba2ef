import type { Mismatch, MismatchKind, TypeStep } from '../../api/compare/note.js';
import { excerpt } from '../../support/text.js';
import type { Message, Wording } from '../../verdict/message.js';

/** A mismatch in words. */
export interface Description {
  readonly typePath: string;
  readonly message: Message;
  readonly before?: string;
  readonly after?: string;
}

interface Facts {
  /** The path as the subject of a sentence. */
  readonly it: string;
  readonly path: string;
  /** The two forms, quoted and shortened. */
  readonly from: string;
  readonly to: string;
  readonly supplied: boolean;
  readonly variant: string;
}

/** The third is for a reworded error: see `Wording.legacyError`. */
type Sentences = [error: string, hint: string, legacyError?: string];

const FORM_LENGTH = 200;
const LEAD_IN = 40;

function appended(path: string, step: TypeStep): string {
  switch (step.kind) {
    case 'property':
    case 'member':
      return path === '' || step.name.startsWith('[') ? path + step.name : `${path}.${step.name}`;
    case 'parameter':
      return `${step.call.construct ? 'new ' : ''}${path}(${step.name})`;
    case 'result':
      return step.call.construct ? path : `${path}()`;
    case 'call':
      return step.call.construct ? `new ${path}` : path;
    case 'element':
      return `${path}[${step.index ?? 'number'}]`;
    case 'index':
      return `${path}[${step.key}]`;
    case 'argument':
      return `${path} → ${step.of}<${'_, '.repeat(step.index)}…>`;
    case 'part':
      return `${path} → ${step.label}`;
    case 'variant':
      return path;
  }
}

export function typePathOf(name: string, steps: readonly TypeStep[]): string {
  return steps.reduce(appended, name);
}

function subjectOf(name: string, steps: readonly TypeStep[]): string {
  const shown = steps.filter(({ kind }) => kind !== 'variant');
  const last = shown.at(-1);
  const owner = shown.slice(0, -1).reduce(appended, name);
  if (last?.kind === 'parameter')
    return `Parameter '${last.name}' of ${last.call.construct ? 'new ' : ''}${owner}`;
  return last?.kind === 'result' ? `The result of ${owner}` : shown.reduce(appended, name);
}

function retyped({ it, from, to, supplied }: Facts): Sentences {
  return [
    `${it} changed from ${from} to ${to}.`,
    supplied
      ? `Keep accepting ${from}: take a union of the old and new types, or add an overload for the new one.`
      : `Keep providing ${from}, and offer the new form under a new name or through a new overload.`,
  ];
}

const WORDING: Record<MismatchKind, (facts: Facts) => Sentences> = {
  type: retyped,
  'too-complex': ({ it }) => [
    `${it} may have changed, and its type is too complex to compare.`,
    'Name its parts with interfaces, or have a person approve the change.',
  ],
  'origin-changed': ({ it, from, to }) => [
    from ? `${it} is no longer built on ${from}.` : `${it} is now built on ${to}.`,
    'That type cannot be resolved, so only the very same one is known to be compatible. Keep it, or install its package.',
  ],
  'variant-removed': ({ it, from, to, variant }) => [
    `${it} no longer accepts ${variant}: it changed from ${from} to ${to}.`,
    `Keep ${variant} in the type and handle it. Mark it @deprecated if it is to go in the next major version.`,
  ],
  'variant-added': ({ it, from, to, variant }) => [
    variant
      ? `${it} can now also be ${variant}: it changed from ${from} to ${to}.`
      : `${it} is a new member, which an exhaustive switch does not handle.`,
    'Code that handles every old case stops compiling. Map the new case to an old one here, or expose it only through a new export.',
  ],
  removed: ({ it, from }) => [
    from ? `${it} was removed: it was ${from}.` : `${it} was removed.`,
    'Keep it, marked @deprecated. After a rename or a move, leave the old name as an alias or a re-export.',
  ],
  withdrawn: ({ it }) => [
    `${it} was public, and is now tagged @internal or @alpha.`,
    'Remove the tag, and use @deprecated to steer consumers away.',
  ],
  'value-removed': ({ it }) => [
    `${it} is no longer exported as a value.`,
    'Export the value too: use `export`, not `export type`, and keep its declaration.',
  ],
  'type-removed': ({ it, path }) => [
    `${it} is no longer exported as a type.`,
    `Export a type named ${path} beside the value.`,
  ],
  'meaning-added': ({ it }) => [
    `${it} now names both a type and a value, which collides with a consumer's own declaration of that name.`,
    'Give the new type or value a name of its own.',
  ],
  'interface-to-alias': ({ it }) => [
    `${it} changed from an interface to a type alias, which consumers cannot merge declarations into.`,
    'Keep it an interface; it can extend an alias.',
  ],
  'required-added': ({ it, to }) => [
    `${it} is new and required: ${to}.`,
    'Make it optional, or put it in a new type that extends this one. Tag a type @sealed, in a change of its own, if consumers never build it.',
  ],
  'made-required': ({ it, from, to }) => [
    `${it} is now required: it changed from ${from} to ${to}.`,
    'Keep it optional, and apply a default where it is read.',
  ],
  'made-optional': ({ it, from, to }) => [
    `${it} may now be missing: it changed from ${from} to ${to}.`,
    'Keep it required, and use a separate type, such as a Partial, where it may be left out.',
  ],
  'made-readonly': ({ it }) => [
    `${it} can no longer be assigned to.`,
    'Keep it writable, or offer a Readonly view under a new name.',
  ],
  'less-visible': ({ it, from, to }) => [
    `${it} is less visible: it changed from ${from} to ${to}.`,
    'Keep the old visibility, and mark it @deprecated.',
  ],
  'made-abstract': ({ it }) => [
    `${it} is now abstract.`,
    'Keep a default implementation, or put the abstract form in a new class.',
  ],
  'abstract-added': ({ it, to }) => [
    `${it} is a new abstract member, which subclasses lack: ${to}.`,
    'Give it a default implementation.',
  ],
  'made-nominal': ({ it }) => [
    `${it} now requires a private or protected member, so a look-alike object no longer passes for it.`,
    'Keep the state in a WeakMap or a closure, or tag the class @sealed in a change of its own.',
    `${it} gained its first private or protected member, so a look-alike object no longer passes for it.`,
  ],
  'method-to-property': ({ it }) => [
    `${it} changed from a method to a property, which a subclass can neither override with a method nor call through super.`,
    'Keep it a method, and bind it in the constructor.',
  ],
  'made-const': ({ it }) => [
    `${it} is now a const enum, which has no object at run time.`,
    'Keep it a regular enum.',
  ],
  'value-changed': ({ it, from, to }) => [
    `The value of ${it} changed from ${from} to ${to}.`,
    'Keep the old value, written out if it was implicit, and add a new member for the new one.',
  ],
  'parameter-added': ({ it, from, to }) => [
    `${it} requires more arguments: it changed from ${from} to ${to}.`,
    'Make the parameter optional or give it a default, or keep the old signature as an overload.',
  ],
  'parameter-removed': ({ it, from, to, supplied }) => [
    `${it} ${supplied ? 'is given' : 'takes'} fewer arguments: it changed from ${from} to ${to}.`,
    supplied
      ? 'Keep passing the argument.'
      : 'Keep the parameter, optional and unused, and mark it @deprecated.',
  ],
  'this-added': ({ it, from, to }) => [
    `${it} needs another \`this\`: it changed from ${from} to ${to}.`,
    'Keep the old `this`, and pass what is needed as an optional parameter.',
  ],
  'overload-removed': ({ it, from }) => [
    `${it} no longer accepts all calls of the form ${from}.`,
    'Keep that overload, marked @deprecated.',
  ],
  'type-arguments-refused': ({ it, from }) => [
    `${it} no longer accepts the type arguments that were written for ${from}.`,
    'Keep an overload with the old type parameters, marked @deprecated.',
  ],
  'overload-added': ({ it, to }) => [
    `${it} has a new overload, which implementations lack: ${to}.`,
    'Offer it as a new optional member.',
  ],
  'result-widened': ({ it, from, to }) => [
    `${it} is no longer inferred as ${from}, since the overload ${to} is now tried first and widens it.`,
    'Put that overload after the one that takes the function, or offer it under a new name.',
  ],
  'overload-preferred': ({ it, from, to }) => [
    `${it} has another result where an argument lacks an optional property: the compiler then prefers ${to} to ${from}.`,
    'Narrow that overload so that it does not take the old arguments, or offer it under a new name.',
  ],
  'modifiers-followed': ({ it, from, to }) => [
    `${it} ${from ? 'no longer takes' : 'now takes'} its optional and readonly modifiers from ${from || to}.`,
    'Keep the old spelling. `Pick` and `[K in keyof T]` copy modifiers; `Record` and a mapping over computed keys do not.',
  ],
  'mapping-distributed': ({ it, from, to }) => [
    `${it} ${from ? 'no longer maps' : 'now maps'} each member of a union or an array given for ${from || to}.`,
    'Keep the old spelling. `[K in keyof T]` takes a union or an array apart; `Pick` and `Record` do not.',
  ],
  'guard-changed': ({ it, from, to }) => [
    `${it} no longer narrows its argument as it did: it changed from ${from} to ${to}.`,
    'Keep the type predicate, written out if it was inferred.',
  ],
  'type-parameters': ({ it, from, to }) => [
    `The type parameters of ${it} changed from ${from} to ${to}.`,
    'Keep the old ones in their order, with their defaults and modifiers, and give each new one a default.',
  ],
};

/** How much of their common start two long forms lose, so that what differs is in sight. */
function skippedIn(before: string = '', after: string = ''): number {
  if (Math.max(before.length, after.length) <= FORM_LENGTH) return 0;
  const common = before.split('').findIndex((character, index) => character !== after[index]);
  const start = (common < 0 ? before.length : common) - LEAD_IN;
  return start > LEAD_IN ? before.lastIndexOf(' ', start) + 1 : 0;
}

export function describeMismatch(name: string, { kind, steps, flow, forms }: Mismatch): Description {
  const { before, after, variant } = forms();
  const quoted = (form: string | undefined, start: number = 0): string =>
    form === undefined ? '' : `\`${start > 0 ? '…' : ''}${excerpt(form.slice(start), FORM_LENGTH)}\``;
  const skipped = skippedIn(before, after);
  const typePath = typePathOf(name, steps);
  const facts = {
    it: subjectOf(name, steps),
    path: typePath,
    from: quoted(before, skipped),
    to: quoted(after, skipped),
    variant: quoted(variant),
    supplied: flow === 'in',
  };
  const text = (): Wording => {
    const [error, hint, legacyError] = WORDING[kind](facts);
    return { error, hint, legacyError };
  };
  return { typePath, message: { id: kind, data: { typePath, before, after, variant }, text }, before, after };
}
