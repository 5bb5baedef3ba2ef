import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { mentionsPlaceholder, opacityOf } from '../files/content.js';
import { statOf } from '../files/file-stats.js';
import { locate } from '../files/locate.js';
import type { Edits } from '../files/overlay.js';
import type { Tree } from '../files/tree.js';
import { isUtf16 } from '../support/decode.js';
import { BYTE_ORDER_MARK, markOf } from '../support/text.js';
import { type MessageFinding, toViolation } from '../verdict/finding.js';
import { MESSAGES } from './messages.js';
import { type Plan, planMutations } from './plan.js';

const REPLACEMENT_CHARACTER = '\uFFFD';

/** Plans a payload on the real disk, and refuses what would harm a file in a way that its text does not show. */
export function planOnDisk(current: Tree, payload: unknown): Plan {
  const links = new Map<string, string>();
  const named = new Set<string>();
  const plan = planMutations(current, payload, (written) => {
    const path = locate(current.root, written);
    if (path === undefined) return undefined;
    if (statOf(resolve(current.root, written))?.isSymbolicLink()) links.set(path, written);
    else named.add(path);
    return path;
  });
  if (!plan.ok) return plan;

  const findings = [...plan.edits].flatMap(([path, text]): MessageFinding | [] => {
    const link = named.has(path) ? undefined : links.get(path);
    if (text !== null) return corruptionOf(current, plan.moves.get(path) ?? path, text) ?? [];
    if (link === undefined) return [];
    return { path, message: MESSAGES.removesLinkTarget({ link, path }) };
  });
  if (findings.length === 0) return { ...plan, edits: keepingUtf16(current, plan.edits, plan.moves) };
  return {
    ok: false,
    violations: findings.map((found) =>
      toViolation({ name: 'invalid-target', gate: 'MUTATION_INVALID' }, found),
    ),
  };
}

/** Only its byte-order mark says that a file is UTF-16, so a new text for it gets one. */
function keepingUtf16(current: Tree, edits: Edits, moves: ReadonlyMap<string, string>): Edits {
  const marked = [...edits].map(([path, text]): [string, string | null] => {
    const origin = moves.get(path) ?? path;
    const losesMark = text !== null && !markOf(text) && markOf(current.read(origin) ?? '');
    return losesMark && isUtf16(readFileSync(resolve(current.root, origin)))
      ? [path, BYTE_ORDER_MARK + text]
      : [path, text];
  });
  return new Map(marked.filter(([path, text]) => text !== current.read(path)));
}

/** A tree's text does not hold all of a file that is not UTF-8, so an edited copy of that text cannot be saved. */
function corruptionOf(current: Tree, path: string, text: string): MessageFinding | undefined {
  const old = current.read(path);
  if (old === undefined || old === text) return undefined;
  const opacity = opacityOf(old);
  if (opacity && mentionsPlaceholder(text))
    return { path, message: MESSAGES.corruptsOpaqueFile({ path, opacity }) };
  const mayBeLossy = text.includes(REPLACEMENT_CHARACTER) && old.includes(REPLACEMENT_CHARACTER);
  if (!mayBeLossy || isUtf8(readFileSync(resolve(current.root, path)))) return undefined;
  return { path, message: MESSAGES.corruptsEncoding({ path }) };
}
