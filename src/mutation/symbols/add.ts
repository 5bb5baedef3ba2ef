import { indentationAt, restOfLine } from '../../support/text.js';
import { positionOf } from '../../syntax/nodes.js';
import { type Container, containerOf, entriesOf, findSymbol, parseSymbol } from '../../syntax/symbols.js';
import { ts } from '../../syntax/ts.js';
import { Refusal } from '../refusal.js';
import { insertAt, type Splice } from '../splice.js';
import { mergeImports } from './imports.js';
import { endOf, pastComma, pastTrailingComments, separatesWithCommas, startsLine } from './layout.js';
import { ambiguity, entryOf, isOneDeclaration, lookUp, meaningOf, openSource } from './lookup.js';
import { MESSAGES } from './messages.js';
import { foreignCode, type Patch, readPatch } from './patch.js';
import { rewritten } from './rewrite.js';

interface Addition {
  readonly symbol: string;
  readonly patch: string;
  readonly after?: string;
}

export function addSymbol(path: string, saved: string, { symbol, patch: written, after }: Addition): string {
  const file = openSource(path, saved);
  const { name } = parseSymbol(symbol);
  // A computed name, such as `[Symbol.iterator]`, has dots of its own.
  const [, owner, own = name] = /^([^[]+)\.(.+)$/s.exec(name) ?? [];
  const scope = owner === undefined ? file : scopeNamed(file, owner);
  const previous = after === undefined ? entriesOf(scope).at(-1) : siblingNamed(scope, owner, after);
  const offset = previous?.end ?? entriesOf(scope).pos;
  const indentation = indentationIn(scope, previous);
  const patch = readPatch(written, { path, symbol, names: [own], scope, offset, indentation });
  assertNew(symbol, findSymbol(file, name), patch);

  const splices = [...mergeImports(file, patch.imports), ...insertion(scope, previous, patch, indentation)];
  return rewritten({ path, saved, symbol, scope, replaced: [], splices });
}

function scopeNamed(file: ts.SourceFile, owner: string): Container {
  const nodes = lookUp(file, owner);
  const [scope, ...others] = nodes.flatMap((node) => containerOf(node) ?? []);
  if (others.length > 0) throw ambiguity(owner, nodes);
  if (scope) return scope;
  throw new Refusal('invalid-target', MESSAGES.takesNoMembers({ owner }));
}

function siblingNamed(scope: Container, owner: string | undefined, after: string): ts.Node {
  const file = scope.getSourceFile();
  const short = owner === undefined ? [] : findSymbol(file, `${owner}.${after}`);
  const sibling = (short.length > 0 ? short : lookUp(file, after))
    .map(entryOf)
    .findLast(({ parent }) => parent === scope);
  if (sibling) return sibling;
  throw new Refusal('unknown-symbol', MESSAGES.notSibling({ after, owner }));
}

function assertNew(symbol: string, existing: readonly ts.Node[], { pieces }: Patch): void {
  const added = pieces.map(({ declaration }) => declaration);
  if (!isOneDeclaration(added)) throw foreignCode(symbol, 'holds a second declaration of that name');
  const clashes = (old: ts.Node, node: ts.Node): boolean =>
    ts.isAccessor(old) && ts.isAccessor(node) && old.kind !== node.kind
      ? false
      : meaningOf(old) === meaningOf(node);
  const clash = existing.find((old) => added.some((node) => clashes(old, node)));
  if (!clash) return;
  throw new Refusal('duplicate-symbol', MESSAGES.alreadyDeclared({ symbol }), positionOf(clash));
}

function indentationIn(scope: Container, previous: ts.Node | undefined): string {
  const { text } = scope.getSourceFile();
  if (ts.isSourceFile(scope)) return '';
  if (previous && startsLine(text, previous.getStart())) return indentationAt(text, previous.getStart());
  return indentationAt(text, scope.getStart()) + (/^(\t| {2,4})(?=\w)/m.exec(text)?.[0] ?? '  ');
}

function insertion(
  scope: Container,
  previous: ts.Node | undefined,
  patch: Patch,
  indentation: string,
): Splice[] {
  const { text } = scope.getSourceFile();
  const comma = previous && pastComma(previous);
  const { code, trailer } = wholeOf(patch);
  const body = indentation + code + (comma === undefined ? '' : ',') + trailer;
  if (ts.isSourceFile(scope) && !previous) {
    const isFirstLine = text === '' && patch.imports.length === 0;
    return [insertAt(text.length, `${isFirstLine ? '' : '\n'}${body}\n`)];
  }

  const at = pastTrailingComments(text, comma ?? (previous ? endOf(previous) : entriesOf(scope).pos));
  const rest = restOfLine(text, at);
  const following = rest.trimStart().startsWith('}') ? indentationAt(text, scope.getStart()) : indentation;
  const needsComma = previous && separatesWithCommas(scope) && comma === undefined;
  return [
    ...(needsComma ? [insertAt(previous.end, ',')] : []),
    rest.trim() === ''
      ? insertAt(at + rest.length, `${standsApart(scope, previous, code) ? '\n' : ''}\n${body}`)
      : { start: at, end: at + rest.search(/\S/), text: `\n${body}\n${following}` },
  ];
}

function wholeOf({ pieces, textOf }: Patch): { code: string; trailer: string } {
  const [first] = pieces;
  const last = pieces.at(-1);
  if (!first || !last) return { code: '', trailer: '' };
  const start = first.comments[0]?.start ?? first.entry.getStart();
  return { code: textOf({ start, end: last.entry.end }), trailer: last.trailer };
}

/** Whether a blank line belongs above the new code. */
function standsApart(scope: Container, previous: ts.Node | undefined, code: string): boolean {
  if (!previous || separatesWithCommas(scope)) return false;
  return ts.isSourceFile(scope) || code.includes('\n') || /\n\s*\n/.test(previous.getFullText());
}
