import type { FileChange } from '../../files/change.js';
import { migrationGlobOf } from '../../policy/migrations.js';
import { protectedFormOf } from '../../policy/protected-paths.js';
import { isTestPath } from '../../policy/test-paths.js';
import { groupBy } from '../../support/collections.js';
import { matchesScope } from '../../support/globs.js';
import { formOf } from '../../syntax/tokens.js';
import { ts } from '../../syntax/ts.js';
import type { RuleContext } from '../context.js';
import type { Rule } from '../rule.js';
import { MESSAGES } from './messages.js';

const actionOf = ({ after }: FileChange): 'deletes' | 'edits' => (after === null ? 'deletes' : 'edits');

function alteredFiles({ change }: RuleContext): FileChange[] {
  return change.files.filter(({ before, after }) => before !== null && before !== after);
}

export const appendOnly: Rule = {
  name: 'append-only',
  gate: 'PROTECTED_PATH',
  guardsFile: true,
  *check(context) {
    const { appendOnly: globs = [] } = context.policy;
    for (const file of alteredFiles(context).filter(({ path }) => matchesScope(path, globs))) {
      const { path } = file;
      yield {
        path,
        message: MESSAGES.appendOnly({ path, action: actionOf(file) }),
        form: protectedFormOf(file),
      };
    }
  },
};

/** A script may be formatted, and its imports may follow a move. Tools keep a checksum of SQL. */
function runsAlike({ sources }: RuleContext, path: string): boolean {
  const { before, after } = sources.find((source) => source.path === path) ?? {};
  const [old, next] = [before, after].map((file) =>
    file?.statements
      .filter((statement) => !ts.isImportDeclaration(statement))
      .map(formOf)
      .join(' '),
  );
  return old !== undefined && old === next;
}

export const migrationEdited: Rule = {
  name: 'migration-edited',
  gate: 'PROTECTED_PATH',
  severity: 'warn',
  *check(context) {
    const { change, policy } = context;
    const byGlob = groupBy(alteredFiles(context), ({ path }) => migrationGlobOf(change.before, path));
    byGlob.delete(undefined);
    for (const files of byGlob.values()) {
      const [first, ...others] = files.filter(({ path, before }) => {
        // A tool goes by a migration's name, wherever its folder is.
        const name = path.slice(path.search(/\/[^/]*(\/migration\.sql)?$/));
        const isMoved = change.files.some((other) => other.after === before && other.path.endsWith(name));
        return (
          !isMoved &&
          !isTestPath(path, policy) &&
          !matchesScope(path, policy.appendOnly ?? []) &&
          !runsAlike(context, path)
        );
      });
      if (!first) continue;
      const { path } = first;
      const message = MESSAGES.migrationEdited({ path, action: actionOf(first), others: others.length });
      yield { path, message, form: [first, ...others].map(protectedFormOf).join() };
    }
  },
};
