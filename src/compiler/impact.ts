import { once, perObject } from '../support/memo.js';
import type { Change, FileChange } from '../tree/change.js';
import { isInstalledPath, isSourcePath } from '../tree/paths.js';
import { type Codebase, type Codebases, codebasesOf } from './codebase.js';
import { importersIn, type Reference, targetsOf } from './importers.js';
import { isJavaScript } from './nodes.js';
import { AMBIENT, type Link, type Outline, outlineOf, unitKeysOf } from './outline.js';
import { pathOf } from './project.js';
import { whyUnreadable } from './readable.js';
import { Ripple } from './ripple.js';
import { WHOLE } from './shape.js';
import { ts } from './ts.js';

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

function isManifest({ path }: FileChange): boolean {
  return /(^|\/)(package\.json|pnpm-workspace\.yaml)$/.test(path);
}

function isCompilerSettings(file: FileChange): boolean {
  const { path, before, after } = file;
  if (/(^|\/)[tj]sconfig[^/]*\.json$/.test(path) || isInstalledPath(path)) return true;
  return (
    !isManifest(file) && /\.jsonc?$/.test(path) && /"(compilerOptions|extends)"/.test(`${before}${after}`)
  );
}

export const impactOf: (change: Change) => Impact = perObject((change: Change) => {
  const sides = codebasesOf(change);
  const changed = new Set(change.files.map((file) => file.path));
  /** Undefined where the change can reach every declaration. */
  const bounded = once(() => {
    const ripple = change.files.some(isCompilerSettings) ? undefined : spread(change, sides);
    return ripple?.reachedGlobals === false ? ripple : undefined;
  });
  // A manifest decides module formats and which packages bring globals, which matters to errors alone.
  const everything = change.files.some(isManifest) || !bounded();
  return {
    everything,
    files: new Set(
      [...((!everything && bounded()?.files) || [])].filter(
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
      const ripple = bounded();
      if (!ripple) return !isInstalledPath(path) || changed.has(path);
      if (ts.isSourceFile(declaration)) return ripple.exports.has(path);
      const units = ripple.units.get(path);
      return (
        units !== undefined && (units.has(WHOLE) || unitKeysAround(declaration).some((key) => units.has(key)))
      );
    },
  };
});

function unitKeysAround(node: ts.Node): string[] {
  return unitKeysOf(ts.findAncestor(node, ({ parent }) => ts.isSourceFile(parent)) as ts.Statement);
}

function spread(change: Change, sides: Codebases): Ripple {
  const captured = change.files.some(isManifest)
    ? retargetedImports(sides)
    : change.files.flatMap((file) => capturedImports(file, sides));
  const sources = change.files.filter((file) => isSourcePath(file.path));
  const ripple = new Ripple(
    sides,
    new Set([...sources.map((file) => file.path), ...captured.map((site) => site.importer)]),
  );
  if (sources.some(isPastLimits)) {
    ripple.reachedGlobals = true;
    return ripple;
  }
  for (const { importer, specifier } of captured) ripple.touchImport(importer, specifier, WHOLE);
  for (const { path } of change.files) {
    if (isSourcePath(path)) seed(ripple, path, sides);
    else if (path.endsWith('.json')) ripple.touchWholeFile(path);
  }
  ripple.settle();
  return ripple;
}

function isPastLimits({ path, before, after }: FileChange): boolean {
  return [before, after].some(
    (text) => text !== null && (whyUnreadable(path, text)?.cause ?? 'syntax') !== 'syntax',
  );
}

/** The imports, in any file, that lead elsewhere after the change. */
function retargetedImports({ before, after }: Codebases): Reference[] {
  const target = (side: Codebase, { importer, specifier }: Reference): string =>
    [...targetsOf(side, importer, specifier)].join();
  return importersIn(before).all.filter(
    (reference) => target(before, reference) !== target(after, reference),
  );
}

/** The imports of other files that a new or deleted file makes lead elsewhere. */
function capturedImports(file: FileChange, { before, after }: Codebases): Reference[] {
  if (
    (file.before !== null && file.after !== null) ||
    !(isSourcePath(file.path) || file.path.endsWith('.json'))
  )
    return [];
  const importers = importersIn(before);
  if (file.after === null) return [...importers.of(file.path)];
  return importers
    .contestedBy(file.path)
    .filter(({ importer, specifier }) => targetsOf(after, importer, specifier).has(file.path));
}

function seed(ripple: Ripple, path: string, sides: Codebases): void {
  ripple.files.add(path);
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
  const describeLink = (link: Link): string => JSON.stringify(link);

  for (const key of differing(
    (outline) => outline.units,
    (unit) => unit.shape(),
  ))
    ripple.touchUnit(path, key);
  for (const name of differing((outline) => outline.imports, describeLink)) ripple.touchUnit(path, name);
  for (const name of differing((outline) => outline.exports, describeLink)) ripple.touchExport(path, name);
  if (!before || !after || isJavaScript(after) || moduleFrame(before) !== moduleFrame(after))
    ripple.touchWholeFile(path);
  if (changesGlobals(path, sides)) ripple.reachedGlobals = true;
}

/** What decides a module's exports beside its named ones. */
function moduleFrame(file: ts.SourceFile): string {
  const hasExportList =
    file.isDeclarationFile &&
    file.statements.some((node) => ts.isExportDeclaration(node) || ts.isExportAssignment(node));
  return JSON.stringify([outlineOf(file).stars, ts.isExternalModule(file), hasExportList]);
}

/** A file's references and imports carry globals into the program. */
function changesGlobals(path: string, { before, after }: Codebases): boolean {
  if (directivesOf(before.syntax(path)) !== directivesOf(after.syntax(path))) return true;
  const [old, now] = [importedBy(before, path), importedBy(after, path)];
  const carriesGlobals = (side: Codebase, target: string): boolean => {
    const file = isInstalledPath(target) ? undefined : side.syntax(target);
    const units = file ? [...outlineOf(file).units.keys()] : [];
    return isInstalledPath(target) || units.some((key) => key === AMBIENT || key.startsWith('#augments'));
  };
  // Another importer keeps the target in the program only if it is in the same program.
  const { tsconfigs } = before.resolver;
  const keepsIt = ({ importer, specifier }: Reference): boolean =>
    importer !== path &&
    before.tree.read(importer) === after.tree.read(importer) &&
    tsconfigs.governing(importer) === tsconfigs.governing(path) &&
    tsconfigs.governing(path).files().has(importer) &&
    before.imports(importer).some((site) => site.specifier === specifier);
  const matters = (side: Codebase) => (target: string) =>
    carriesGlobals(side, target) && !importersIn(before).of(target).some(keepsIt);
  return (
    [...old].filter((target) => !now.has(target)).some(matters(before)) ||
    [...now].filter((target) => !old.has(target)).some(matters(after))
  );
}

function importedBy(codebase: Codebase, path: string): Set<string> {
  return new Set(codebase.imports(path).flatMap(({ resolved }) => resolved ?? []));
}

function directivesOf(file: ts.SourceFile | undefined): string {
  const directives = file
    ? [...file.referencedFiles, ...file.typeReferenceDirectives, ...file.libReferenceDirectives]
    : [];
  return directives.map(({ fileName }) => fileName).join('\n');
}
