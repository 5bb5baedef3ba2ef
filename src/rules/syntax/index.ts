import type { FileChange } from '../../files/change.js';
import { isSourcePath } from '../../files/paths.js';
import { introduced } from '../../support/match.js';
import { excerpt, lineAt } from '../../support/text.js';
import { positionAt } from '../../syntax/nodes.js';
import { type Unreadable, whyUnreadable } from '../../syntax/readable.js';
import { ts } from '../../syntax/ts.js';
import type { RuleContext } from '../context.js';
import type { Rule, RuleFamily } from '../rule.js';
import { limits, newerSyntaxIn, type SyntaxFault } from './limits.js';
import { MESSAGES } from './messages.js';
import { unchecked } from './unchecked.js';
import { skipUnreadableWorkspace } from './workspace-file.js';

const OTHER_COMPONENT_FORMATS = /\.(astro|mdx|svx|marko|gts|gjs|coffee|component\.html)$/;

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
