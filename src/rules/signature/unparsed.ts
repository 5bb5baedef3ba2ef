import { pathOf } from '../../syntax/parse.js';
import { whyUnreadable } from '../../syntax/readable.js';
import type { ts } from '../../syntax/ts.js';
import type { RuleContext } from '../context.js';
import type { Break } from './breaks.js';
import { ownerNodeOf } from './causes.js';

function syntaxErrors(
  path: string | undefined,
  text: string | undefined,
): readonly ts.DiagnosticWithLocation[] {
  const fault = path === undefined || text === undefined ? undefined : whyUnreadable(path, text);
  return fault?.cause === 'syntax' ? fault.errors : [];
}

/** Whether a break may be no more than the parser's guess at broken text. */
export function isUnparsed(context: RuleContext, { cause }: Break): boolean {
  const paths = [cause.before, cause.after].map((node) => node && pathOf(node));
  const isBrokenNow = context.authored.some(
    ({ path, after }) => paths.includes(path) && syntaxErrors(path, after ?? undefined).length > 0,
  );
  if (isBrokenNow || !cause.before) return isBrokenNow;
  const { pos, end } = ownerNodeOf(cause.before);
  return syntaxErrors(paths[0], cause.before.getSourceFile().text).some(
    ({ start }) => start >= pos && start <= end + 1,
  );
}
