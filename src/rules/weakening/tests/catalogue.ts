import { perObject } from '../../../support/memo.js';
import { valueOf } from '../../../syntax/constants.js';
import { isFunction, nameText } from '../../../syntax/expressions.js';
import { walk } from '../../../syntax/nodes.js';
import { pathOf } from '../../../syntax/parse.js';
import { ts } from '../../../syntax/ts.js';
import { type TestCall, testCallOf } from './test-calls.js';

/** A piece of a test file that can hold assertions: a test, a named helper, a shared value, or all the rest. */
export interface TestUnit {
  readonly kind: 'test' | 'helper' | 'value' | 'rest';
  readonly path: string;
  readonly title: string;
  /** Where findings about it point. */
  readonly node: ts.Node;
  readonly body: ts.Node | undefined;
  /** The suites around it, the outermost first, and for a test its own call. */
  readonly calls: readonly TestCall[];
  /** Whether a node below its body is its own, as against another unit or a part that was left out. */
  readonly owns: (node: ts.Node) => boolean;
}

export interface Catalogue {
  readonly units: readonly TestUnit[];
  readonly calls: readonly TestCall[];
  /** The nodes at which a unit begins. */
  readonly starts: ReadonlySet<ts.Node>;
}

const MAY_NEST = /\b[xf]?(it|test|specify|describe|suite)\s*[.(]/;

function declaredUnit(node: ts.Node): Pick<TestUnit, 'kind' | 'title' | 'body'> | undefined {
  const title =
    ts.isFunctionDeclaration(node) || ts.isVariableDeclaration(node) ? nameText(node.name) : undefined;
  const body = ts.isVariableDeclaration(node) ? node.initializer : node;
  return title === undefined || !body
    ? undefined
    : { kind: isFunction(body) ? 'helper' : 'value', title, body };
}

/** The units of a file, less those in some statements. */
export function catalogueWithout(file: ts.SourceFile, leftOut: ReadonlySet<ts.Node>): Catalogue {
  const starts = new Set<ts.Node>();
  const owns = (node: ts.Node): boolean => !starts.has(node) && !leftOut.has(node);
  const path = pathOf(file) ?? '';
  const units: TestUnit[] = [{ kind: 'rest', path, title: '', node: file, body: file, calls: [], owns }];
  const calls: TestCall[] = [];
  let open: readonly TestCall[] = [];
  let declaredUntil = 0;
  walk(file, (node) => {
    if (leftOut.has(node)) return false;
    while ((open.at(-1)?.call.end ?? Infinity) <= node.pos) open = open.slice(0, -1);
    const found = ts.isCallExpression(node) ? testCallOf(node) : undefined;
    if (found) {
      calls.push(found);
      open = [...open, found];
      const { title, body } = found;
      if (found.kind === 'test')
        units.push({ kind: 'test', path, title, node, body: body && valueOf(body), calls: open, owns });
    }
    const declared =
      node.pos >= declaredUntil && open.at(-1)?.kind !== 'test' ? declaredUnit(node) : undefined;
    if (declared) {
      declaredUntil = node.end;
      units.push({ ...declared, path, node, calls: open, owns });
    }
    // Most tests of a file are never looked into, so only one that may have subtests is walked.
    return found?.kind === 'test' ? MAY_NEST.test(found.body?.getFullText(file) ?? '') : !ts.isTypeNode(node);
  });
  for (const { node } of units) starts.add(node);
  return { units, calls, starts };
}

export const catalogueOf: (file: ts.SourceFile) => Catalogue = perObject((file: ts.SourceFile) =>
  catalogueWithout(file, new Set()),
);

/** Walks a unit, less the units inside it. */
export function walkUnit({ body, owns }: TestUnit, visit: (node: ts.Node) => boolean | void): void {
  if (!body) return;
  walk(body, (node) => (node === body || owns(node)) && visit(node));
}

export function fullTitle({ kind, calls, title }: TestUnit): string {
  const titles = calls.map((call) => call.title);
  return (kind === 'test' ? titles : [...titles, title]).join(' > ');
}
