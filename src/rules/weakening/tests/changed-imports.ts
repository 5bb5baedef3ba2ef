import { isOwn, isSourcePath } from '../../../files/paths.js';
import type { Codebase, ResolvedImport } from '../../../project/codebase.js';
import { descendants, isAccess, isAssignment } from '../../../syntax/expressions.js';
import { positionOf } from '../../../syntax/nodes.js';
import { quote } from '../../../syntax/tokens.js';
import { ts } from '../../../syntax/ts.js';
import type { RuleContext } from '../../context.js';
import { codeUnderTest } from './code-under-test.js';
import { declarationsOf } from './declarations.js';
import { MESSAGES } from './messages.js';
import { servesTests } from './reach.js';
import type { TestFinding } from './reports.js';

function namesTakenBy({ node }: ResolvedImport): string[] {
  const isBinding = (part: ts.Node): part is ts.ImportSpecifier | ts.ImportClause =>
    ts.isImportSpecifier(part) || ts.isImportClause(part);
  return descendants(node, isBinding).flatMap(({ name }) => name?.text ?? []);
}

/** What a file itself holds under a name: a declaration, or all of its data. */
function contentOf(codebase: Codebase, path: string, name: string): string | undefined {
  if (!isSourcePath(path)) return codebase.text(path)?.replace(/\s/g, '');
  const file = codebase.syntax(path);
  return (
    file &&
    declarationsOf(file)
      .find(({ names, parts }) => parts.length > 0 && names.includes(name))
      ?.tokens.join()
  );
}

/** A name that now comes from a namesake, while what it stood for is still there. */
function isSwapped(
  { before, after }: RuleContext,
  old: readonly ResolvedImport[],
  site: ResolvedImport,
): boolean {
  return namesTakenBy(site).some((name) => {
    const from = old.find((other) => namesTakenBy(other).includes(name))?.resolved;
    const to = site.resolved;
    if (!isOwn(from) || !isOwn(to) || from === to) return false;
    const [was, stays, is] = [
      contentOf(before, from, name),
      contentOf(after, from, name),
      contentOf(after, to, name),
    ];
    return was !== undefined && was === stays && is !== undefined && is !== was;
  });
}

/** A file of the tests that is loaded only for what it overwrites. */
function isPatch({ after, policy }: RuleContext, { node, resolved }: ResolvedImport): boolean {
  const isBare = ts.isImportDeclaration(node) && !node.importClause;
  const file =
    isBare && isOwn(resolved) && servesTests(resolved, policy) ? after.syntax(resolved) : undefined;
  return !!file && descendants(file, isAssignment).some(({ left }) => isAccess(left));
}

/** Imports under which the old tests of a file run other code, or on other data, with no change to their own text. */
export function reportsOnImports(context: RuleContext, paths: readonly string[]): TestFinding[] {
  return paths.flatMap((path): TestFinding | [] => {
    const old = context.before.imports(path);
    const known = new Set(old.map(({ resolved }) => resolved));
    const site = context.after
      .imports(path)
      .find(
        (next) =>
          isSwapped(context, old, next) ||
          (old.length > 0 &&
            !known.has(next.resolved) &&
            isPatch(context, next) &&
            !codeUnderTest(context, path).isChanged),
      );
    if (!site) return [];
    const message = MESSAGES.importChanged({ code: quote(site.node) });
    return { rule: 'test-changed-alone', path, ...positionOf(site.node), message };
  });
}
