import { firstIndexWhere, groupBy } from '../../support/collections.js';
import type { Branch, Measured } from '../../syntax/complexity/functions.js';
import { positionAt, positionOf, walk } from '../../syntax/nodes.js';
import { ts } from '../../syntax/ts.js';
import type { Repair } from './messages.js';

const PARTS_LISTED = 4;

/** What it takes for a function to reach `goal`. */
export function repairOf(measured: Measured, goal: number, limit: number): Repair {
  const excess = measured.complexity - goal;
  return { excess, parts: partsToExtract(measured, excess, limit), branches: tally(measured) };
}

/** The fewest statements that hold the excess and would each be within the limit, if a few are enough. */
function partsToExtract({ node: root, branches }: Measured, excess: number, limit: number): Repair['parts'] {
  const parts: { node: ts.Node; saved: number }[] = [];
  walk(root, (node) => {
    const count = countBefore(branches, node.end) - countBefore(branches, node.pos);
    const isPart = node !== root && ts.isStatement(node) && node.parent !== root;
    if (!isPart || count >= limit) return count > 0;
    // The caller needs a branch of its own to follow a jump out of the extracted part.
    const saved = count > 0 && jumpsOut(node) ? count - 1 : count;
    if (saved > 0) parts.push({ node, saved });
    return false;
  });
  const heaviest = parts.sort((a, b) => b.saved - a.saved).slice(0, PARTS_LISTED);
  let extracted = 0;
  const needed = heaviest.findIndex(({ saved }) => (extracted += saved) >= excess) + 1;
  return heaviest.slice(0, needed).map(({ node, saved }) => {
    const { line, endLine } = positionOf(node);
    return { line, endLine, opening: node.getText().split('\n', 1)[0] ?? '', saved };
  });
}

function jumpsOut(part: ts.Node): boolean {
  let found = false;
  walk(part, (node) => {
    if (ts.isReturnStatement(node)) found ||= node !== part;
    if (ts.isBreakOrContinueStatement(node)) {
      const isTarget = (around: ts.Node): boolean =>
        ts.isIterationStatement(around, false) || (ts.isBreakStatement(node) && ts.isSwitchStatement(around));
      found ||= node.label !== undefined || (ts.findAncestor(node, isTarget)?.pos ?? 0) < part.pos;
    }
    return !found && !ts.isFunctionLike(node);
  });
  return found;
}

function countBefore(branches: readonly Branch[], offset: number): number {
  return firstIndexWhere(branches.length, (index) => (branches[index] as Branch).node.pos >= offset);
}

function tally({ node: root, branches }: Measured): Repair['branches'] {
  const file = root.getSourceFile();
  const lineOf = ({ node }: Branch): number =>
    positionAt(file, (ts.isConditionalExpression(node) ? node.questionToken : node).getStart(file)).line;
  return [...groupBy(branches, ({ label }) => label)]
    .map(([label, group]) => [label, group.map(lineOf)] as const)
    .sort(([, a], [, b]) => b.length - a.length);
}
