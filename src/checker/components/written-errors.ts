import type { Tree } from '../../files/tree.js';
import { withComponentNames } from '../../project/extensions.js';
import { plainText } from '../../support/text.js';
import type { Span } from '../../syntax/components/blocks.js';
import { positionAt } from '../../syntax/nodes.js';
import { ts } from '../../syntax/ts.js';
import type { Position } from '../../verdict/violation.js';
import type { CompilerError } from '../native/diagnostic.js';
import { CompiledTree } from './compiled-tree.js';

export function positionIn(text: string, { start, end }: Span): Position {
  const within = (offset: number): number => Math.min(offset, text.length);
  return positionAt(ts.createSourceMapSource('', text), within(start), within(end));
}

/** An error as it reads in the written file, or none if it is about code that the transform made up. */
export function asWritten<Found extends CompilerError>(tree: Tree, error: Found): Found[] {
  if (!(tree instanceof CompiledTree)) return [error];
  const worded = {
    ...error,
    message: withComponentNames(error.message),
    reasons: error.reasons.map(withComponentNames),
    related: error.related.flatMap((note) => asWritten(tree, note)),
  };
  const origin = tree.origins.get(error.path);
  if (!origin) return tree.texts.has(error.path) ? [] : [worded];
  const { path, compiled } = origin;
  const span = compiled.locate(error);
  const text = plainText(tree.written.read(path) ?? '');
  return span
    ? [{ ...worded, path, start: span.start, end: span.end, position: positionIn(text, span) }]
    : [];
}

/** The written file behind one of a tree, or none if the transform made it up. */
export function writtenPaths(tree: Tree, path: string): string[] {
  if (!(tree instanceof CompiledTree && tree.texts.has(path))) return [path];
  const origin = tree.origins.get(path);
  return origin ? [origin.path] : [];
}
