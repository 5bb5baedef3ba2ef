import { lastNameIn, losesName } from '../../api/compare/note.js';
import { routeOf } from '../../api/surface/export-route.js';
import { firstDeclarationOf } from '../../api/surface/symbols.js';
import { placeholderOrigin } from '../../checker/js/placeholders.js';
import { directoryOf } from '../../files/paths.js';
import { remember } from '../../support/memo.js';
import { sorted } from '../../support/order.js';
import { excerpt } from '../../support/text.js';
import { positionOf } from '../../syntax/nodes.js';
import { pathOf } from '../../syntax/parse.js';
import { ts } from '../../syntax/ts.js';
import type { SignatureDetails } from '../../verdict/details.js';
import { legacyFormOf } from '../../verdict/finding.js';
import { messageKey } from '../../verdict/message.js';
import type { Position } from '../../verdict/violation.js';
import type { RuleContext } from '../context.js';
import type { FindingOf } from '../rule.js';
import type { ApiChange } from './api-change.js';
import { type Break, exportsOf, type Symptom } from './breaks.js';
import { MESSAGES, type Standing } from './messages.js';
import { describeMismatch, type Description, typePathOf } from './mismatch-messages.js';
import { currentNode } from './reuse.js';

export type SignatureFinding = FindingOf<SignatureDetails>;

const FORM_LENGTH = 1000;

export function declarationPlaceOf(node: ts.Node): { path: string } & Partial<Position> {
  const name = ts.isSourceFile(node) ? undefined : ts.getNameOfDeclaration(node as ts.Declaration);
  const { line, column } = positionOf(node);
  return { path: pathOf(node) ?? '', ...(name ? positionOf(name) : { line, column }) };
}

function isNameLost({ mismatch: { kind, steps } }: Symptom): boolean {
  return (
    (kind === 'removed' || kind === 'value-removed') &&
    steps.every((step) => step.kind === 'member') &&
    steps.length <= 1
  );
}

/** Where to make the repair. For a name that is gone, that is the changed file nearest to its old declaration. */
function locate(
  { change, before, after }: RuleContext,
  { cause, roots, symptoms: [first] }: Break,
): { path: string } & Partial<Position> {
  const isChanged = (path: string | undefined): path is string =>
    change.files.some((file) => file.path === path && file.after !== null);
  const entry = roots[0]?.entry;
  const [afterPath, beforePath] = [cause.after && pathOf(cause.after), cause.before && pathOf(cause.before)];
  if (cause.after && !ts.isSourceFile(cause.after) && (isChanged(afterPath) || !isChanged(beforePath))) {
    if (isChanged(afterPath) || first.mismatch.steps.length > 0)
      return declarationPlaceOf(currentNode(after, cause.after));
  }
  const route = routeOf(before, entry?.before ?? '', roots[0]?.export.name ?? '')?.paths ?? [];
  return { path: [beforePath, ...route.toReversed(), afterPath].find(isChanged) ?? entry?.after ?? '' };
}

/** What a break does, whichever name or file it is seen through. */
function faultsOf({ audience, symptoms }: Break): string {
  const own = symptoms.filter(({ subject }) => subject === symptoms[0].subject);
  const faults = own.map(({ subject, mismatch: { kind, steps, forms } }) =>
    JSON.stringify([kind, lastNameIn(steps) ?? (steps.length === 0 && subject), forms()]),
  );
  return [audience, ...sorted(new Set(faults))].join('\0');
}

/** Breaks that share a key have one cause. */
function causeKeysOf(found: Break, path: string): string[] {
  const { audience, cause, roots, symptoms } = found;
  const node = losesName(symptoms[0].mismatch)
    ? symptoms[0].mismatch.anchors[0]?.before
    : (cause.after ?? cause.before);
  const faults = faultsOf(found);
  return [
    // Several packages pass on one declaration.
    `${audience}\0${cause.key}\0${path}`,
    // A declaration has several public names.
    ...(node && !ts.isSourceFile(node) ? [`${pathOf(node)}:${node.pos}\0${path}\0${faults}`] : []),
    // An entry point has a copy of its declarations for each module format.
    ...(roots[0]?.entry.manifest === undefined
      ? []
      : [`${roots[0].entry.name}\0${roots[0].export.name}\0${cause.symbol}\0${faults}`]),
  ];
}

