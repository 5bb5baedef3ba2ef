import { excerpt } from '../../support/text.js';
import type { Finding } from '../../verdict/finding.js';
import type { DataFault } from '../../data/data-node.js';
import type { DataFile } from '../../data/read.js';

/** Keys that stand in for comments, which JSON lacks, and are repeated on purpose. */
const COMMENT_KEY = /^(\/\/|#|[$_]*comments?$)/i;

export function faultFinding(path: string, file: DataFile, { message, offset, kind }: DataFault): Finding {
  const position = file.positionOf([offset, offset]);
  const cause = excerpt(message, 300).replace(/\.$/, '');
  if (kind === 'limit') {
    return {
      path,
      ...position,
      error: `The file is refused because ${cause}.`,
      hint: 'Split or flatten it.',
    };
  }
  const line = excerpt(/.*/.exec(file.text.slice(offset - position.column + 1))?.[0] ?? '');
  return {
    path,
    ...position,
    error: `The file does not parse as ${file.format.toUpperCase()}: ${cause}.`,
    hint: `Fix the syntax at or just before this line: ${line || 'the end of the file'}`,
    form: `${cause} ${line}`,
  };
}

export function duplicateFindings(path: string, file: DataFile): Finding[] {
  return file.duplicates
    .filter(({ key }) => !COMMENT_KEY.test(key))
    .map(({ key, span, firstSpan }) => ({
      path,
      ...file.positionOf(span),
      error: `Duplicate key '${excerpt(key)}'.`,
      hint: `It is also on line ${file.positionOf(firstSpan).line}, and readers keep only one value. Keep one of the two.`,
      form: `duplicate ${key}`,
    }));
}
