import type { CompilerError } from '../../checker/native/diagnostic.js';
import { isInstalledPath, isSourcePath } from '../../files/paths.js';
import { excerpt } from '../../support/text.js';
import { defineMessages } from '../../verdict/message.js';

interface TypeErrorFacts {
  readonly error: CompilerError;
  /** The code on the error's line. */
  readonly line: string;
  readonly isInChangedFile: boolean;
  readonly isInGeneratedFile: boolean;
  /** Whether generated types that are out of date can explain it. */
  readonly isStale?: boolean;
}

export const MODULE_NOT_FOUND: ReadonlySet<number> = new Set([2307, 2792, 2882]);
const SENTENCE_LENGTH = 400;

function adviceFor({ error, isInChangedFile, isInGeneratedFile }: TypeErrorFacts, code: string): string {
  if (isInGeneratedFile)
    return 'This file is generated, so do not edit it. Correct the code that the error names or that the file is made from.';
  if (isInChangedFile && MODULE_NOT_FOUND.has(error.code))
    return `Correct the name in${code || ' the import'}. If it is right, write that file, or add that package with the package manager.`;
  return isInChangedFile
    ? `Make${code || ' the file'} type-check, without a cast or a comment that hides the error.`
    : `The change breaks this file, which it does not touch. Update${code || ' it'} in the same change, or keep what it relies on.`;
}

function hintFor(facts: TypeErrorFacts): string {
  const {
    error: { path, related },
    line,
    isStale,
  } = facts;
  const notes = related
    .filter((note) => note.end > 0 && !isInstalledPath(note.path) && !note.path.startsWith('../'))
    .slice(0, 2)
    .map((note) => `See ${note.path}:${note.position.line}: ${excerpt(note.message).replace(/\.?$/, '.')}`);
  const code = line === '' ? '' : ` \`${excerpt(line)}\``;
  if (!isSourcePath(path)) return `Correct the configuration${code}.`;
  if (isStale)
    notes.push('If generated types are only out of date, leave it: the finish brings them up to date.');
  return [adviceFor(facts, code), ...notes].join(' ');
}

export const MESSAGES = defineMessages({
  missingConfiguration: ({ config, missing }: { config: string; missing: string }) => ({
    error: `Types could not be checked: ${config} needs '${missing}', which is missing.`,
    hint: 'Install the dependencies. If a tool generates the file, run it (`svelte-kit sync`, `nuxt prepare`); a person can name that command under `run.prepare` in the policy.',
  }),
  templateError: ({ message }: { message: string }) => ({
    error: `Syntax error in the markup: ${excerpt(message, SENTENCE_LENGTH)}`,
    hint: 'Fix the element, block or expression at this place.',
  }),
  typeError: (facts: TypeErrorFacts) => {
    const { code, message, reasons } = facts.error;
    // The first reason says which part is at fault, and the last ones why.
    const telling = reasons.length > 3 ? [...reasons.slice(0, 1), ...reasons.slice(-2)] : reasons;
    const sentences = [message, ...telling].map((sentence) => excerpt(sentence, SENTENCE_LENGTH));
    return { error: `TS${code}: ${sentences.join(' ')}`, hint: hintFor(facts) };
  },
});
