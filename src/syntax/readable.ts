import { parseErrorsOf } from '../checker/internals/syntax.js';
import { singleFileProgram } from '../checker/js/program.js';
import type { FileChange } from '../files/change.js';
import { opacityOf } from '../files/content.js';
import { isSourcePath } from '../files/paths.js';
import { perObject } from '../support/memo.js';
import { isJavaScript } from './nodes.js';
import { parse } from './parse.js';
import { ts } from './ts.js';

export const MAX_SOURCE_CHARACTERS = 4_000_000;
/** The checker overflows its stack from about 800 levels. A chained call takes two. */
export const MAX_NESTING = 500;

export type Unreadable =
  | { readonly cause: 'size' }
  | { readonly cause: 'nesting' }
  | {
      readonly cause: 'syntax';
      readonly file: ts.SourceFile;
      readonly errors: readonly ts.DiagnosticWithLocation[];
    };

/** Why rules cannot read a source text, if they cannot. */
export function whyUnreadable(path: string, text: string): Unreadable | undefined {
  if (text.length > MAX_SOURCE_CHARACTERS || opacityOf(text) === 'too large') return { cause: 'size' };
  try {
    return faultOf(parse(path, text));
  } catch (error) {
    if (error instanceof RangeError) return { cause: 'nesting' };
    throw error;
  }
}

const faultOf = perObject((file: ts.SourceFile): Unreadable | undefined => {
  if (isTooDeep(file, 0)) return { cause: 'nesting' };
  const errors = syntaxErrorsOf(file);
  return errors.length > 0 ? { cause: 'syntax', file, errors } : undefined;
});

function syntaxErrorsOf(file: ts.SourceFile): readonly ts.DiagnosticWithLocation[] {
  // Only a program reports TypeScript syntax in a JavaScript file.
  if (isJavaScript(file)) return singleFileProgram(file).getSyntacticDiagnostics(file);
  return parseErrorsOf(file);
}

function isTooDeep(node: ts.Node, depth: number): boolean {
  if (depth > MAX_NESTING) return true;
  // The compiler follows `a + b + c + …` in a loop, so its length is no depth.
  let head = node;
  for (; ts.isBinaryExpression(head); head = head.left) {
    if (isTooDeep(head.right, depth + 1)) return true;
  }
  return ts.forEachChild(head, (child) => isTooDeep(child, depth + 1)) ?? false;
}

/** The limit that a source text is past, if any. */
export function exceededLimit(path: string, text: string): 'size' | 'nesting' | undefined {
  const cause = whyUnreadable(path, text)?.cause;
  return cause === 'syntax' ? undefined : cause;
}

/** Whether either side of a source file is too large or too deep to read. */
export function isPastLimits({ path, before, after }: FileChange): boolean {
  return isSourcePath(path) && [before, after].some((text) => text !== null && exceededLimit(path, text));
}
