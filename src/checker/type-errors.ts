import type { Change } from '../files/change.js';
import { codebasesOf } from '../project/codebase.js';
import { plainText } from '../support/text.js';
import type { Position } from '../verdict/violation.js';
import { compiledChangeOf, CompiledTree } from './components/compiled-tree.js';
import { asWritten, positionIn, writtenPaths } from './components/written-errors.js';
import { refutedAmong } from './installed/confirm.js';
import type { NativeChecker } from './native/checker.js';
import type { ComparedErrors } from './native/comparison.js';
import type { ProjectError } from './native/side.js';
import type { Tree } from '../files/tree.js';

/** Markup that a component's own parser refuses. */
export interface TemplateError {
  readonly path: string;
  readonly position: Position;
  readonly message: string;
}

/** The errors of both sides, at their places in the files as written. */
export interface TypeErrors extends Omit<ComparedErrors, 'rootsOf'> {
  /** Those of some errors of `after` that the project's own compiler does not have. It is costly. */
  refuted(errors: readonly ProjectError[]): ReadonlySet<ProjectError>;
}

export async function typeErrorsOf(
  checker: NativeChecker,
  written: Change,
  patienceSeconds: number,
): Promise<TypeErrors> {
  const change = compiledChangeOf(written);
  const found = await checker.compare(change, patienceSeconds);
  const compiled = new Map(
    found.after.flatMap((error) => asWritten(change.after, error).map((mapped) => [mapped, error] as const)),
  );
  return {
    before: found.before.flatMap((error) => asWritten(change.before, error)),
    after: [...compiled.keys()],
    outside: found.outside.flatMap((path) => writtenPaths(change.after, path)),
    unconfigured: found.unconfigured.flatMap((file) =>
      writtenPaths(change.after, file.path).map((path) => ({ ...file, path })),
    ),
    refuted(errors) {
      const fresh = errors.flatMap((error) => compiled.get(error) ?? []);
      const refuted = new Set(
        refutedAmong(codebasesOf(change).after, fresh, found.after, found.rootsOf, patienceSeconds),
      );
      return new Set(errors.filter((error) => refuted.has(compiled.get(error) ?? error)));
    },
  };
}

/** The template errors in the changed components of one side. */
export function templateErrorsOf(written: Change, side: 'before' | 'after'): TemplateError[] {
  const tree: Tree = compiledChangeOf(written)[side];
  const changed = new Set(written.files.map(({ path }) => path));
  const origins = tree instanceof CompiledTree ? [...tree.origins.values()] : [];
  return origins
    .filter(({ path }) => changed.has(path))
    .flatMap(({ path, compiled }) =>
      compiled.faults.map((fault) => ({
        path,
        position: positionIn(plainText(written[side].read(path) ?? ''), fault),
        message: fault.message,
      })),
    );
}