/** The breaks of each cause. The first of them is the one to tell: that of the declaration's own package. */
export function byCause(context: RuleContext, breaks: readonly Break[]): [Break, ...Break[]][] {
  const groups = new Map<string, [Break, ...Break[]]>();
  for (const found of breaks) {
    const { path } = locate(context, found);
    const keys = causeKeysOf(found, path);
    const known = keys.map((key) => groups.get(key)).find(Boolean);
    const isHome = path.startsWith(`${directoryOf(found.roots[0]?.entry.manifest ?? '')}/`);
    if (isHome && known?.[0].comparison !== found.comparison) known?.unshift(found);
    else known?.push(found);
    const group = known ?? [found];
    for (const key of keys) remember(groups, key, () => group);
  }
  return [...new Set(groups.values())];
}

/** An import of a file that is not there yet is a step on the way to it. */
function awaitsFile({ mismatch: { types } }: Symptom): boolean {
  const declaration = firstDeclarationOf(types?.after.symbol);
  return declaration !== undefined && placeholderOrigin(declaration) !== undefined;
}

/** One sentence for each place in the type, since both directions often find fault with the same change. */
function distinct(symptoms: readonly Symptom[]): Description[] {
  const [first] = symptoms;
  const byPath = new Map<string, Description>();
  const seen = new Map<ts.Node | undefined, string>();
  for (const { subject, audience, mismatch } of symptoms) {
    if (subject !== first?.subject || audience !== first.audience) continue;
    // Other ways can lead to the same member.
    const [{ before, after, depth } = { depth: 0 }] = mismatch.anchors;
    const way = typePathOf(subject, mismatch.steps.slice(0, mismatch.steps.length - depth));
    if (remember(seen, before ?? after, () => way) !== way) continue;
    const description = describeMismatch(subject, mismatch);
    remember(byPath, description.typePath, () => description);
  }
  return [...byPath.values()];
}

export function toFinding(
  context: RuleContext,
  found: Break,
  standing: Standing,
  release?: string,
): SignatureFinding {
  const { cause, symptoms, audience } = found;
  const described = distinct(symptoms);

  const [first] = described as [Description];
  const exports = exportsOf(found);
  const isObvious =
    exports.length === 1 && (exports[0] === cause.symbol || first.typePath.split(/\W/)[0] === exports[0]);
  const typePaths = sorted(
    new Set(symptoms.map(({ subject, mismatch }) => typePathOf(subject, mismatch.steps))),
  );
  const formWith = (formOfPart: (part: Description) => string): string =>
    JSON.stringify([cause.symbol, sorted(described.map(formOfPart)), typePaths]);
  return {
    ...locate(context, found),
    message: MESSAGES.brokenApi({
      mismatches: described.map(({ message }) => message),
      cause: cause.indirect ? cause.symbol : undefined,
      exports: isObvious ? undefined : exports,
      audience,
      standing,
      release,
    }),
    ...((standing !== 'shown' || release !== undefined) && { severity: 'warn' }),
    ...(standing === 'unproved' && { unproved: true }),
    form: formWith(({ message }) => messageKey(message)),
    legacyForm: () =>
      formWith(
        ({ typePath, before, after, message }) =>
          `${typePath} ${before} ${after} ${legacyFormOf({ path: '', message })}`,
      ),
    unfinished: symptoms.every((symptom) => isNameLost(symptom) || awaitsFile(symptom)),
    symbol: cause.symbol,
    exports,
    typePath: first.typePath,
    before: first.before && excerpt(first.before, FORM_LENGTH),
    after: first.after && excerpt(first.after, FORM_LENGTH),
  };
}

export function removedEntryFinding(
  { change }: RuleContext,
  { entry, exports }: ApiChange['removedEntries'][number],
  release?: string,
): SignatureFinding {
  const isManifestEdit = change.files.some(({ path }) => path === entry.manifest);
  return {
    path: (isManifestEdit ? entry.manifest : entry.before) ?? entry.manifest ?? entry.name,
    message: entry.shutOut
      ? MESSAGES.removedCondition(entry.shutOut)
      : MESSAGES.removedEntry({ name: entry.name, exports: sorted(exports), release }),
    ...(release !== undefined && { severity: 'warn' }),
    form: entry.name,
    unfinished: !isManifestEdit,
    symbol: entry.name,
    exports: sorted(exports),
  };
}
