import type { FileChange } from '../../files/change.js';
import { isSourcePath } from '../../files/paths.js';
import { introduced } from '../../support/match.js';
import { excerpt } from '../../support/text.js';
import { positionAt } from '../../syntax/nodes.js';
import { MAX_NESTING, MAX_SOURCE_CHARACTERS, type Unreadable, whyUnreadable } from '../../syntax/readable.js';
import { ts } from '../../syntax/ts.js';
import type { MessageFinding } from '../../verdict/finding.js';
import type { RuleContext } from '../context.js';
import type { Rule, RuleFamily } from '../rule.js';
import { MESSAGES } from './messages.js';
import { skipUnreadableWorkspace } from './workspace-file.js';

type SyntaxFault = Extract<Unreadable, { cause: 'syntax' }>;

const OTHER_COMPONENT_FORMATS = /\.(astro|mdx|svx|marko|gts|gjs|coffee|component\.html)$/;
/** Valid in TypeScript 7, and beyond the parser that ts-morph bundles. */
const NEWER_SYNTAX =
  /^\s*import\s+source\s+\w+\s+from\b|\bimport\.source\(|^\s*declare\s+module\s+['"].*['"]\s+with\b/;

function faultAfter(file: FileChange): Unreadable | undefined {
  return file.after !== null && isSourcePath(file.path) ? whyUnreadable(file.path, file.after) : undefined;
}

function lineOf({ file, start }: ts.DiagnosticWithLocation): string {
  const from = start === 0 ? 0 : file.text.lastIndexOf('\n', start - 1) + 1;
  const to = file.text.indexOf('\n', start);
  return file.text.slice(from, to < 0 ? undefined : to);
}

function newerSyntaxIn(fault: SyntaxFault): ts.DiagnosticWithLocation | undefined {
  return fault.errors.slice(0, 1).find((error) => NEWER_SYNTAX.test(lineOf(error)));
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
      yield {
        path,
        ...positionAt(fault.file, error.start, error.start + error.length),
        message: MESSAGES.syntaxError({ message, line: lineOf(error) }),
        form: `${message} ${excerpt(lineOf(error))}`,
      };
    }
  },
};

function beyondLimits(path: string, fault: Unreadable): MessageFinding | undefined {
  if (fault.cause === 'size') {
    return {
      path,
      message: MESSAGES.tooLarge({ maxSourceCharacters: MAX_SOURCE_CHARACTERS }),
    };
  }
  if (fault.cause === 'nesting') {
    return { path, message: MESSAGES.tooDeep({ maxNesting: MAX_NESTING }) };
  }
  const newer = newerSyntaxIn(fault);
  return (
    newer && {
      path,
      ...positionAt(fault.file, newer.start),
      message: MESSAGES.newerSyntax({ versionMajorMinor: ts.versionMajorMinor }),
    }
  );
}

const limits: Rule = {
  name: 'limits',
  gate: 'GATE_ERROR',
  meansUnreadable: true,
  check: (context) =>
    context.authored.flatMap((file) => {
      const fault = faultAfter(file);
      return (fault && beyondLimits(file.path, fault)) ?? [];
    }),
};

export const syntaxFamily: RuleFamily = { checks: [syntax, limits] };
