import { excerpt } from '../../support/text.js';

import { isInstalledPath, isSourcePath } from '../../files/paths.js';
import type { TypeErrorDetails } from '../../verdict/details/types.js';
import type { RuleContext } from '../context.js';
import type { FindingOf } from '../rule.js';
import type { LocatedError } from './old-errors.js';
import { isSelfContained } from './self-contained.js';

const SENTENCE_LENGTH = 400;

export function listOf(names: readonly string[], most: number = 3): string {
  const rest = names.length - most;
  return names.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

function hintFor({ error, line }: LocatedError, changed: ReadonlySet<string>): string {
  const { path, related } = error;
  const notes = related
    .filter((note) => note.end > 0 && !isInstalledPath(note.path) && !note.path.startsWith('../'))
    .slice(0, 2)
    .map((note) => `See ${note.path}:${note.position.line}: ${excerpt(note.message)}`);
  const code = line === '' ? '' : ` \`${excerpt(line)}\``;
  if (!isSourcePath(path)) return `Correct the configuration${code}.`;
  const advice = changed.has(path)
    ? `Make${code || ' the file'} type-check, without a cast or a comment that hides the error.`
    : `The change breaks this file, which it does not touch. Update${code || ' it'} in the same change, or keep what it relies on.`;
  return [advice, ...notes].join(' ');
}

export function findingsFor(
  errors: readonly LocatedError[],
  { change, after }: RuleContext,
): FindingOf<TypeErrorDetails>[] {
  const changed = new Set(change.files.map(({ path }) => path));
  return errors.map((located) => {
    const { path, position, code, message, reasons } = located.error;
    // The first reason says which part is at fault, and the last ones why.
    const telling = reasons.length > 3 ? [...reasons.slice(0, 1), ...reasons.slice(-2)] : reasons;
    const explanation = [message, ...telling].map((sentence) => excerpt(sentence, SENTENCE_LENGTH)).join(' ');
    return {
      path,
      ...position,
      error: `TS${code}: ${explanation}`,
      hint: hintFor(located, changed),
      form: `${code} ${message} ${located.line}`,
      unfinished: !(changed.has(path) && isSelfContained(after, located)),
      code,
    };
  });
}
