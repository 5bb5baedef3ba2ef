import { perObject } from '../support/memo.js';
import { isAccess, isFunction, lastName, withoutCasts, wrapped } from './expressions.js';
import { hasModifier, isReference, walk } from './nodes.js';
import { declarationOf } from './scope.js';
import { ts } from './ts.js';
import { isErased, rootOf, typesDescribedBy } from './value-uses.js';

/** What a file evaluates while it loads. */
export interface LoadTime {
  /** The variables that it reads. */
  readonly reads: readonly ts.Identifier[];
  /** The annotations that `emitDecoratorMetadata` reads. */
  readonly metadata: readonly ts.Identifier[];
}

const CALLS_BACK_AT_ONCE =
  /^(map|flatMap|forEach|filter|find(Last)?(Index)?|some|every|reduce(Right)?|sort|toSorted|from|replace(All)?|Promise)$/;

function isInvoked(callee: ts.Node): boolean {
  const outer = wrapped(callee);
  const { parent } = outer;
  if (ts.isPropertyAccessExpression(parent))
    return /^(call|apply)$/.test(parent.name.text) && isInvoked(parent);
  if (ts.isDecorator(parent) || ts.isTaggedTemplateExpression(parent)) return true;
  if (!ts.isCallExpression(parent) && !ts.isNewExpression(parent)) return false;
  return parent.expression === outer || CALLS_BACK_AT_ONCE.test(lastName(parent.expression) ?? '');
}

/** The parts of a function or a field that run when it is called, or its class is constructed. */
function deferredPartsOf(node: ts.Node): ts.Node[] {
  if (ts.isPropertyDeclaration(node))
    return node.initializer && !hasModifier(node, ts.SyntaxKind.StaticKeyword) ? [node.initializer] : [];
  return isFunction(node)
    ? [node.body, ...node.parameters.flatMap(({ initializer }) => initializer ?? [])]
    : [];
}

/** The code of the same file that a use of a variable runs: `f()`, `new C()`, `C.make()` or `new C().start()`. */
function codeRunBy(variable: ts.Identifier): ts.Node[] {
  const outer = wrapped(variable);
  const isConstructed = ts.isNewExpression(outer.parent) && outer.parent.expression === outer;
  const access = wrapped(isConstructed ? outer.parent : outer).parent;
  const method = isAccess(access) && isInvoked(access) ? lastName(access) : undefined;
  const declaration = method !== undefined || isInvoked(variable) ? declarationOf(variable) : undefined;
  if (!declaration) return [];
  const value = withoutCasts(
    (ts.isVariableDeclaration(declaration) && declaration.initializer) || declaration,
  );
  if (isFunction(value)) return isInvoked(variable) ? deferredPartsOf(value) : [];
  if (!ts.isClassLike(value) && !ts.isObjectLiteralExpression(value)) return [];
  const members = ts.isClassLike(value) ? value.members : value.properties;
  return [...members].flatMap((member) => {
    const isCalled = member.name !== undefined && member.name.getText() === method;
    if (isCalled)
      return deferredPartsOf(withoutCasts((member as ts.PropertyAssignment).initializer ?? member));
    return isConstructed && (ts.isConstructorDeclaration(member) || ts.isPropertyDeclaration(member))
      ? deferredPartsOf(member)
      : [];
  });
}

/** Follows calls within the file. A callback that is handed to anything else is taken to run later. */
export const loadTimeOf: (file: ts.SourceFile) => LoadTime = perObject((file: ts.SourceFile) => {
  const [reads, metadata]: [ts.Identifier[], ts.Identifier[]] = [[], []];
  const running = new Set<ts.Node>([file]);
  for (const root of running) {
    const deferred = new Set<ts.Node>();
    walk(root, (node) => {
      if (deferred.has(node) || isErased(node) || ts.isExportDeclaration(node)) return false;
      if (isReference(node)) {
        reads.push(node);
        for (const code of codeRunBy(node)) running.add(code);
      }
      if (ts.isDecorator(node))
        metadata.push(...typesDescribedBy(node).flatMap((type) => rootOf(type) ?? []));
      const runsAtOnce = ts.isExpression(node) && isFunction(node) && isInvoked(node);
      if (!runsAtOnce) for (const part of deferredPartsOf(node)) deferred.add(part);
      return true;
    });
  }
  return { reads, metadata };
});
