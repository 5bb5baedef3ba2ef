import { isSourcePath } from '../../../files/paths.js';
import type { Policy } from '../../../policy/schema.js';
import { matchesGlobs, matchesScope } from '../../../support/globs.js';
import { match } from '../../../support/match.js';
import { positionOf } from '../../../syntax/nodes.js';
import type { ts } from '../../../syntax/ts.js';
import type { SignatureDetails } from '../../../verdict/details.js';
import type { RuleContext } from '../../context.js';
import type { FindingOf, Rule } from '../../rule.js';
import { MESSAGES } from '../messages.js';
import { type Layout, layoutsOf, VARIANT, type WireField } from './layouts.js';

type Marks = NonNullable<Policy['wireFormats']>;

interface Reordering {
  /** The way from the declaration to the list of fields. */
  readonly trail: readonly string[];
  /** Completes "In the wire format X, …". */
  readonly what: string;
  /** In the new file; undefined for a field that is gone. */
  readonly node: ts.Node | undefined;
  readonly before: readonly WireField[];
  readonly after: readonly WireField[];
}

type Pair = readonly [old: WireField, fresh: WireField];

function markedIn(file: ts.SourceFile | undefined, marks: Marks): Layout[] {
  return (file && marks.length > 0 ? layoutsOf(file) : []).filter(({ name, exported }) =>
    marks.some(({ symbols }) => (symbols ? matchesGlobs(name, symbols) : exported)),
  );
}

/** The declaration of that name in the same file or, if it left, in a file that did not have it before. */
function successorOf(
  { sources }: RuleContext,
  path: string,
  name: string,
): { path: string; layout: Layout } | undefined {
  const find = (file: ts.SourceFile | undefined): Layout | undefined =>
    file && layoutsOf(file).find((layout) => layout.name === name);
  const own = sources.filter((source) => source.path === path || source.movedFrom === path);
  for (const source of [
    ...own,
    ...sources.filter((other) => other.after?.text.includes(name) && !find(other.before)),
  ]) {
    const layout = find(source.after);
    if (layout) return { path: source.path, layout };
  }
  return undefined;
}

function listOf(fields: readonly WireField[]): string {
  return fields.map(({ name, number }) => (number === undefined ? name : `${name} = ${number}`)).join(', ');
}

function compare(context: RuleContext, oldPath: string, old: Layout): FindingOf<SignatureDetails>[] {
  const successor = successorOf(context, oldPath, old.name);
  if (!successor) return [];
  const { path, layout } = successor;
  return Array.from(reorderings(old.fields, layout.fields), ({ trail, what, node, before, after }) => {
    const place = [old.name, ...trail].join('.');
    return {
      path,
      ...positionOf(node ?? layout.node),
      message: MESSAGES.fieldOrder({ place, what, before: listOf(before) }),
      form: `${place} ${listOf(after)}`,
      before: listOf(before),
      after: listOf(after),
      symbol: old.name,
      exports: old.exported ? [old.name] : [],
    };
  });
}

export const fieldOrder: Rule<FindingOf<SignatureDetails>> = {
  name: 'field-order',
  gate: 'SIGNATURE_CHANGED',

  *check(context) {
    const marksOn = (path: string): Marks =>
      (context.policy.wireFormats ?? []).filter(({ files }) => matchesScope(path, files));
    for (const { path } of context.authored) {
      if (isSourcePath(path) || marksOn(path).length === 0) continue;
      context.skip({
        rule: 'field-order',
        path,
        reason: 'Only TypeScript and JavaScript declarations are compared.',
      });
    }
    for (const { path, before } of context.sources) {
      for (const old of markedIn(before, marksOn(path))) yield* compare(context, path, old);
    }
  },
};

/** Pairs fields by name, and a field that kept its place and its form under a new name with its old self. */
function pairUp(before: readonly WireField[], after: readonly WireField[]): Pair[] {
  const places = new Map([...before.entries(), ...after.entries()].map(([index, field]) => [field, index]));
  const { pairs } = match(
    before,
    after,
    ({ name }) => name,
    (field) => (field.name.startsWith(VARIANT) ? undefined : `${places.get(field)} ${field.form}`),
  );
  return pairs.toSorted(([a], [b]) => (places.get(a) ?? 0) - (places.get(b) ?? 0));
}

/** The first way in which each list of fields no longer starts as it did. What else moved follows from that. */
function* reorderings(
  before: readonly WireField[],
  after: readonly WireField[],
  trail: readonly string[] = [],
): Iterable<Reordering> {
  const pairs = pairUp(before, after);
  const isUnion = [...before, ...after].some(({ name }) => name.startsWith(VARIANT));
  const moved = isUnion ? undefined : firstMove(before, after, pairs);
  if (moved) yield { trail, before, after, ...moved };
  for (const [old, fresh] of pairs) {
    if (!moved && old.number !== undefined && old.number !== fresh.number) {
      const what = `'${fresh.name}' is renumbered from ${old.number} to ${fresh.number ?? 'no number'}`;
      yield { trail, before, after, what, node: fresh.node };
    } else yield* reorderings(old.fields, fresh.fields, [...trail, fresh.name.replace(VARIANT, '')]);
  }
}

function firstMove(
  before: readonly WireField[],
  after: readonly WireField[],
  pairs: readonly Pair[],
): Pick<Reordering, 'what' | 'node'> | undefined {
  const successors = new Map(pairs);
  const index = before.findIndex((old, at) => !successors.has(old) || successors.get(old) !== after[at]);
  const [old, there] = [before[index], after[index]];
  if (!old) return undefined;
  if (!successors.has(old) || !there)
    return { what: `'${old.name}' is removed from position ${index + 1}`, node: there?.node };
  const isNew = !pairs.some(([, fresh]) => fresh === there);
  return {
    what: `'${there.name}' is ${isNew ? 'inserted' : 'moved'} before '${old.name}'`,
    node: there.node,
  };
}
