import { plainText } from '../../support/text.js';
import { walk } from '../../syntax/nodes.js';
import { parse } from '../../syntax/parse.js';
import { exceededLimit } from '../../syntax/readable.js';
import { type Container, entriesOf } from '../../syntax/symbols.js';
import type { ts } from '../../syntax/ts.js';
import { Refusal } from '../refusal.js';
import { applySplices, insertAt, type Splice } from '../splice.js';
import { endOf } from './layout.js';
import { MESSAGES } from './messages.js';
import { isImport } from './patch.js';

interface Rewrite {
  readonly path: string;
  readonly saved: string;
  readonly symbol: string;
  readonly scope: Container;
  /** The entries of the scope that are meant to change. */
  readonly replaced: readonly ts.Node[];
  readonly splices: readonly Splice[];
}

/**
 * The rewritten text, provided that the symbol's neighbours still parse as they did. Without a semicolon
 * between them, a new declaration can run on into the next one, or the two around a removed one can join.
 */
export function rewritten({ path, saved, symbol, scope, replaced, splices }: Rewrite): string {
  const neighbours = entriesOf(scope).filter(
    (entry) => !replaced.includes(entry) && !isImport(entry) && entry.getText() !== ';',
  );
  let applied = splices;
  for (let attempt = 0; ; attempt++) {
    const result = applySplices(saved, applied);
    const disturbed = firstDisturbed(path, plainText(result), neighbours, applied);
    if (!disturbed) return result;
    const start =
      attempt === 0
        ? neighbours.find((entry) => entry.pos >= (replaced.at(-1)?.end ?? disturbed.pos))?.getStart()
        : undefined;
    if (start === undefined) {
      throw new Refusal(
        'foreign-code',
        MESSAGES.disturbsNeighbour({ symbol, disturbed: disturbed.getText() }),
      );
    }
    applied = [...splices, insertAt(start, ';')];
  }
}

function firstDisturbed(
  path: string,
  text: string,
  neighbours: readonly ts.Node[],
  splices: readonly Splice[],
): ts.Node | undefined {
  // The gate refuses a file that is past a limit.
  if (exceededLimit(path, text)) return undefined;
  const moved = (offset: number): number =>
    splices.reduce(
      (sum, { start, end, text }) => (end <= offset ? sum + text.length - (end - start) : sum),
      offset,
    );
  const missing = new Map(neighbours.map((entry) => [moved(entry.getStart()), entry]));
  const kinds = new Set(neighbours.map(({ kind }) => kind));
  const file = parse(path, text);
  walk(file, (node) => {
    const old = kinds.has(node.kind) ? missing.get(node.getStart(file)) : undefined;
    if (old?.kind !== node.kind || codeOf(old) !== codeOf(node)) return true;
    missing.delete(node.getStart(file));
    return false;
  });
  return missing.values().next().value;
}

function codeOf(entry: ts.Node): string {
  return entry.getSourceFile().text.slice(entry.getStart(), endOf(entry)).replace(/;$/, '');
}
