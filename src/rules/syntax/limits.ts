import type { FileChange } from '../../files/change.js';
import { opacityOf } from '../../files/content.js';
import { isSourcePath, submoduleOf } from '../../files/paths.js';
import { digest, lineAt } from '../../support/text.js';
import { positionAt } from '../../syntax/nodes.js';
import { MAX_NESTING, MAX_SOURCE_CHARACTERS, type Unreadable, whyUnreadable } from '../../syntax/readable.js';
import { ts } from '../../syntax/ts.js';
import type { MessageFinding } from '../../verdict/finding.js';
import type { RuleContext } from '../context.js';
import type { Rule } from '../rule.js';
import { MESSAGES } from './messages.js';

export type SyntaxFault = Extract<Unreadable, { cause: 'syntax' }>;

/** Valid in TypeScript 7, and beyond the parser that ts-morph bundles. */
const NEWER_SYNTAX =
  /^\s*import\s+source\s+\w+\s+from\b|\bimport\.source\(|^\s*declare\s+module\s+['"].*['"]\s+with\b/;

export function newerSyntaxIn(fault: SyntaxFault): ts.DiagnosticWithLocation | undefined {
  return fault.errors.slice(0, 1).find((error) => NEWER_SYNTAX.test(lineAt(error.file.text, error.start)));
}

/** The limit that a text is past, if there is one. */
function excessOf(path: string, text: string | null | undefined): MessageFinding | undefined {
  const fault = typeof text === 'string' && isSourcePath(path) ? whyUnreadable(path, text) : undefined;
  if (!fault) return undefined;
  if (fault.cause === 'size')
    return { path, message: MESSAGES.tooLarge({ maxSourceCharacters: MAX_SOURCE_CHARACTERS }) };
  if (fault.cause === 'nesting') return { path, message: MESSAGES.tooDeep({ maxNesting: MAX_NESTING }) };
  const newer = newerSyntaxIn(fault);
  return (
    newer && {
      path,
      ...positionAt(fault.file, newer.start),
      message: MESSAGES.newerSyntax({ versionMajorMinor: ts.versionMajorMinor }),
    }
  );
}

/** Whether the file was past that limit before the change. */
function isOldExcess({ before }: RuleContext, file: FileChange, excess: MessageFinding): boolean {
  const path = file.movedFrom ?? file.path;
  return excessOf(path, before.text(path))?.message.id === excess.message.id;
}

export const limits: Rule = {
  name: 'limits',
  gate: 'GATE_ERROR',
  meansUnreadable: true,
  check: (context) =>
    context.authored.flatMap((file) => {
      const excess = excessOf(file.path, file.after);
      return excess && !isOldExcess(context, file, excess) ? excess : [];
    }),
};

/** A change that the other rules could not read, through no fault of its writer. */
export const unchecked: Rule = {
  name: 'unchecked',
  gate: 'SYNTAX_INVALID',
  severity: 'warn',
  *check(context) {
    for (const file of context.authored) {
      const { path, before, after } = file;
      const form = digest(after);
      const folder = submoduleOf(path);
      if (folder !== undefined && before !== null && (after === null || opacityOf(after))) {
        const message =
          after === null ? MESSAGES.submoduleRemoved({ folder }) : MESSAGES.submoduleMissing({ folder });
        yield { path: folder, message, form };
      }
      const excess = excessOf(path, after);
      if (!excess || !isOldExcess(context, file, excess)) continue;
      context.skip({ path, reason: 'The file is past a limit, so the rules about code did not read it.' });
      yield { path, message: MESSAGES.oldExcess({ excess: excess.message }), form };
    }
  },
};
