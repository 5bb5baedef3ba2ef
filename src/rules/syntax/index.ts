import { readData } from '../../data/read.js';
import type { FileChange } from '../../files/change.js';
import { isSourcePath } from '../../files/paths.js';
import { introduced } from '../../support/match.js';
import { excerpt, lineAt } from '../../support/text.js';
import { positionAt } from '../../syntax/nodes.js';
import { type Unreadable, whyUnreadable } from '../../syntax/readable.js';
import { ts } from '../../syntax/ts.js';
import type { RuleContext } from '../context.js';
import type { Rule, RuleFamily } from '../rule.js';
import { limits, newerSyntaxIn, type SyntaxFault, unchecked } from './limits.js';
import { MESSAGES } from './messages.js';

const OTHER_COMPONENT_FORMATS = /\.(astro|mdx|svx|marko|gts|gjs|coffee|component\.html)$/;
const WORKSPACE_FILE = 'pnpm-workspace.yaml';

/** Without that file no package is known to be a member, and a verdict must not pass over that in silence. */
function skipUnreadableWorkspace({ before, sources, skip }: RuleContext): void {
  const text = sources.length > 0 ? before.text(WORKSPACE_FILE) : undefined;
  const file = text === undefined ? undefined : readData(text, 'yaml');
  if (!file || (!file.fault && file.duplicates.length === 0)) return;
  skip({
    path: WORKSPACE_FILE,
    reason: "It does not parse, so the members' APIs and their imports of each other were not checked.",
  });
}

function faultAfter(file: FileChange): Unreadable | undefined {
  return file.after !== null && isSourcePath(file.path) ? whyUnreadable(file.path, file.after) : undefined;
}

function firstNewError(
  context: RuleContext,
  file: FileChange,
  fault: SyntaxFault,
): ts.DiagnosticWithLocation | undefined {
  const oldPath = file.movedFrom ?? file.path;
  const oldText = context.before.text(oldPath);
  const oldFault = oldText === undefined ? undefined : whyUnreadable(oldPath, oldText);
  return introduced(
    oldFault?.cause === 'syntax' ? oldFault.errors : [],
    fault.errors,
    (error) => `${error.code} ${error.file.text.slice(Math.max(0, error.start - 20), error.start + 20)}`,
    (error) => String(error.code),
  )[0];
}

const syntax: Rule = {
  name: 'syntax',
  gate: 'SYNTAX_INVALID',
  meansUnreadable: true,
  *check(context) {
    skipUnreadableWorkspace(context);
    for (const file of context.authored) {
      const { path } = file;
      if (file.after !== null && OTHER_COMPONENT_FORMATS.test(path)) {
        context.skip({ path, reason: 'Code in this file format is not analysed.' });
      }
      const fault = faultAfter(file);
      if (fault?.cause !== 'syntax' || newerSyntaxIn(fault)) continue;
      context.skip({ path, reason: 'The file does not parse, so the other rules did not read it.' });
      // Later errors mostly follow from the first.
      const error = firstNewError(context, file, fault);
      if (!error) continue;
      const message = ts.flattenDiagnosticMessageText(error.messageText, ' ');
      const line = lineAt(error.file.text, error.start);
      yield {
        path,
        ...positionAt(fault.file, error.start, error.start + error.length),
        message: MESSAGES.syntaxError({ message, line }),
        form: `${message} ${excerpt(line)}`,
      };
    }
  },
};

export const syntaxFamily: RuleFamily = { checks: [syntax, limits, unchecked] };
