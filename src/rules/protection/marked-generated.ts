import type { FileChange } from '../../files/change.js';
import { directoryOf, isInside, joinPath } from '../../files/paths.js';
import { patternsSetting } from '../../policy/attributes.js';
import { GENERATED_ATTRIBUTE, isGenerated, looksGenerated } from '../../policy/generated.js';
import { matchesGlobs } from '../../support/globs.js';
import { introduced } from '../../support/match.js';
import type { RuleContext } from '../context.js';
import type { Rule } from '../rule.js';
import { MESSAGES } from './messages.js';

function mentions(text: string | null): string[] {
  return (text ?? '').split('\n').filter((line) => line.includes(GENERATED_ATTRIBUTE));
}

/** The new patterns that match nothing yet, and so would exempt whatever is written there later. */
function openPatterns({ change, policy }: RuleContext, file: FileChange, paths: readonly string[]): string[] {
  const setIn = (text: string | null): string[] => patternsSetting(text ?? '', GENERATED_ATTRIBUTE);
  return introduced(setIn(file.before), setIn(file.after), String)
    .map((glob) => joinPath(directoryOf(file.path), glob))
    .filter((glob) => !isGenerated(glob, policy, change.before))
    .filter((glob) => !paths.some((path) => matchesGlobs(path, [glob])));
}

/** The attribute does what `generated` in the policy does, so it takes a person too. */
export const markedGenerated: Rule = {
  name: 'marked-generated',
  gate: 'PROTECTED_PATH',
  *check(context) {
    const { change, policy, policyEvent } = context;
    const { before, after } = change;
    for (const file of change.files.filter(({ path }) => /(^|\/)\.gitattributes$/.test(path))) {
      const form = mentions(file.after).join('\n');
      if (form === mentions(file.before).join('\n')) continue;
      const paths = after.paths().filter((path) => isInside(path, directoryOf(file.path)));
      const marked = paths.filter(
        (path) => isGenerated(path, policy, after) && !isGenerated(path, policy, before),
      );
      const exempt = [...marked, ...openPatterns(context, file, paths)];
      // A header counts as the base has it, so that a change cannot vouch for an old file.
      const written = exempt.filter(
        (path) => !looksGenerated(path, before.read(path) ?? after.read(path) ?? ''),
      );
      if (exempt.length === 0) continue;
      const [line] = introduced(mentions(file.before), mentions(file.after), String);
      yield {
        path: file.path,
        line: Math.max(1, (file.after ?? '').split('\n').findIndex((text) => text === line) + 1),
        message: MESSAGES.markedGenerated({ paths: written.length > 0 ? written : exempt }),
        form,
        severity: written.length > 0 && policyEvent !== 'adoption' ? 'reject' : 'warn',
      };
    }
  },
};
