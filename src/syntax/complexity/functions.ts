import { policyFor } from '../../policy/overrides.js';
import type { Policy } from '../../policy/schema.js';
import { perObject, remember } from '../../support/memo.js';
import type { Position } from '../../verdict/violation.js';
import { isFunction, withoutCasts } from '../expressions.js';
import { hasModifier, positionAt, positionOf } from '../nodes.js';
import { ts } from '../ts.js';
import { type Counter, COUNTERS } from './counters.js';
import { holderOf, namePartOf, numbering, qualifierOf } from './names.js';

export const DEFAULT_LIMIT = 20;

export interface Branch {
  readonly label: string;
  readonly node: ts.Node;
}

/** A function with a body, a class field's initializer or a static block. */
export interface Measured {
  readonly node: ts.Node;
  /** Unique in its file. */
  readonly name: string;
  /** The name without the number that tells it from its namesakes. */
  readonly stem: string;
  readonly complexity: number;
  /** In source order. */
  readonly branches: readonly Branch[];
}

/** One function of a file, as plain data. */
interface FunctionComplexity {
  readonly name: string;
  readonly line: number;
  readonly endLine: number;
  readonly complexity: number;
  readonly limit: number;
}

/** The functions of a file in source order, counted as the policy says for its path. */
export function listFunctions(file: ts.SourceFile, path: string, policy: Policy): FunctionComplexity[] {
  const limit = policyFor(policy, path).complexity?.max ?? DEFAULT_LIMIT;
  return functionsOf(file, path, policy)
    .filter(isWorthListing)
    .map((measured) => {
      const { name, node, complexity } = measured;
      const { line } = headOf(measured);
      return { name, line, endLine: positionOf(node).endLine ?? line, complexity, limit };
    });
}

export function functionsOf(
  file: ts.SourceFile | undefined,
  path: string,
  policy: Policy,
): readonly Measured[] {
  return file ? measurer(COUNTERS[policyFor(policy, path).complexity?.count ?? 'eslint'])(file) : [];
}

/** Nobody thinks of `size = 0` as a function. */
export function isWorthListing({ node, complexity }: Measured): boolean {
  return complexity > 1 || !ts.isPropertyDeclaration(node);
}

/** Where a function is named or, if it is not, where it starts. */
export function headOf({ node }: Measured): Position {
  const name = ((holderOf(node) ?? node) as ts.NamedDeclaration).name;
  if (name) return positionOf(name);
  const body = (node as ts.FunctionLikeDeclaration).body ?? node;
  return positionAt(node.getSourceFile(), node.getStart(), body.pos);
}

export function isMeasured(node: ts.Node): boolean {
  if (isFunction(node)) return true;
  if (!ts.isPropertyDeclaration(node)) return ts.isClassStaticBlockDeclaration(node);
  // ESLint measures no `accessor` field by itself.
  if (hasModifier(node, ts.SyntaxKind.AccessorKeyword)) return false;
  return node.initializer !== undefined && !ts.isFunctionLike(withoutCasts(node.initializer));
}

interface Found {
  readonly node: ts.Node;
  readonly path: string;
  readonly branches: Branch[];
}

interface Visit {
  readonly node: ts.Node;
  readonly parent: Visit | undefined;
  /** The functions that a branch here counts towards. */
  readonly owners: readonly Found[];
  /** The dotted name so far, once a function below has asked for it. */
  path?: string;
}

const measurer = perObject((counter: Counter) =>
  perObject((file: ts.SourceFile) => named(find(file, counter))),
);

/** Does not recurse, because a long chain of `&&` is thousands of nodes deep. */
function find(file: ts.SourceFile, counter: Counter): Found[] {
  const all: Found[] = [];
  const stack: Visit[] = [{ node: file, parent: undefined, owners: [], path: '' }];
  for (let next = stack.pop(); next; next = stack.pop()) {
    const visit = next;
    const { node, owners } = visit;
    const label = counter.branchAt(node);
    if (label !== undefined) for (const owner of owners) owner.branches.push({ label, node });

    const own = isMeasured(node) ? { node, path: pathOf(visit), branches: [] } : undefined;
    if (own) all.push(own);
    const inside = own ? [own, ...(counter.isInline(node) ? owners : [])] : owners;
    ts.forEachChild(node, (child) => {
      // A decorator and a computed name run where the function is declared.
      const isOutside = ts.isDecorator(child) || ts.isComputedPropertyName(child);
      const counted = isOutside ? owners : inside;
      stack.push({ node: child, parent: visit, owners: counter.isIgnored(child) ? [] : counted });
    });
  }
  return all.sort((a, b) => a.node.pos - b.node.pos || b.node.end - a.node.end);
}

function pathOf(visit: Visit): string {
  const unnamed: Visit[] = [];
  let known: Visit | undefined = visit;
  for (; known && known.path === undefined; known = known.parent) unnamed.push(known);
  let path = known?.path ?? '';
  for (const step of unnamed.reverse()) {
    const part = namePartOf(step.node);
    if (part !== undefined) path = path === '' ? part : `${path}.${part}`;
    step.path = path;
  }
  return path;
}

function named(all: readonly Found[]): Measured[] {
  const qualifiers = new Map<string, Set<string>>();
  for (const { node, path } of all) remember(qualifiers, path, () => new Set()).add(qualifierOf(node));
  const number = numbering();
  return all.map(({ node, path, branches }) => {
    const stem = (qualifiers.get(path)?.size === 1 ? '' : qualifierOf(node)) + path;
    branches.sort((a, b) => a.node.pos - b.node.pos);
    return { node, name: number(stem), stem, complexity: branches.length + 1, branches };
  });
}
