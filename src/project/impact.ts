import type { Change, FileChange } from '../files/change.js';
import { declaresPackages, isInstalledPath, isSourcePath, isTsconfigPath } from '../files/paths.js';
import { recentPer } from '../support/cache.js';
import { once, perObject, remember } from '../support/memo.js';
import { unaffectedArity } from '../syntax/arity.js';
import { isJavaScript } from '../syntax/nodes.js';
import { type Alias, type Outline, outlineOf, unitKeysOf } from '../syntax/outline.js';
import { pathOf } from '../syntax/parse.js';
import { isPastLimits } from '../syntax/readable.js';
import { WHOLE } from '../syntax/shape.js';
import { ts } from '../syntax/ts.js';
import { type Codebase, type Codebases, codebasesOf } from './codebase.js';
import { changesGlobals } from './globals.js';
import { ImpactPropagation, type Reach } from './impact-propagation.js';
import { keepsForm, moduleFrame, outwardFormOf } from './public-form.js';
import type { Resolver } from './resolver.js';
import { retargetedBy } from './retargeting.js';

/**
 * How far a change can reach, worked out from syntax alone. It may say too much, never too little.
 * An edit inside annotated bodies reaches nothing, and costs no look at any other file.
 */
export interface Impact {
  /** The change reaches settings or the global scope, so anything may differ. */
  readonly everything: boolean;
  /** Unless `everything`: the after-side source files whose type errors can differ. */
  readonly files: ReadonlySet<string>;
  /** Whether what a file exports, or the type of any of it, can differ. */
  reachesExportsOf(path: string): boolean;
  /** Whether the change rewrote the shape of the top-level statement that holds a node of either side. */
  edits(node: ts.Node): boolean;
  /** Whether what a node declares, on either side, can have another type on the other. */
  reaches(declaration: ts.Node): boolean;
}

function isCompilerSettings(file: FileChange): boolean {
  const { path, before, after } = file;
  if (isTsconfigPath(path) || isInstalledPath(path)) return true;
  return (
    !declaresPackages(path) &&
    /\.jsonc?$/.test(path) &&
    /"(compilerOptions|extends)"/.test(`${before}${after}`)
  );
}

export const impactOf: (change: Change) => Impact = perObject((change: Change) => {
  const sides = codebasesOf(change);
  const changed = new Set(change.files.map((file) => file.path));
  /** Undefined where the change can reach every declaration. */
  const bounded = once(() => boundedReach(change, sides));
  // A manifest decides module formats and which packages bring globals, which matters to errors alone.
  const everything = change.files.some(({ path }) => declaresPackages(path)) || !bounded();
  return {
    everything,
    files: new Set(
      (everything ? [] : [...changed, ...(bounded()?.files ?? [])]).filter(
        (path) => isSourcePath(path) && change.after.isFile(path),
      ),
    ),
    reachesExportsOf: (path) => bounded()?.exports.has(path) ?? true,
    edits(node) {
      const path = pathOf(node);
      if (path === undefined || !changed.has(path) || ts.isSourceFile(node)) return false;
      const shapeIn = (side: Codebase, key: string): string | undefined => {
        const file = side.syntax(path);
        return file && outlineOf(file).units.get(key)?.shape();
      };
      return unitKeysAround(node).some((key) => shapeIn(sides.before, key) !== shapeIn(sides.after, key));
    },
    reaches(declaration) {
      const path = pathOf(declaration);
      if (path === undefined) return false;
      const propagation = bounded();
      if (!propagation) return !isInstalledPath(path) || changed.has(path);
      if (ts.isSourceFile(declaration)) return propagation.exports.has(path);
      const units = propagation.units.get(path);
      return (
        units !== undefined && (units.has(WHOLE) || unitKeysAround(declaration).some((key) => units.has(key)))
      );
    },
  };
});

function unitKeysAround(node: ts.Node): string[] {
  return unitKeysOf(ts.findAncestor(node, ({ parent }) => ts.isSourceFile(parent)) as ts.Statement);
}

const REACHES_KEPT = 4;

/** Most steps of a piece of work edit only bodies, and then it reaches what it did before the step. */
const reachesUnder = recentPer<Resolver, Reach>(REACHES_KEPT);

function boundedReach(change: Change, sides: Codebases): Reach | undefined {
  const { files } = change;
  if (files.some(isCompilerSettings) || files.some(isPastLimits)) return undefined;
  if (files.some(({ path }) => changesGlobals(change, path))) return undefined;
  const reshaped = files
    .filter((file) => (isSourcePath(file.path) ? !keepsForm(change, file) : file.path.endsWith('.json')))
    .map(({ path }) => path);
  const forms = reshaped.map((path) => {
    const file = sides.after.syntax(path);
    return [path, file && outwardFormOf(file)];
  });
  const reach = remember<string, Reach>(reachesUnder(sides.after.resolver), JSON.stringify(forms), () =>
    spread(change, reshaped, sides),
  );
  return reach.reachedGlobals ? undefined : reach;
}

function spread(change: Change, reshaped: readonly string[], sides: Codebases): Reach {
  const propagation = new ImpactPropagation(change, new Set(reshaped));
  for (const path of retargetedBy(change))
    for (const specifier of retargetedIn(path, sides)) propagation.touchImport(path, specifier, WHOLE);
  for (const path of reshaped) {
    if (isSourcePath(path)) seed(propagation, path, sides);
    else propagation.touchWholeFile(path);
  }
  return propagation.settle();
}

/** The module names of a file that the change makes lead elsewhere. */
function retargetedIn(path: string, { before, after }: Codebases): string[] {
  const old = new Set(before.imports(path).map(({ specifier, resolved }) => `${specifier}\0${resolved}`));
  return after
    .imports(path)
    .filter(({ specifier, resolved }) => !old.has(`${specifier}\0${resolved}`))
    .map(({ specifier }) => specifier);
}

function seed(propagation: ImpactPropagation, path: string, sides: Codebases): void {
  const before = sides.before.syntax(path);
  const after = sides.after.syntax(path);
  if (before === after) return;
  const [old, now] = [before && outlineOf(before), after && outlineOf(after)];
  const differing = <Value>(
    pick: (outline: Outline) => ReadonlyMap<string, Value>,
    describe: (value: Value) => string,
  ): string[] => {
    const [left, right] = [old && pick(old), now && pick(now)];
    return [...new Set([...(left?.keys() ?? []), ...(right?.keys() ?? [])])].filter((key) => {
      const [a, b] = [left?.get(key), right?.get(key)];
      return a === undefined || b === undefined || describe(a) !== describe(b);
    });
  };
  const describeLink = (link: Alias): string => JSON.stringify(link);

  for (const key of differing(
    (outline) => outline.units,
    (unit) => unit.shape(),
  )) {
    const [was, is] = [old?.units.get(key), now?.units.get(key)];
    const arity = was && is && !key.startsWith('#') && unaffectedArity(was, is);
    if (now && arity) propagation.lengthenFunction(path, now, key, arity);
    else propagation.touchUnit(path, key);
  }
  for (const name of differing((outline) => outline.imports, describeLink)) propagation.touchUnit(path, name);
  for (const name of differing((outline) => outline.exports, describeLink))
    propagation.touchExport(path, name);
  if (!before || !after || isJavaScript(after) || moduleFrame(before) !== moduleFrame(after))
    propagation.touchWholeFile(path);
}
