import type { DataFault } from '../../data/data-node.js';
import type { DataFile } from '../../data/read.js';
import { excerpt } from '../../support/text.js';
import type { MessageFinding } from '../../verdict/finding.js';
import { MESSAGES } from './messages.js';

/** Keys that stand in for comments, which JSON lacks, and are repeated on purpose. */
const COMMENT_KEY = /^(\/\/|#|[$_]*comments?$)/i;

export function faultFinding(
  path: string,
  file: DataFile,
  { message, offset, kind }: DataFault,
): MessageFinding {
  const position = file.positionOf([offset, offset]);
  const cause = excerpt(message, 300).replace(/\.$/, '');
  if (kind === 'limit') {
    return {
      path,
      ...position,
      message: MESSAGES.beyondLimit({ cause }),
    };
  }
  const line = excerpt(/.*/.exec(file.text.slice(offset - position.column + 1))?.[0] ?? '');
  return {
    path,
    ...position,
    message: MESSAGES.syntaxError({ format: file.format.toUpperCase(), cause, line }),
    form: `${cause} ${line}`,
  };
}

export function duplicateFindings(path: string, file: DataFile): MessageFinding[] {
  return file.duplicates
    .filter(({ key }) => !COMMENT_KEY.test(key))
    .map(({ key, span, firstSpan }) => ({
      path,
      ...file.positionOf(span),
      message: MESSAGES.duplicateKey({ key, line: file.positionOf(firstSpan).line }),
      form: `duplicate ${key}`,
    }));
}
